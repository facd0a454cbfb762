// One server and one Chromium for all the tests, drawing on the software adapter.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";
import { serve } from "../../tools/server.js";

export const ROOT = resolve(import.meta.dirname, "../../../..");
export const BUILD = process.env.PENUMBRA_BUILD ?? join(ROOT, "build");
export const PATIENCE_MS = 180_000;

// The software adapter also paints the page, at a cost that follows the window's size.
const SMALL_WINDOW = { width: 520, height: 400 };
const LARGE_WINDOW = { width: 1310, height: 600 };

const FLAGS = [
    "--enable-unsafe-webgpu",
    "--enable-features=Vulkan",
    "--use-angle=swiftshader",
    "--use-vulkan=swiftshader",
    "--use-webgpu-adapter=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-gpu-watchdog",
];

const executablePath = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find(existsSync);
assert.ok(executablePath, "there is no chromium on PATH");

// Serving the folder above the site puts it under a sub-path.
const { server, port } = await serve(BUILD, 0);
export const SITE = `http://127.0.0.1:${port}/web/`;
const browser = await chromium.launch({ executablePath, args: FLAGS });
const context = await browser.newContext({ hasTouch: true });
context.setDefaultTimeout(PATIENCE_MS);

after(async () => {
    await browser.close();
    server.close();
});

/** Counts the pictures that reach the canvas, and keeps the device, so that a test can lose it. */
function watchWebGpu() {
    if (!navigator.gpu) return;
    const { getCurrentTexture } = GPUCanvasContext.prototype;
    const { requestDevice } = GPUAdapter.prototype;
    window.pictures = 0;
    GPUCanvasContext.prototype.getCurrentTexture = function () {
        window.pictures++;
        return getCurrentTexture.call(this);
    };
    GPUAdapter.prototype.requestDevice = async function (desc) {
        return (window.device = await requestDevice.call(this, desc));
    };
}

function gateAnimationFrames() {
    const request = requestAnimationFrame;
    window.requestAnimationFrame = (callback) =>
        window.gate ? window.gate.promise.then(() => request(callback)) : request(callback);
}

/** Holds frames back while the steps run, since a large one takes a software adapter seconds. */
export async function inOneFrame(page, steps) {
    await page.evaluate(() => void (window.gate = Promise.withResolvers()));
    try {
        await steps();
    } finally {
        await page.evaluate(() => {
            window.gate?.resolve();
            window.gate = undefined;
        });
    }
}

/** A blank page. Closing it fails if it has logged an error or asked for anything outside. */
export async function newPage(viewport = SMALL_WINDOW) {
    const page = await context.newPage();
    const faults = [];
    page.requests = [];
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("console", (message) => {
        const isGpuError = /while (calling|encoding|validating)/i.test(message.text());
        if (message.type() === "error" || isGpuError) faults.push(message.text());
    });
    page.on("request", (request) => page.requests.push(request.url()));
    await page.setViewportSize(viewport);
    await page.addInitScript(watchWebGpu);
    await page.addInitScript(gateAnimationFrames);
    page.finish = async (site = SITE) => {
        await page.close();
        const outside = page.requests.filter((url) => !url.startsWith(site) && !/^blob:/.test(url));
        assert.deepEqual([...faults, ...outside], []);
    };
    return page;
}

/** Opens a page of the site, with a canvas of this size if one is given. */
export async function open(path, canvas) {
    const isWide = canvas?.width > SMALL_WINDOW.width;
    const page = await newPage(isWide ? LARGE_WINDOW : SMALL_WINDOW);
    // The size is set before the scripts run, so that no larger picture is drawn first.
    if (canvas)
        await page.addInitScript(({ width, height }) => {
            const sheet = new CSSStyleSheet();
            sheet.replaceSync(`#picture { width: ${width}px; height: ${height}px }`);
            document.adoptedStyleSheets = [sheet];
        }, canvas);
    await page.goto(SITE + path);
    await page.locator("#reset:enabled").waitFor({ state: "attached" });
    return page;
}

/** The text that stands in place of the picture, or "". */
export function notice(page) {
    return page.locator("#notice").evaluate((element) => (element.hidden ? "" : element.innerText));
}

/** A file of the outside test data, or undefined after skipping the test. */
export function outsideFile(t, relative) {
    const path = join(process.env.PENUMBRA_TEST_DATA ?? join(ROOT, "../shared"), relative);
    return existsSync(path) ? path : t.skip(`skipped: there is no ${path}`);
}

/** The bytes of the file that the page saves when `ask` has run. */
export async function downloaded(page, ask) {
    const [download] = await Promise.all([page.waitForEvent("download"), ask()]);
    return readFileSync(await download.path());
}
