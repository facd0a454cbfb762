// Times whole processes that open a binary STL or PLY file of a million triangles and of ten
// million, for Penumbra and for f3d. It needs GNU time and 800 MB of disk.

import { spawnSync } from "node:child_process";
import { appendFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { markdown } from "./table.js";

const { values: options } = parseArgs({
    options: {
        penumbra: { type: "string", default: "build/bin/penumbra" },
        out: { type: "string", default: "build/bench/results" },
        runs: { type: "string", default: "3" },
    },
});

const RING = 1000; // vertices around the tube

/**
 * A rippled torus, whose vertices are numbered ring by ring.
 * @param {number} vertex
 * @param {number} rings
 */
function positionOf(vertex, rings) {
    const u = (2 * Math.PI * Math.floor(vertex / RING)) / rings;
    const v = (2 * Math.PI * (vertex % RING)) / RING;
    const tube = 0.4 + 0.02 * Math.sin(24 * u) * Math.sin(12 * v);
    const radius = 1 + tube * Math.cos(v);
    return [radius * Math.cos(u), radius * Math.sin(u), tube * Math.sin(v)];
}

/**
 * The triangles between a ring and the next.
 * @param {number} ring
 * @param {number} rings
 */
function trianglesOf(ring, rings) {
    const [near, far] = [ring * RING, ((ring + 1) % rings) * RING];
    return Array.from({ length: RING }, (_, i) => [
        [near + i, far + i, far + ((i + 1) % RING)],
        [near + i, far + ((i + 1) % RING), near + ((i + 1) % RING)],
    ]).flat();
}

/** @type {Record<string, (path: string, rings: number) => void>} */
const writers = {
    stl(path, rings) {
        const header = Buffer.alloc(84);
        header.writeUInt32LE(2 * RING * rings, 80);
        writeFileSync(path, header);
        for (let ring = 0; ring < rings; ring++) {
            const records = Buffer.alloc(2 * RING * 50);
            trianglesOf(ring, rings).forEach((corners, i) =>
                corners
                    .flatMap((vertex) => positionOf(vertex, rings))
                    .forEach((value, k) => records.writeFloatLE(value, 50 * i + 12 + 4 * k)),
            );
            appendFileSync(path, records);
        }
    },
    ply(path, rings) {
        const header = [
            "ply\nformat binary_little_endian 1.0",
            `element vertex ${RING * rings}\nproperty float x\nproperty float y\nproperty float z`,
            `element face ${2 * RING * rings}\nproperty list uchar int vertex_indices`,
            "end_header\n",
        ];
        writeFileSync(path, header.join("\n"));
        const positions = new Float32Array(3 * RING * rings);
        for (let vertex = 0; vertex < RING * rings; vertex++)
            positions.set(positionOf(vertex, rings), 3 * vertex);
        appendFileSync(path, new Uint8Array(positions.buffer));
        for (let ring = 0; ring < rings; ring++) {
            const faces = Buffer.alloc(2 * RING * 13, 3);
            trianglesOf(ring, rings).forEach((corners, i) =>
                corners.forEach((vertex, k) => faces.writeInt32LE(vertex, 13 * i + 1 + 4 * k)),
            );
            appendFileSync(path, faces);
        }
    },
};

/**
 * The median seconds, and that run's peak memory.
 * @param {string[]} command
 */
function measure(command) {
    const runs = Array.from({ length: Number(options.runs) }, () => {
        const run = spawnSync("time", ["--format=%e %M", ...command], { encoding: "utf8" });
        if (run.status !== 0) throw new Error(`${command[0]}: ${run.error ?? run.stderr}`);
        return run.stderr.trim().split(/\s/).slice(-2).map(Number);
    }).sort((a, b) => a[0] - b[0]);
    const [seconds, kilobytes] = runs[runs.length >> 1];
    return `${seconds.toFixed(2)} s, ${Math.round(kilobytes / 1024)} MB`;
}

mkdirSync(options.out, { recursive: true });
const rows = [["File", "`penumbra info`", "`f3d --no-render`"]];
for (const [format, write] of Object.entries(writers))
    for (const rings of [500, 5000]) {
        const path = join(options.out, `torus.${format}`);
        write(path, rings);
        rows.push([
            `${format.toUpperCase()}, ${(2 * RING * rings).toLocaleString("en")} triangles`,
            measure([options.penumbra, "info", path]),
            measure(["f3d", "--no-render", path]),
        ]);
        rmSync(path);
    }
console.log(markdown(rows));
