import assert from "node:assert/strict";
import { after, before, beforeEach, describe, test } from "node:test";
import { downloaded, open } from "./support/browser.js";
import { glb, GREEN, png, square } from "./support/models.js";
import { colorAt, eventually, idle } from "./support/pictures.js";

const SIDE = 96;
const MATTE = { pbrMetallicRoughness: { metallicFactor: 0 } };
const MODEL = { name: "square.glb", mimeType: "", buffer: glb(square({ materials: [MATTE] })) };
// All of its light goes within 20 degrees of its axis.
const NARROW_BEAM =
    "IESNA:LM-63-2002\nTILT=NONE\n1 -1 1 3 1 1 2 0 0 0\n1 1 9\n0 20 180\n0\n3 0 0\n";

describe("editing lights in the model viewer", () => {
    let page;
    let answer;
    const questions = [];
    const press = (name) => page.getByRole("button", { name, exact: true }).click();
    const choose = (label, option) =>
        page.getByLabel(label, { exact: true }).selectOption({ label: option });
    const red = (shown, u, v) => colorAt(shown, u, v)[0];
    const until = (holds) => eventually(page, (shown) => assert.ok(holds(shown)));
    const isDark = (shown) => red(shown, 0.35, 0.5) + red(shown, 0.65, 0.5) === 0;
    const isLitOnLeft = (shown) => red(shown, 0.35, 0.5) > red(shown, 0.65, 0.5) + 30;
    const isLitOnRight = (shown) => red(shown, 0.65, 0.5) > red(shown, 0.35, 0.5) + 30;
    const saved = async () => JSON.parse(await downloaded(page, () => press("Save scene")));

    async function bring(...files) {
        await page.setInputFiles("#files", files);
        await page.waitForFunction(() => !document.querySelector("#caption").textContent);
    }

    async function enter(key, ...values) {
        const fields = page.locator(`input#control-light-${key}, #control-light-${key} input`);
        for (const [i, value] of values.entries()) {
            await fields.nth(i).fill(String(value));
            await fields.nth(i).press("Tab");
        }
    }

    before(async () => {
        page = await open("viewer.html", { width: SIDE, height: SIDE });
        page.on("dialog", (dialog) => {
            questions.push(dialog.type());
            return answer ? dialog.accept() : dialog.dismiss();
        });
        await choose("Environment", "None");
        await choose("Metering", "None");
        await press("Lights");
    });
    beforeEach(async () => {
        answer = true;
        await bring(MODEL);
        await choose("Camera", "Camera 0");
        questions.length = 0;
    });
    after(() => page.finish());

    test("a light is added, dragged, removed and brought back", async () => {
        await until(isDark);
        assert.match(await page.textContent("#messages"), /^Warning: the scene has no light/);
        await press("+ Point");
        assert.equal(await page.textContent("#messages"), "");
        await enter("position", -0.5, 0, 0.4);
        await enter("intensity", 0.3);
        await until(isLitOnLeft);

        await idle(page);
        const { x, y } = await page.locator("#picture").boundingBox();
        await page.mouse.move(x + (3 * SIDE) / 8, y + SIDE / 2);
        await page.mouse.down();
        await page.mouse.move(x + (5 * SIDE) / 8, y + SIDE / 2, { steps: 3 });
        await page.mouse.up();
        await until(isLitOnRight);
        assert.equal(
            await page.locator("#control-light-position input").first().inputValue(),
            "0.5",
        );

        await press("Remove");
        await until(isDark);
        await press("Undo");
        await until(isLitOnRight);
        await page.keyboard.press("Control+z"); // the whole drag is one step
        await until(isLitOnLeft);
        await press("Redo");
        await until(isLitOnRight);
    });

    test("the scene file holds a rect in lumens, and opens again", async () => {
        await press("+ Rect");
        await enter("position", 0.5, 0, 0.4);
        await enter("target", 0.5, 0, 0);
        await enter("size", 0.2, 0.1);
        await enter("intensity", 0.3);
        await press("Lumens");
        await until(isLitOnRight);
        const scene = await saved();
        assert.equal(scene.lights[0].type, "rect");
        assert.ok(Math.abs(scene.lights[0].lumens - 0.3 * Math.PI) < 1e-4);

        await bring(MODEL);
        await until((shown) => !isLitOnRight(shown));
        await bring(
            { name: "scene.json", mimeType: "", buffer: Buffer.from(JSON.stringify(scene)) },
            MODEL,
        );
        await until(isLitOnRight);
        assert.deepEqual(questions, []);
    });

    test("an IES profile shapes a light, and is saved under its own name", async () => {
        await press("+ Spot");
        await choose("Type", "Point");
        await enter("position", -0.6, 0, 1);
        const file = { name: "beam.ies", mimeType: "", buffer: Buffer.from(NARROW_BEAM) };
        await page.setInputFiles("#control-light-ies", file);
        await enter("target", -0.6, 0, 0);
        await until((shown) => red(shown, 0.35, 0.5) > 60 && red(shown, 0.65, 0.5) === 0);
        assert.equal((await saved()).lights[0].ies, "beam.ies");
    });

    test("every other kind of light lights the model", async () => {
        for (const kind of ["Directional", "Disc", "Tube"]) {
            await press(`+ ${kind}`);
            await until((shown) => red(shown, 0.5, 0.5) > 60);
            await press("Undo");
            await until(isDark);
        }
        await choose("Environment", "Daylight");
        await until((shown) => red(shown, 0.5, 0.5) > 200);
        await choose("Environment", "None");
        await press("+ Spot");
        await enter("position", 0, 0, 2);
        const slide = png([...GREEN, 255], [...GREEN, 255]);
        const file = { name: "slide.png", mimeType: "", buffer: slide };
        await page.setInputFiles("#control-light-image", file);
        await until((shown) => colorAt(shown, 0.5, 0.5)[1] > red(shown, 0.5, 0.5) + 60);
        await page.getByRole("switch", { name: "Use temperature" }).check();
        assert.equal((await saved()).lights[0].kelvin, 6500);
    });

    test("the illuminance view reads out the lux under the pointer", async () => {
        await press("+ Point");
        await enter("position", 0, 0, 2);
        await enter("intensity", 1000);
        await choose("View", "Illuminance");
        await page.hover("#picture");
        await page.getByText("250 lx", { exact: true }).waitFor();
        await choose("View", "Combined");
        await page.hover("#picture");
        await page.locator("#lux").waitFor({ state: "hidden" });
    });

    test("it asks before unsaved lights are lost", async () => {
        await press("+ Disc");
        answer = false;
        await bring({ ...MODEL, name: "other.glb" });
        assert.equal(await page.textContent("h1"), "square.glb");
        await Promise.all([page.waitForEvent("dialog"), page.close({ runBeforeUnload: true })]);
        assert.deepEqual(questions, ["confirm", "beforeunload"]);
    });
});
