// Reading and comparing what the canvas shows.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import { notice, PATIENCE_MS, ROOT } from "./browser.js";

/** What the canvas shows at this moment. */
export async function snapshot(page) {
    assert.equal(await notice(page), "");
    const url = await page.locator("#picture").evaluate((canvas) => canvas.toDataURL());
    return PNG.sync.read(Buffer.from(url.split(",")[1], "base64"));
}

export function idle(page) {
    return page.waitForSelector('#picture[aria-busy="false"]', { state: "attached" });
}

/** What the canvas shows once the page has nothing more to draw. */
export async function picture(page) {
    await idle(page);
    return snapshot(page);
}

/** The picture of a frame that begins after this call, or the last one if the page is idle. */
export async function nextPicture(page) {
    const count = await page.evaluate(() => window.pictures);
    await page.waitForFunction(
        (before) =>
            window.pictures > before + 1 || document.querySelector("#picture").ariaBusy === "false",
        count,
        { polling: 20 },
    );
    return snapshot(page);
}

/** Repeats `check` on each new picture until it no longer throws, or the page is idle. */
export async function eventually(page, check) {
    for (const deadline = Date.now() + PATIENCE_MS; ;) {
        const isLast = (await page.getAttribute("#picture", "aria-busy")) === "false";
        const shown = await nextPicture(page);
        try {
            check(shown);
            return shown;
        } catch (error) {
            if (isLast || Date.now() > deadline) throw error;
        }
    }
}

/** The colour at a place given in fractions of the picture. */
export function colorAt({ width, height, data }, u, v) {
    const at = 4 * (Math.floor(v * height) * width + Math.floor(u * width));
    return [...data.subarray(at, at + 3)];
}

export function assertColor(shown, u, v, expected, tolerance = 1) {
    const color = colorAt(shown, u, v);
    const isClose = color.every((value, i) => Math.abs(value - expected[i]) <= tolerance);
    assert.ok(isClose, `at ${u}, ${v} is ${color}, not ${expected}`);
}

/** The share of the pixels for which test(red, green, blue) holds. */
export function share({ data }, test) {
    let count = 0;
    for (let at = 0; at < data.length; at += 4) count += test(data[at], data[at + 1], data[at + 2]);
    return (4 * count) / data.length;
}

/** The PSNR, and a function that gives the share of pixels within so many levels. */
export function compare(a, b) {
    assert.deepEqual([a.width, a.height], [b.width, b.height]);
    const counts = new Array(256).fill(0);
    let squares = 0;
    for (let at = 0; at < a.data.length; at += 4) {
        let worst = 0;
        for (let i = at; i < at + 3; i++) {
            squares += (a.data[i] - b.data[i]) ** 2;
            worst = Math.max(worst, Math.abs(a.data[i] - b.data[i]));
        }
        counts[worst]++;
    }
    const pixels = a.width * a.height;
    return {
        psnr: 10 * Math.log10((255 ** 2 * 3 * pixels) / squares),
        within: (levels) => counts.slice(0, levels + 1).reduce((x, y) => x + y) / pixels,
    };
}

const SHARES_WITHIN = { lights: { 2: 0.995, 4: 0.999, 8: 0.9997 }, ggx: { 1: 0.998, 4: 0.9995 } };

/** `name` is that of a lab's reference image, such as "lights-all". */
export function assertMatchesReference(shown, name) {
    const reference = PNG.sync.read(
        readFileSync(join(ROOT, "tests/labs/reference", `${name}.png`)),
    );
    const { psnr, within } = compare(shown, reference);
    assert.ok(psnr >= 45, `${name}: ${psnr} dB`);
    for (const [levels, least] of Object.entries(SHARES_WITHIN[name.split("-")[0]]))
        assert.ok(within(+levels) >= least, `${name}: ${within(+levels)} within ${levels}`);
    return psnr;
}
