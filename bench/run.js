// Runs the field benchmark on Penumbra and its peers, side by side, one process for each case.

import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { PNG } from "pngjs";
import { GPU_SUITE, SOFTWARE_SUITE } from "./cases.js";
import { checkPicture } from "./check.js";
import { CHECKED_FRAME, createLights } from "./field.js";
import { plot } from "./plot.js";
import { rightMeasurement } from "./results.js";
import { describeResult, table } from "./table.js";

/** @import { Job, Measurement, Result, Run } from "./results.js" */

const USAGE = `usage: node build/bench/run.js [OPTION]...
  --penumbra PATH   the program to measure (../bin/penumbra, from this script)
  --out FOLDER      where field.json, field.md and field.svg go (results, beside this script)
  --lights N,N      light counts (those of cases.js)
  --peers A,B|none  of three, babylon, playcanvas and three-forward (the first three)
  --size WxH        1920x1080 on a GPU, and 960x540 with no GPU
  --frames N        timed frames: 60 on a GPU, and 7 with no GPU
  --seconds S       a peer's timing stops early after this long (4)
  --from FILE.json  measure nothing, and make the table and the plot from a saved run`;

const CASE_TIMEOUT_MS = 180_000;
const here = dirname(fileURLToPath(import.meta.url));
const text = /** @type {const} */ ({ type: "string" });
const { values: options } = parseArgs({
    options: {
        penumbra: { ...text, default: join(here, "../bin/penumbra") },
        out: { ...text, default: join(here, "results") },
        peers: { ...text, default: "three,babylon,playcanvas" },
        seconds: { ...text, default: "4" },
        lights: text,
        size: text,
        frames: text,
        from: text,
        help: { type: "boolean" },
    },
});

/**
 * @param {Pick<Job, "lights" | "width" | "height" | "frames">} job
 * @param {string[]} more
 */
function benchField({ lights, width, height, frames }, ...more) {
    const flags = [
        `--lights=${lights}`,
        `--size=${width}x${height}`,
        `--frames=${frames}`,
        "--json",
        ...more,
    ];
    const output = execFileSync(options.penumbra, ["bench", "field", ...flags], {
        timeout: CASE_TIMEOUT_MS,
    });
    return JSON.parse(output.toString());
}

/**
 * @param {Job} job
 * @returns {Measurement}
 */
function measurePenumbra(job) {
    const picture = resolve(options.out, "checked.png");
    const details = benchField(job, "-o", picture);
    /** @type {Uint8Array} */
    const rgba = PNG.sync.read(readFileSync(picture)).data;
    rmSync(picture);
    const rgb = rgba.filter((_, index) => index % 4 < 3);
    const lights = createLights(job.lights);
    lights.moveTo(CHECKED_FRAME);
    const check = checkPicture(rgb, job.width, job.height, lights);
    return {
        frameMs: details.median_ms,
        cpuMs: details.cpu_ms,
        adapter: details.adapter,
        check,
        details,
    };
}

/**
 * @param {Job} job
 * @returns {Measurement}
 */
function measurePeer(job) {
    const child = spawnSync(
        process.execPath,
        [join(here, "measure_peer.js"), JSON.stringify(job)],
        {
            encoding: "utf8",
            timeout: CASE_TIMEOUT_MS,
            killSignal: "SIGKILL",
            maxBuffer: 1 << 26,
        },
    );
    if (child.status !== 0) {
        throw (
            child.error ??
            new Error(
                child.stderr.match(/^\w*Error.{0,200}/m)?.[0] ??
                    `exit ${child.signal ?? child.status}`,
            )
        );
    }
    return JSON.parse(child.stdout.trimEnd().split("\n").at(-1) ?? "");
}

/**
 * @param {Job} job
 * @returns {Result}
 */
function measure(job) {
    try {
        return {
            ...job,
            measured: job.renderer === "penumbra" ? measurePenumbra(job) : measurePeer(job),
        };
    } catch (error) {
        return { ...job, failure: String(error) };
    }
}

/**
 * @param {boolean} software
 * @returns {Job[]}
 */
function listJobs(software) {
    const suite = software ? SOFTWARE_SUITE : GPU_SUITE;
    const [width, height] = (options.size ?? suite.size).split("x").map(Number);
    const common = {
        width,
        height,
        frames: Number(options.frames ?? suite.frames),
        seconds: Number(options.seconds),
    };
    /** @type {typeof suite.peers} */
    const tuned = { ...suite.peers, "three-forward": { 256: {} } };
    const peers = options.peers === "none" ? [] : options.peers.split(",");
    const unknown = peers.find((peer) => !Object.hasOwn(tuned, peer));
    if (unknown !== undefined) throw new Error(`there is no peer "${unknown}"\n${USAGE}`);
    return (options.lights?.split(",").map(Number) ?? suite.lights).flatMap((lights) => [
        { ...common, lights, renderer: "penumbra", settings: {} },
        ...peers
            .filter((peer) => lights in tuned[peer])
            .map((peer) => ({ ...common, lights, renderer: peer, settings: tuned[peer][lights] })),
    ]);
}

/** @param {Run} run */
function save(run) {
    writeFileSync(join(options.out, "field.json"), `${JSON.stringify(run, null, 1)}\n`);
    writeFileSync(join(options.out, "field.md"), table(run));
    writeFileSync(join(options.out, "field.svg"), plot(run));
}

/** @returns {Run} */
function measureAll() {
    const { adapter } = benchField({ lights: 1, width: 16, height: 16, frames: 1 });
    const software = /^CPU |llvmpipe|swiftshader/i.test(adapter);
    // With no GPU, the peers get the lavapipe that the build brings, which is the faster one.
    if (software && !process.env.VK_DRIVER_FILES && !process.env.VK_ICD_FILENAMES) {
        process.env.VK_ICD_FILENAMES = resolve(
            options.penumbra,
            "../../share/penumbra/software_icd.json",
        );
    }
    const jobs = listJobs(software);
    const processor = `${cpus().length} cores of ${cpus()[0].model}`;
    /** @type {Run} */
    const run = { adapter, processor, size: `${jobs[0].width}x${jobs[0].height}`, results: [] };
    for (const job of jobs) {
        const result = measure(job);
        console.error(
            `${job.renderer}, ${job.lights} lights: ${result.failure ?? describeResult(result)}`,
        );
        run.results.push(result);
        save(run);
    }
    return run;
}

if (options.help) {
    console.log(USAGE);
} else {
    mkdirSync(options.out, { recursive: true });
    /** @type {Run} */
    const run = options.from ? JSON.parse(readFileSync(options.from, "utf8")) : measureAll();
    save(run);
    console.log(`${table(run)}\nSaved in ${options.out}`);
    process.exitCode = run.results.some(
        (result) => result.renderer === "penumbra" && !rightMeasurement(result),
    )
        ? 1
        : 0;
}
