import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { BUILD, newPage, notice, open, SITE } from "./support/browser.js";

async function assertExplained(page, title, detail) {
    await page.getByRole("heading", { name: title }).waitFor();
    assert.match(await notice(page), detail);
    assert.ok(await page.locator("#reset").isDisabled());
}

test("every page explains a browser without WebGPU", async () => {
    const page = await newPage();
    await page.addInitScript(() => delete Navigator.prototype.gpu);
    for (const path of ["", "viewer.html", "lights.html", "ggx.html"]) {
        await page.goto(SITE + path);
        await assertExplained(page, "This browser has no WebGPU", /current version of Chrome/);
    }
    await page.finish();
});

test("a browser that offers no adapter is explained", async () => {
    const page = await newPage();
    await page.addInitScript(() => (GPU.prototype.requestAdapter = async () => null));
    await page.goto(`${SITE}ggx.html`);
    await assertExplained(page, "no usable graphics device", /graphics acceleration/);
    await page.finish();
});

test("an insecure origin is explained", async () => {
    // The test answers every request itself, so none reaches a network.
    const origin = "http://penumbra.test/";
    const page = await newPage();
    await page.route("**", (route) =>
        route.fulfill({ path: join(BUILD, "web", new URL(route.request().url()).pathname) }),
    );
    await page.goto(`${origin}lights.html`);
    await assertExplained(page, "needs HTTPS or localhost", /came from http:\/\/penumbra\.test/);
    await page.finish(origin);
});

test("a lost device is explained, and reloading recovers", async () => {
    const page = await open("ggx.html");
    await page.evaluate(() => window.device.destroy());
    await assertExplained(page, "The graphics device was lost", /driver restarts/);
    await page.getByRole("button", { name: "Reload the page" }).click();
    await page.locator("#run:enabled").waitFor();
    await page.finish();
});

test("a download that fails is explained in plain words", async () => {
    const failures = [
        ["**/penumbra.wasm", (route) => route.abort()],
        ["**/penumbra.wasm", (route) => route.fulfill({ contentType: "text/html", body: "<p>" })],
        ["**/penumbra.js", (route) => route.abort()],
        ["**/controls.js", (route) => route.abort()],
        ["**/*.js", (route) => route.abort()],
    ];
    for (const [files, fail] of failures) {
        const page = await newPage();
        await page.route(files, fail);
        await page.goto(`${SITE}ggx.html`);
        await assertExplained(page, "could not be downloaded", /Check your connection/);
        assert.doesNotMatch(await notice(page), /Starting|Aborted|wasm|WebAssembly|fetch|\.js/);
        await page.close();
    }
});

test("no page scrolls sideways at 320 pixels", async () => {
    const page = await newPage({ width: 320, height: 568 });
    await page.addInitScript(() => (window.gate = Promise.withResolvers()));
    for (const path of ["", "viewer.html", "lights.html", "ggx.html?fbclid=IwAR0x"]) {
        await page.goto(SITE + path);
        await page.locator("#reset:enabled").waitFor({ state: "attached" });
        const overflows = await page.evaluate(() => {
            for (const details of document.querySelectorAll("details")) details.open = true;
            const boxes = [...document.querySelectorAll("html, aside")];
            return boxes.map((box) => box.scrollWidth - box.clientWidth);
        });
        assert.deepEqual(overflows, [0, 0], path);
    }
    assert.ok(await page.isVisible("#welcome"), "another site's name is no setting, to run with");
    await page.finish();
});
