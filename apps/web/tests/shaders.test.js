// A browser's shader compiler is stricter than wgpu-native's, and its limits are lower.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { BUILD, newPage, SITE } from "./support/browser.js";

const printed = execFileSync(process.execPath, [join(BUILD, "wasm/bin/print_shaders.cjs")], {
    encoding: "utf8",
    maxBuffer: 2 ** 28,
});
const shaders = printed
    .split(/^\/\/\/\/ /m)
    .slice(1)
    .map((part) => ({ name: part.split("\n", 1)[0], code: part.slice(part.indexOf("\n")) }));

test("every shader compiles in the browser", async () => {
    assert.ok(shaders.length > 0);
    const page = await newPage();
    await page.goto(`${SITE}icon.svg`);
    const distinct = [...Map.groupBy(shaders, ({ code }) => code).values()].map(([first]) => first);
    const faults = await page.evaluate(async (all) => {
        const device = await (await navigator.gpu.requestAdapter()).requestDevice();
        device.pushErrorScope("validation");
        const found = [];
        for (const { name, code } of all) {
            const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
            for (const { message, lineNum } of messages)
                found.push(`${name}: ${message}: ${code.split("\n")[lineNum - 1]?.trim()}`);
        }
        return found;
    }, distinct);
    await page.close();
    // Some shaders need a feature, and are never asked to do without it.
    const needsFeature = /^\S+ without .*: unresolved /;
    assert.deepEqual(
        faults.filter((fault) => !needsFeature.test(fault)),
        [],
    );
});

test("every shader stays within the bindings that WebGPU promises", () => {
    const faults = shaders.flatMap(({ name, code }) => {
        // The renderer combines layers with a ray budget only on adapters that have a ninth buffer.
        const isOptional = ["paths", "estimates"].every((buffer) => code.includes(`> ${buffer}:`));
        const limits = [
            [/var<storage/g, isOptional ? 9 : 8],
            [/var \w+: texture_(?!storage)/g, 16],
            [/var \w+: texture_storage/g, 4],
        ];
        return limits
            .filter(([binding, most]) => (code.match(binding) ?? []).length > most)
            .map(([binding, most]) => `${name} has more than ${most} of ${binding}`);
    });
    assert.deepEqual(faults, []);
});
