// The other tests use direct light, since a software adapter is slow to compile path tracing.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PNG } from "pngjs";
import { downloaded, open } from "./support/browser.js";
import { colorAt, eventually, picture } from "./support/pictures.js";

// The camera sees one wall. The spot faces the other, so only a bounce reaches the first.
const WALLS =
    "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n" +
    "v -1 -1 1\nv 1 -1 1\nv 1 1 1\nv -1 1 1\nf 8 7 6 5\n";
const SCENE = {
    version: 2,
    models: ["walls.obj"],
    lights: [{ type: "spot", position: [0, 0, 0.1], direction: [0, 0, 1], intensity: 6 }],
    eye: [0, 0, 0.5],
    target: [0, 0, 0],
    env: "none",
    exposure: 0,
    samples: 8,
};

test("the viewer bounces light, and rests on the still", async () => {
    const page = await open("viewer.html", { width: 32, height: 32 });
    const press = (name) => page.getByRole("button", { name, exact: true }).click();
    const save = async () => PNG.sync.read(await downloaded(page, () => press("Save picture")));
    const files = { "walls.obj": WALLS, "scene.json": JSON.stringify(SCENE) };
    await page.setInputFiles(
        "#files",
        Object.entries(files).map(([name, text]) => ({
            name,
            mimeType: "",
            buffer: Buffer.from(text),
        })),
    );
    await page.waitForFunction(() => window.pictures > 0);
    const finished = await picture(page);
    assert.ok(colorAt(finished, 0.5, 0.5)[1] > 60);
    assert.deepEqual((await save()).data, finished.data, "the last frame is repeated");
    assert.deepEqual((await save()).data, finished.data, "the still is drawn anew");

    await press("Lights");
    await eventually(page, (shown) => assert.deepEqual(colorAt(shown, 0.5, 0.5), [0, 0, 0]));
    await page.finish();
});
