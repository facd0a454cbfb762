import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { PNG } from "pngjs";
import { inOneFrame, open } from "./support/browser.js";
import { assertColor, assertMatchesReference, colorAt, idle, picture } from "./support/pictures.js";

describe("the GGX lab", () => {
    let page;
    const press = (name) => page.getByRole("button", { name, exact: true }).click();
    const slide = (label, value) => page.getByLabel(label).fill(String(value));
    const readouts = () => page.locator("output").allTextContents();

    async function picturesWhenIdle() {
        await idle(page);
        return page.evaluate(() => window.pictures);
    }

    /** The picture after Reset and these steps. */
    async function pictureAfter(steps) {
        await inOneFrame(page, () => press("Reset").then(steps));
        return picture(page);
    }

    before(async () => {
        page = await open("ggx.html", { width: 960, height: 540 });
    });
    after(() => page.finish());

    test("draws once on Run and once on Redraw, and the screen shows it", async () => {
        assert.equal(await picturesWhenIdle(), 0);
        await press("Run");
        assert.equal(await picturesWhenIdle(), 1);
        await press("Redraw");
        assert.equal(await picturesWhenIdle(), 2);
        const screen = PNG.sync.read(await page.locator("#picture").screenshot());
        assertColor(screen, 0.1, 0.1, [6, 9, 11]);
        assertColor(screen, 0.45, 0.4, colorAt(await picture(page), 0.45, 0.4), 4);
        assert.equal(await picturesWhenIdle(), 2);
    });

    test("Reset restores all six defaults", async (t) => {
        const shown = await pictureAfter(async () => {
            await page.getByLabel("Albedo texture").uncheck();
            for (const label of ["Roughness", "Metallic", "azimuth", "elevation"])
                await slide(label, 1);
            await press("Specular");
            await press("Reset");
        });
        t.diagnostic(`${assertMatchesReference(shown, "ggx-default")} dB`);
        assert.deepEqual(await readouts(), ["0.35", "0.00", "-35°", "35°"]);
    });

    test("the view buttons give the references", async () => {
        assertMatchesReference(await pictureAfter(() => press("Diffuse")), "ggx-diffuse");
        assertMatchesReference(await pictureAfter(() => press("Specular")), "ggx-specular");
    });

    test("the sliders give the reference, by keyboard too", async () => {
        const shown = await pictureAfter(async () => {
            await slide("Roughness", 0.19);
            await page.getByLabel("Roughness").press("ArrowRight");
            await page.getByLabel("Metallic").press("End");
        });
        assertMatchesReference(shown, "ggx-metal");
        assert.deepEqual(await readouts(), ["0.20", "1.00", "-35°", "35°"]);
    });

    test("the address holds the state, and opening it draws the picture", async () => {
        await inOneFrame(page, async () => {
            await press("Reset");
            await page.waitForURL(/ggx\.html$/);
            await page.getByLabel("Albedo texture").uncheck();
            await slide("Roughness", 0.8);
            await slide("Light azimuth", 50);
            await slide("Light elevation", 15);
            await page.waitForURL(/\?texture=off&roughness=0.8&azimuth=50&elevation=15$/);
            await page.reload();
        });
        assertMatchesReference(await picture(page), "ggx-plain");
        assert.deepEqual(await readouts(), ["0.80", "0.00", "50°", "15°"]);
    });
});
