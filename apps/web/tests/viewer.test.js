import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, before, describe, test } from "node:test";
import { PNG } from "pngjs";
import { open, outsideFile } from "./support/browser.js";
import {
    BLUE,
    compressedWithMeshopt,
    glb,
    GREEN,
    png,
    RED,
    SLIDE,
    square,
    texturedSquare,
    unlit,
    withOrientation,
} from "./support/models.js";
import { assertColor, eventually, idle, picture, share } from "./support/pictures.js";

const SIDE = 64;
const BACKGROUND = [26, 28, 33];
const isRed = (r, g, b) => r > 2 * g && r > 2 * b && r > 80;
const isForeground = (...color) => color.some((value, i) => Math.abs(value - BACKGROUND[i]) > 8);

describe("the model viewer", () => {
    const scratch = mkdtempSync(join(tmpdir(), "penumbra-test-"));
    let page;
    const press = (name) => page.getByRole("button", { name, exact: true }).click();
    const choose = (label, option) =>
        page.getByLabel(label, { exact: true }).selectOption({ label: option });
    const messages = () => page.locator("#messages li").allTextContents();
    const opened = () =>
        page.waitForFunction(() => !document.querySelector("#caption").textContent);
    const expectColors = (...places) =>
        eventually(page, (shown) => places.forEach((place) => assertColor(shown, ...place)));

    /** Takes paths, or an object of names and contents. */
    async function bring(files, input = "#files") {
        const made = () =>
            Object.entries(files).map(([name, content]) => ({
                name,
                mimeType: "",
                buffer: Buffer.from(content),
            }));
        await page.setInputFiles(input, Array.isArray(files) ? files : made());
        await opened();
    }

    async function bringAndFace(files, input) {
        await bring(files, input);
        await choose("Camera", "Camera 0");
    }

    before(async () => {
        page = await open("viewer.html", { width: SIDE, height: SIDE });
    });
    after(async () => {
        rmSync(scratch, { recursive: true });
        await page.finish();
    });

    test("opens a GLB, frames it, and looks through its camera", async () => {
        await bring({ "square.glb": glb(square()) });
        await expectColors([0.5, 0.5, RED], [0.01, 0.01, BACKGROUND]);
        await choose("Camera", "Camera 0");
        assert.equal(share(await picture(page), isRed), 1 / 4);
        assert.deepEqual(await messages(), []);
        assert.ok(!page.requests.some((url) => url.includes("/decoders/")), "decoders come lazily");
    });

    test("pans, zooms, orbits and resets", async () => {
        await bringAndFace({ "square.glb": glb(square()) });
        await idle(page);
        const { x, y } = await page.locator("#picture").boundingBox();
        const drag = async (dx, button) => {
            await page.mouse.move(x + 8, y + 8);
            await page.mouse.down({ button });
            await page.mouse.move(x + 8 + dx, y + 8);
            await page.mouse.up({ button });
        };
        await drag(SIDE / 4, "right");
        await expectColors([0.4, 0.5, BACKGROUND], [0.9, 0.5, RED]);
        await page.mouse.wheel(0, 1000 * Math.LN2);
        await page.waitForFunction(() => document.querySelector("#picture").ariaBusy === "true");
        assert.equal(share(await picture(page), isRed), 1 / 16);
        await drag(SIDE / 2, "left");
        assert.equal(share(await picture(page), isRed), 0, "the back is not drawn");
        await press("Reset view");
        await expectColors([0.5, 0.5, RED]);
    });

    test("saves what it shows", async () => {
        await bringAndFace({ "square.glb": glb(square()) });
        const shown = await picture(page);
        const [download] = await Promise.all([
            page.waitForEvent("download"),
            press("Save picture"),
        ]);
        const saved = PNG.sync.read(readFileSync(await download.path()));
        assert.deepEqual(saved.data, shown.data);
        assertColor(saved, 0.5, 0.5, RED);
    });

    test("opens what is dropped", async () => {
        const dataTransfer = await page.evaluateHandle(
            (bytes) => {
                const transfer = new DataTransfer();
                transfer.items.add(new File([new Uint8Array(bytes)], "dropped.glb"));
                return transfer;
            },
            [...glb(square({ materials: [unlit(BLUE)] }))],
        );
        await page.dispatchEvent("#picture", "drop", { dataTransfer });
        await opened();
        await expectColors([0.5, 0.5, BLUE]);
    });

    test("plays animations and switches variants, whose names stay text", async () => {
        const name = '<img src="x" onerror="window.injected = 1"> & "</option>';
        const changes = {
            extensionsUsed: ["KHR_materials_unlit", "KHR_materials_variants"],
            extensions: { KHR_materials_variants: { variants: [{ name }] } },
            materials: [unlit(RED), unlit(GREEN)],
            animations: [{ name, ...SLIDE }],
        };
        const mappings = [{ material: 1, variants: [0] }];
        const model = square(changes, { extensions: { KHR_materials_variants: { mappings } } });
        model.json.nodes[0].name = name;
        await bringAndFace({ "<img src=x>.glb": glb(model) });
        await choose("Variant", name);
        await expectColors([0.3, 0.5, GREEN], [0.9, 0.5, BACKGROUND]);
        await choose("Animation", name);
        await page.getByLabel("Time").fill("1");
        await expectColors([0.3, 0.5, BACKGROUND], [0.9, 0.5, GREEN]);
        await press("Play");
        await expectColors([0.4, 0.5, GREEN]);
        await press("Pause");

        assert.deepEqual(await page.locator("#parts li").allTextContents(), [name]);
        assert.equal(await page.textContent("h1"), "<img src=x>.glb");
        assert.equal(await page.locator("aside img").count(), 0);
        assert.equal(await page.evaluate(() => window.injected), undefined);
    });

    test("a bad file shows its error and keeps the scene", async () => {
        await bring({ "square.glb": glb(square()) });
        await bring({ "bad.glb": glb(square({ nodes: [{ mesh: 7 }, {}] })) });
        assert.match((await messages()).join(), /^Error: bad\.glb: nodes\[0\]\.mesh/);
        await bring({ "a.txt": "a", "b.txt": "b" });
        assert.match((await messages()).join(), /None of these files/);
        await choose("Camera", "Camera 0");
        await expectColors([0.5, 0.5, RED]);
    });

    test("a missing texture and a damaged one are warnings that name them", async () => {
        const model = glb(texturedSquare("wood.png"));
        for (const beside of [{}, { "wood.png": png([1, 2, 3, 4]).subarray(0, 40) }]) {
            await bring({ "square.glb": model, ...beside });
            assert.equal((await messages()).length, 1);
            assert.match((await messages())[0], /^Warning: .*wood\.png/);
        }
    });

    test("opens a folder, with a PNG's bytes as they are stored", async () => {
        const { json, bin } = texturedSquare("Maps/two%20texels.PNG");
        json.buffers[0].uri = "square.bin";
        const files = {
            "square.gltf": JSON.stringify(json),
            "square.bin": bin,
            "maps/two texels.png": png([200, 100, 50, 0], [60, 120, 180, 3]),
        };
        for (const [name, content] of Object.entries(files)) {
            mkdirSync(dirname(join(scratch, name)), { recursive: true });
            writeFileSync(join(scratch, name), content);
        }
        await bringAndFace([scratch], "#folder");
        await expectColors([0.35, 0.5, [200, 100, 50]], [0.65, 0.5, [60, 120, 180]]);
    });

    test("decodes JPEG, unturned, and WebP", async () => {
        for (const type of ["jpeg", "webp"]) {
            const url = await page.evaluate((format) => {
                const canvas = Object.assign(document.createElement("canvas"), {
                    width: 32,
                    height: 32,
                });
                const context = canvas.getContext("2d");
                for (const [x, color] of [
                    [0, "#c86432"],
                    [16, "#3c78b4"],
                ])
                    Object.assign(context, { fillStyle: color }).fillRect(x, 0, 16, 32);
                return canvas.toDataURL(`image/${format}`, 1);
            }, type);
            const bytes = Buffer.from(url.split(",")[1], "base64");
            const image = type === "jpeg" ? withOrientation(bytes) : bytes;
            await bringAndFace({ "square.glb": glb(texturedSquare("map")), map: image });
            await expectColors([0.35, 0.5, [200, 100, 50], 3], [0.65, 0.5, [60, 120, 180], 3]);
        }
    });

    test("opens an OBJ with its MTL, and follows the view and the exposure", async () => {
        await bring({
            "tile.obj":
                "mtllib tile.mtl\nusemtl a\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n",
            "tile.mtl": "newmtl a\nKd 0 1 0\n",
        });
        await choose("View", "Normal");
        await expectColors([0.5, 0.5, [128, 128, 255]]);
        await choose("View", "Combined");
        const isGreen = (r, g, b) => g > 120 && g > 2 * r && g > 2 * b;
        await eventually(page, (shown) => assert.ok(share(shown, isGreen) > 0.2));
        await page.getByLabel("Exposure").fill("-6");
        await eventually(page, (shown) => assert.equal(share(shown, isGreen), 0));
        await page.getByLabel("Exposure").fill("0");
    });

    test("decodes Draco", async (t) => {
        const names = ["Box/Box.glb", "Box-Draco/Box.gltf", "Box-Draco/Box.bin"];
        const [plain, ...compressed] = names.map((name) => outsideFile(t, `corpus/gltf/${name}`));
        if (!plain) return;
        await bring([plain]);
        const expected = share(await picture(page), isForeground);
        await bring({ "square.glb": glb(square({ materials: [unlit(BLUE)] })) });
        await bring(compressed);
        assert.deepEqual(await messages(), []);
        const shown = await picture(page);
        assert.ok(expected > 0.2 && Math.abs(share(shown, isRed) - expected) < 0.05);
    });

    test("decodes meshopt", async () => {
        const { json, bin } = await compressedWithMeshopt(square({ materials: [unlit(GREEN)] }));
        await bringAndFace({ "packed.glb": glb({ json, bin }) });
        await expectColors([0.27, 0.27, GREEN], [0.73, 0.73, GREEN], [0.22, 0.5, BACKGROUND]);
    });
});
