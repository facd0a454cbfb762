// What is run on each kind of adapter. A peer runs at the light counts that it has settings for:
// the fastest grid found that keeps every light. three.js and PlayCanvas cannot hold 65,536.

/**
 * @typedef {object} Suite
 * @property {string} size
 * @property {number} frames
 * @property {number[]} lights
 * @property {Record<string, Record<number, Record<string, number>>>} peers
 */

/** @type {Suite} Tuned on an H100. */
export const GPU_SUITE = {
    size: "1920x1080",
    frames: 60,
    lights: [256, 1024, 4096, 16384, 65536, 262144, 1048576],
    peers: {
        three: {
            256: { tile: 40, slices: 256, perCluster: 48 },
            1024: { tile: 40, slices: 192, perCluster: 64 },
            4096: { tile: 30, slices: 192, perCluster: 88 },
            16384: { tile: 30, slices: 128, perCluster: 192 },
        },
        babylon: {
            256: { tilesX: 120, tilesY: 68, slices: 512 },
            1024: { tilesX: 120, tilesY: 68, slices: 512 },
            4096: { tilesX: 240, tilesY: 135, slices: 1024 },
            16384: { tilesX: 240, tilesY: 135, slices: 1024 },
            65536: { tilesX: 120, tilesY: 68, slices: 1024 },
        },
        playcanvas: {
            256: { cells: 48, cellsY: 1, perCell: 72 },
            1024: { cells: 64, cellsY: 1, perCell: 80 },
            4096: { cells: 64, cellsY: 1, perCell: 96 },
            16384: { cells: 80, cellsY: 1, perCell: 128 },
        },
    },
};

/** @type {Suite} Tuned on lavapipe. */
export const SOFTWARE_SUITE = {
    size: "960x540",
    frames: 7,
    lights: [256, 1024, 4096, 16384, 65536],
    peers: {
        three: {
            256: { tile: 30, slices: 128, perCluster: 52 },
            1024: { tile: 30, slices: 128, perCluster: 72 },
            4096: { tile: 60, slices: 192, perCluster: 128 },
            16384: { tile: 60, slices: 192, perCluster: 256 },
        },
        babylon: {
            256: { tilesX: 120, tilesY: 68, slices: 512 },
            1024: { tilesX: 120, tilesY: 68, slices: 512 },
            4096: { tilesX: 120, tilesY: 68, slices: 512 },
            16384: { tilesX: 120, tilesY: 68, slices: 1024 },
            65536: { tilesX: 120, tilesY: 68, slices: 1024 },
        },
        playcanvas: {
            256: { cells: 48, cellsY: 1, perCell: 96 },
            1024: { cells: 96, cellsY: 1, perCell: 96 },
            4096: { cells: 160, cellsY: 1, perCell: 96 },
            16384: { cells: 192, cellsY: 1, perCell: 96 },
        },
    },
};
