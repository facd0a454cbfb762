// What a run of the field benchmark measures and saves.

/** @import { Check } from "./check.js" */

/**
 * @typedef {object} Job
 * @property {string} renderer "penumbra", or a peer of cases.js
 * @property {number} lights
 * @property {Record<string, number>} settings of the peer's grid
 * @property {number} width
 * @property {number} height
 * @property {number} frames
 * @property {number} seconds after which a peer's timing stops early
 */

/**
 * @typedef {object} Measurement
 * @property {number} frameMs the median time to move the lights, draw and wait
 * @property {number} cpuMs the part of it before the wait
 * @property {string} adapter
 * @property {Check} check
 * @property {object} [details] all that `penumbra bench` printed
 */

/** @typedef {Job & { measured?: Measurement, failure?: string }} Result */
/** @typedef {{ adapter: string, processor: string, size: string, results: Result[] }} Run */

/**
 * The measurement, if its picture holds all the light; a time counts only then.
 * @param {Result | undefined} result
 */
export function rightMeasurement(result) {
    const check = result?.measured?.check;
    return check && Math.abs(check.light - 1) <= 0.005 && check.darkPercent < 0.5
        ? result.measured
        : undefined;
}

/** @type {Record<string, string>} */
export const TITLES = {
    penumbra: "Penumbra",
    three: "three.js",
    babylon: "Babylon.js",
    playcanvas: "PlayCanvas",
    "three-forward": "three.js forward",
};

/**
 * The renderers and the light counts that a run has.
 * @param {Run} run
 */
export function axesOf({ results }) {
    return {
        renderers: Object.keys(TITLES).filter((name) =>
            results.some((result) => result.renderer === name),
        ),
        counts: [...new Set(results.map((result) => result.lights))].sort((a, b) => a - b),
    };
}

/** @param {number} value */
export const threeDigits = (value) => value.toLocaleString("en", { maximumSignificantDigits: 3 });
