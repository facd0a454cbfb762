// Times whole processes, from a model file to a 512x512 PNG on the CPU, for Penumbra
// and for f3d. It needs hyperfine, and a display for f3d, whose own start is not counted.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { markdown } from "./table.js";

const { values: options, positionals: models } = parseArgs({
    allowPositionals: true,
    options: {
        penumbra: { type: "string", default: "build/bin/penumbra" },
        out: { type: "string", default: "build/bench/results" },
        runs: { type: "string", default: "5" },
    },
});
if (!models.length)
    throw new Error("usage: startup.js [--penumbra PATH] [--out FOLDER] [--runs N] MODEL...");

/** @param {string} model */
function casesFor(model) {
    const ours = [
        options.penumbra,
        "render",
        model,
        "--size=512x512",
        "--adapter=cpu",
        "-o",
        join(options.out, "penumbra.png"),
    ];
    const quick = [...ours, "--samples=1", "--shadows=off"];
    const f3d = ["f3d", model, "--resolution=512,512", `--output=${join(options.out, "f3d.png")}`];
    return [
        { title: "Penumbra", command: quick, cold: false },
        { title: "f3d", command: f3d, cold: false },
        { title: "Penumbra, cold", command: quick, cold: true },
        { title: "f3d, cold", command: f3d, cold: true },
    ];
}

/**
 * @param {string[]} command
 * @param {boolean} cold whether the driver's shader cache is off
 * @returns {{ median: number, user: number, system: number }} in seconds
 */
function time(command, cold) {
    const report = join(options.out, "hyperfine.json");
    const line = command.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
    execFileSync(
        "hyperfine",
        ["--shell=none", "--warmup=1", `--runs=${options.runs}`, `--export-json=${report}`, line],
        {
            env: {
                ...process.env,
                LIBGL_ALWAYS_SOFTWARE: "true",
                MESA_SHADER_CACHE_DISABLE: String(cold),
            },
            stdio: "pipe",
        },
    );
    return JSON.parse(readFileSync(report, "utf8")).results[0];
}

mkdirSync(options.out, { recursive: true });
const rows = models.map((model) => [
    basename(model),
    ...casesFor(model).map(({ command, cold }) => {
        const { median, user, system } = time(command, cold);
        return `${median.toFixed(2)} (${(user + system).toFixed(2)})`;
    }),
]);
const summary = `Seconds from a file to a 512x512 PNG, with CPU time in brackets. Penumbra takes one sample and no
shadows. A cold run has no shader cache.

${markdown([["Model", ...casesFor("").map(({ title }) => title)], ...rows])}`;
writeFileSync(join(options.out, "startup.md"), summary);
console.log(summary);
