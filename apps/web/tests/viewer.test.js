import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, before, describe, test } from "node:test";
import { PNG } from "pngjs";
import { downloaded, open, outsideFile } from "./support/browser.js";
import {
    BLUE,
    compressedWithMeshopt,
    glb,
    GREEN,
    png,
    RED,
    SLIDE,
    solidKtx2,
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
        await press("Lights");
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
        const saved = PNG.sync.read(await downloaded(page, () => press("Save picture")));
        assert.deepEqual(saved.data, shown.data);
        assertColor(saved, 0.5, 0.5, RED);
    });

    test("saves a finished still of the view's size, also while things move", async () => {
        const slide = { ...SLIDE, channels: [{ sampler: 0, target: { node: 2, path: "scale" } }] };
        const { nodes } = square().json;
        await bringAndFace({
            "a.glb": glb(square({ nodes: [...nodes, {}], animations: [slide] })),
        });
        // On this clock every frame is slow, so moving ones are small.
        await page.evaluate(() => {
            const now = performance.now.bind(performance);
            let ahead = 0;
            performance.now = () => now() + (window.slow ? (ahead += 20) : ahead);
            window.slow = true;
        });
        await press("Play");
        await eventually(page, (shown) => assert.ok(shown.width < SIDE));
        const saved = PNG.sync.read(await downloaded(page, () => press("Save picture")));
        await page.evaluate(() => (window.slow = false));
        await press("Pause");
        assert.deepEqual([saved.width, saved.height], [SIDE, SIDE]);
        assert.equal(share(saved, isRed), 1 / 4);
    });

    test("a key does not wait for a slow resting frame", async () => {
        await bringAndFace({ "square.glb": glb(square()) });
        await idle(page);
        const nextWidth = await page.evaluate(async () => {
            // On this clock each submission takes a second, so a resting frame takes several.
            const now = performance.now.bind(performance);
            const { submit } = GPUQueue.prototype;
            let ahead = 0;
            performance.now = () => now() + ahead;
            const submission = () =>
                new Promise((resolve) => {
                    GPUQueue.prototype.submit = function (commands) {
                        ahead += 1000;
                        resolve(submit.call(this, commands));
                    };
                });
            const pictures = async (count) => {
                for (const last = window.pictures + count; window.pictures < last;)
                    await submission();
            };
            const canvas = document.querySelector("#picture");
            const orbit = () =>
                canvas.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft" }));
            orbit();
            await pictures(4);
            await submission();
            orbit();
            await pictures(1);
            GPUQueue.prototype.submit = submit;
            return canvas.width;
        });
        assert.ok(nextWidth < SIDE);
    });

    test("the time stays inside the clip", async () => {
        const model = square({ animations: [SLIDE, { ...SLIDE, name: "Short" }] });
        const { accessors, animations } = model.json;
        accessors.push({ ...accessors[1], type: "SCALAR", count: 2, min: [0], max: [1] });
        animations[1].samplers = [{ input: accessors.length - 1, output: 3 }];
        await bring({ "clips.glb": glb(model) });
        await page.getByLabel("Time").fill("1.8");
        await choose("Animation", "Short");
        assert.equal(await page.getByLabel("Time").getAttribute("aria-valuetext"), "1.00 s");
    });

    test("a glTF and its buffer each ask for the other", async () => {
        const { json, bin } = square();
        json.buffers[0].uri = "square.bin";
        await bring({ "square.gltf": JSON.stringify(json) });
        assert.match((await messages()).join(), /"square\.bin".*choose both/);
        const likeTga = Buffer.from([0, 0, 2, ...Array(13).fill(0), 24, 0, ...bin]);
        await bring({ "square.bin": likeTga });
        assert.deepEqual(await messages(), [
            "Error: square.bin holds a model's data: choose both it and the .gltf file.",
        ]);
    });

    test("a folder whose first model is broken opens the next", async () => {
        await bring({ "a.glb": "glTF", "b.glb": glb(square({ materials: [unlit(GREEN)] })) });
        await expectColors([0.5, 0.5, GREEN]);
        assert.equal(await page.textContent("h1"), "b.glb");
        assert.match((await messages()).join(), /^Error: a\.glb/);
    });

    test("warnings last as long as their model", async () => {
        await bring({ "square.glb": glb(texturedSquare("wood.png")) });
        await press("Reset view");
        await bring({ "bad.glb": "glTF" });
        await press("Reset view");
        assert.match((await messages()).join("\n"), /^Warning: .*wood\.png.*$/);
        await bring({ "square.glb": glb(square()) });
        assert.deepEqual(await messages(), []);
    });

    test("errors name files as the user knows them", async () => {
        await bring({ "sky.hdr": "#?RADIANCE" });
        assert.match((await messages()).join(), /^Error: [^/]*sky\.hdr[^/]*$/);
        await bring({ "scene.json": '{"models": ["parts/gone.glb"]}' });
        assert.match((await messages()).join(), /^Error: [^/]*parts\/gone\.glb[^/]*$/);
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

    test("opens STL and PLY", async () => {
        const corners = ["-1 -1 0", "1 -1 0", "1 1 1"];
        const facet = corners.map((corner) => `vertex ${corner}\n`).join("");
        const stl = `solid a\nfacet normal 0 0 0\nouter loop\n${facet}endloop\nendfacet\nendsolid\n`;
        const axes = [..."xyz"].map((axis) => `property float ${axis}\n`).join("");
        const ply =
            `ply\nformat ascii 1.0\nelement vertex 3\n${axes}element face 1\n` +
            `property list uchar int vertex_indices\nend_header\n${corners.join("\n")}\n3 0 1 2\n`;
        await bring({ "a.STL": stl, "b.ply": ply, "notes.json": "{}" });
        for (const name of ["a.STL", "b.ply"]) {
            await choose("Model", name);
            await opened();
            assert.equal(await page.textContent("h1"), name);
            await eventually(page, (shown) => assert.ok(share(shown, isForeground) > 0.05));
        }
        assert.deepEqual(await messages(), []);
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

    test("decodes KTX2, with Zstandard", async () => {
        const { json, bin } = texturedSquare("map.ktx2");
        json.textures = [{ extensions: { KHR_texture_basisu: { source: 0 } } }];
        json.extensionsRequired = ["KHR_texture_basisu"];
        const map = solidKtx2([200, 100, 50]);
        await bringAndFace({ "square.glb": glb({ json, bin }), "map.ktx2": map });
        await expectColors([0.5, 0.5, [200, 100, 50]]);
        assert.deepEqual(await messages(), []);
    });

    test("decodes meshopt", async () => {
        const { json, bin } = await compressedWithMeshopt(square({ materials: [unlit(GREEN)] }));
        await bringAndFace({ "packed.glb": glb({ json, bin }) });
        await expectColors([0.27, 0.27, GREEN], [0.73, 0.73, GREEN], [0.22, 0.5, BACKGROUND]);
    });
});
