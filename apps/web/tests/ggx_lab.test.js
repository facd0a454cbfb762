import assert from "node:assert/strict";
import { after, before, beforeEach, describe, test } from "node:test";
import { PNG } from "pngjs";
import { open } from "./support/browser.js";
import { assertColor, assertMatchesReference, colorAt, idle, picture } from "./support/pictures.js";

describe("the GGX lab", () => {
    let page;
    const press = (name) => page.getByRole("button", { name, exact: true }).click();
    const slide = (label, value) => page.getByLabel(label).fill(String(value));
    const pictures = () => page.evaluate(() => window.pictures);
    const readouts = () => page.locator("output").allTextContents();
    const rest = () => page.evaluate(() => new Promise((done) => setTimeout(done, 200)));

    before(async () => {
        page = await open("ggx.html");
    });
    beforeEach(() => press("Reset"));
    after(() => page.finish());

    test("draws on Run and on Redraw, and at no other time", async () => {
        await idle(page);
        assert.equal(await pictures(), 0);
        await press("Run");
        await idle(page);
        await rest();
        assert.equal(await pictures(), 1);
        await press("Redraw");
        await idle(page);
        await rest();
        assert.equal(await pictures(), 2);
    });

    test("Reset restores all six defaults, and the screen shows the reference", async (t) => {
        await press("Run");
        await page.getByLabel("Albedo texture").uncheck();
        for (const label of ["Roughness", "Metallic", "azimuth", "elevation"])
            await slide(label, 1);
        await press("Specular");
        await press("Reset");
        t.diagnostic(`${assertMatchesReference(await picture(page), "ggx-default")} dB`);
        assert.deepEqual(await readouts(), ["0.35", "0.00", "-35°", "35°"]);
        const screen = PNG.sync.read(await page.locator("#picture").screenshot());
        assertColor(screen, 0.1, 0.1, [6, 9, 11]);
        assertColor(screen, 0.45, 0.4, colorAt(await picture(page), 0.45, 0.4), 4);
    });

    test("the view buttons give the references", async () => {
        await press("Diffuse");
        assertMatchesReference(await picture(page), "ggx-diffuse");
        await press("Specular");
        assertMatchesReference(await picture(page), "ggx-specular");
    });

    test("the sliders give the references, by keyboard too", async () => {
        await slide("Roughness", 0.19);
        await page.getByLabel("Roughness").press("ArrowRight");
        await page.getByLabel("Metallic").press("End");
        assertMatchesReference(await picture(page), "ggx-metal");
        assert.deepEqual(await readouts(), ["0.20", "1.00", "-35°", "35°"]);
    });

    test("the address holds the state, and opening it draws the same picture", async () => {
        await page.getByLabel("Albedo texture").uncheck();
        await slide("Roughness", 0.8);
        await slide("Light azimuth", 50);
        await slide("Light elevation", 15);
        await page.waitForURL(/\?texture=off&roughness=0.8&azimuth=50&elevation=15$/);
        await page.reload();
        assertMatchesReference(await picture(page), "ggx-plain");
        assert.deepEqual(await readouts(), ["0.80", "0.00", "50°", "15°"]);
        await press("Reset");
        await page.waitForURL(/ggx\.html$/);
    });
});
