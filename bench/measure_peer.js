// Measures one peer at one light count, in a process of its own. run.js gives it a Job as JSON,
// and reads a Measurement from the last line that it prints.

import { checkPicture } from "./check.js";
import { CHECKED_FRAME, createLights } from "./field.js";
import { Host } from "./peers/host.js";

/** @import { CreatePeer } from "./peers/host.js" */
/** @import { Job, Measurement } from "./results.js" */

/** @type {Record<string, () => Promise<CreatePeer>>} */
const PEERS = {
    "three-forward": async () => (await import("./peers/three.js")).createForward,
    three: async () => (await import("./peers/three.js")).createClustered,
    babylon: async () => (await import("./peers/babylon.js")).createClustered,
    playcanvas: async () => (await import("./peers/playcanvas.js")).createClustered,
};

/** @type {Job} */
const job = JSON.parse(process.argv[2]);
const host = new Host(job.width, job.height);
const lights = createLights(job.lights);
const peer = await (await PEERS[job.renderer]())(host, lights, job.settings);

/** @param {number} frame */
async function timeFrame(frame) {
    const start = performance.now();
    lights.moveTo(frame);
    peer.render();
    const submitted = performance.now();
    await host.device.queue.onSubmittedWorkDone();
    return { cpu: submitted - start, total: performance.now() - start };
}

let nextFrame = 0;

/**
 * Stops early, after three frames, once the job's seconds have passed.
 * @param {number} limit
 */
async function timeFrames(limit) {
    const deadline = performance.now() + 1000 * job.seconds;
    const times = [];
    while (times.length < limit && (times.length < 3 || performance.now() < deadline)) {
        times.push(await timeFrame(nextFrame++));
    }
    return times;
}

/** @param {number[]} values */
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

await timeFrames(1 + Math.ceil(job.frames / 4));
const times = await timeFrames(job.frames);

// The frame before the checked one is another, so that stale lights show.
await timeFrame(0);
await timeFrame(CHECKED_FRAME);
const rgb = await host.readPixels(peer.target());
if (host.errors.length) throw new Error(host.errors[0]);

/** @type {Measurement} */
const measurement = {
    frameMs: median(times.map((time) => time.total)),
    cpuMs: median(times.map((time) => time.cpu)),
    adapter: host.adapter,
    check: checkPicture(rgb, job.width, job.height, lights, peer.model),
};
// Dawn keeps the event loop alive.
process.stdout.write(`\n${JSON.stringify(measurement)}\n`, () => process.exit(0));
