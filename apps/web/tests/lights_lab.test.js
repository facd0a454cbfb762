// Most tests start away from the references' camera, and must get there by the control in question.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { inOneFrame, notice, open } from "./support/browser.js";
import { assertMatchesReference, compare, idle, nextPicture, picture } from "./support/pictures.js";

const SIZE = { width: 960, height: 540 };
const RADIANS_A_PIXEL = (2 * Math.PI) / SIZE.height;

describe("the lights lab", () => {
    let page, box;
    const press = (name) => page.getByRole("button", { name, exact: true }).click();
    const assertAtReference = async () => assertMatchesReference(await picture(page), "lights-all");

    async function drag(dx, dy, button = "left") {
        await page.mouse.move(box.x + 900, box.y + 100);
        await page.mouse.down({ button });
        await page.mouse.move(box.x + 900 + dx, box.y + 100 + dy);
        await page.mouse.up({ button });
    }

    async function resize(width, height) {
        const size = { width: `${width}px`, height: `${height}px` };
        await page
            .locator("#picture")
            .evaluate(({ style }, to) => void Object.assign(style, to), size);
        await page.waitForFunction(
            (to) => document.querySelector("#picture").width === to,
            Math.floor(width),
        );
    }

    before(async () => {
        const query = `theta=${0.55 + 200 * RADIANS_A_PIXEL}&phi=${0.36 + 30 * RADIANS_A_PIXEL}`;
        page = await open(`lights.html?animate=off&time=2&${query}`, SIZE);
        await idle(page);
        box = await page.locator("#picture").boundingBox();
    });
    after(() => page.finish());

    test("a drag orbits from the address's camera, also outside the view", async (t) => {
        await inOneFrame(page, async () => {
            await drag(50, 50, "right");
            await drag(200, -30);
            await page.mouse.move(box.x + 20, box.y + 20);
        });
        t.diagnostic(`${await assertAtReference()} dB`);
    });

    test("each mode's button gives its reference and read-out", async () => {
        const modes = {
            Directional: /same everywhere/,
            Point: /1\/\(1 \+ 0\.18d \+ 0\.22d²\)/,
            Spot: /between 15° and 24°/,
            All: /summed per pixel/,
        };
        for (const [mode, readout] of Object.entries(modes)) {
            await press(mode);
            assertMatchesReference(await picture(page), `lights-${mode.toLowerCase()}`);
            assert.match(await page.textContent("#caption"), readout);
            const pressed = page.locator('#control-mode [aria-pressed="true"]');
            assert.deepEqual(await pressed.allTextContents(), [mode]);
        }
    });

    test("the wheel zooms by pixels, lines and pages, within the limits", async () => {
        await inOneFrame(page, async () => {
            await page.mouse.move(box.x + 100, box.y + 100);
            await page.mouse.wheel(0, 5000);
            await page.waitForURL(/radius=16/);
            const turn = (deltaY, deltaMode) =>
                page.dispatchEvent("#picture", "wheel", { deltaY, deltaMode });
            await turn(-3, 1);
            await turn(-2, 2);
            await turn(1000 * Math.log(8.2 / 16) + 3 * 16 + 2 * 100, 0);
        });
        await assertAtReference();
    });

    test("a finger orbits, two pinch, and the keys undo both", async () => {
        const session = await page.context().newCDPSession(page);
        const touch = (type, ...xs) =>
            session.send("Input.dispatchTouchEvent", {
                type,
                touchPoints: xs.map((x, id) => ({ id, x: box.x + x, y: box.y + 200 })),
            });
        await inOneFrame(page, async () => {
            await touch("touchStart", 100);
            await touch("touchMove", 100 + SIZE.height / 12);
            await touch("touchEnd");
            await touch("touchStart", 100, 300);
            await touch("touchMove", 100, 100 + 200 * Math.exp(0.2));
            await touch("touchEnd");
            await page.waitForURL(/theta=0\.026.*radius=6\.71/);
            for (const key of [...Array(4).fill("ArrowLeft"), "-", "-"])
                await page.press("#picture", key);
        });
        await assertAtReference();
    });

    test("experiments change the picture, or say what is wrong", async () => {
        await resize(160, 90);
        const plain = await picture(page);
        await page.getByText("Experiments").click();
        await press("No diffuse map");
        const bare = await picture(page);
        assert.ok(
            bare.data.every((value, i) => value >= plain.data[i]),
            "the map only darkens",
        );
        assert.ok(compare(bare, plain).within(2) < 0.8);
    });

    test("an experiment's error stands beside its explanation, until a setting changes", async () => {
        const note = page.locator("#observation");
        const errors = {
            "A mistyped name": /capital letter.*point-Position.*point-position/,
            "Too many lights for the list":
                /do not fit.*room for 2: raise “Room in the light list”/,
        };
        for (const [title, text] of Object.entries(errors)) {
            await press(title);
            assert.match(await note.textContent(), text);
            const { y, height } = await note.boundingBox();
            assert.ok(y > 0 && y + height <= page.viewportSize().height + 1, "it is in sight");
        }
        await page.press("#picture", "ArrowLeft");
        assert.equal(await note.count(), 1);
        await press("Spot");
        assert.equal(await note.count(), 0);
        await press("All");
    });

    test("a falloff's fields have names, step finely, stop at 0 and show small numbers", async () => {
        await page.getByText("Point and spot").click();
        const falloff = page.getByRole("group", { name: "Point falloff" });
        assert.deepEqual((await falloff.innerText()).match(/\w+/g), [
            "Constant",
            "Linear",
            "Quadratic",
        ]);
        const quadratic = falloff.getByLabel("Quadratic");
        await quadratic.press("ArrowDown");
        await page.waitForURL(/point-falloff=1,0\.18,0\.21/);
        await quadratic.fill("0");
        await quadratic.press("ArrowDown");
        assert.equal(await quadratic.inputValue(), "0");
        await quadratic.fill("0.00004");
        await falloff.getByLabel("Linear").press("ArrowUp");
        await page.waitForURL(/point-falloff=1,0\.19,(0\.00004|4e-05)/);
        assert.equal(await quadratic.inputValue(), "0.00004");
        await picture(page);
    });

    test("a list that is too short is an error in place of the picture", async () => {
        const earlier = await picture(page);
        await page.getByLabel("Room in the light list").fill("2");
        await idle(page);
        assert.match(await notice(page), /3 lights are on, but the list has room for 2/);
        await page.getByLabel("Room in the light list").fill("4");
        assert.deepEqual((await picture(page)).data, earlier.data);
    });

    test("Reset lets time run, and the picture follows the view's size", async () => {
        await resize(120.7, 90);
        await press("Reset");
        await page.waitForURL(/lights\.html$/);
        const first = await nextPicture(page);
        assert.deepEqual([first.width, first.height], [120, 90]);
        assert.ok(compare(first, await nextPicture(page)).within(0) < 1);
    });

    test("the address's mistakes are reported, as text, and other sites' names are not", async () => {
        const foreign = "fbclid=IwAR0x&utm_source=feed&ref=home";
        await page.goto(
            `${page.url()}?animate=off&${foreign}&mode=<b>spot</b>&Radius=5&list-room=1`,
        );
        await page.locator("#reset:enabled").waitFor();
        const errors = await page.locator("#messages li").allTextContents();
        assert.equal(errors.length, 2, errors.join());
        assert.match(errors.join(), /<b>spot<\/b>.*"Radius"/);
    });
});
