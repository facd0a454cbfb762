// A run as a Markdown table.

import { TITLES, axesOf, rightMeasurement, threeDigits } from "./results.js";

/** @import { Result, Run } from "./results.js" */

/** @param {string[][]} rows the headings first */
export function markdown([headings, ...rows]) {
    const rule = headings.map((_, column) => (column ? "---:" : "---"));
    return [headings, rule, ...rows].map((cells) => `| ${cells.join(" | ")} |\n`).join("");
}

/** @param {Result | undefined} result */
export function describeResult(result) {
    if (!result) return "not run";
    if (!result.measured) return "failed";
    const { frameMs, cpuMs, check } = result.measured;
    if (rightMeasurement(result)) return `${threeDigits(frameMs)} (${threeDigits(cpuMs)})`;
    return `wrong: ${(100 * check.light).toFixed(1)}% of the light, ${check.darkPercent}% too dark`;
}

/** @param {Run} run */
export function table(run) {
    const { renderers, counts } = axesOf(run);
    const rows = counts.map((lights) => {
        const results = renderers.map((name) =>
            run.results.find((one) => one.renderer === name && one.lights === lights),
        );
        const [ours, ...peers] = results.map(
            (result) => rightMeasurement(result)?.frameMs ?? Infinity,
        );
        const ratio = Math.min(...peers) / ours;
        const lead = ratio > 0 && ratio < Infinity ? `${ratio.toFixed(1)}x` : "";
        return [lights.toLocaleString("en"), ...results.map(describeResult), lead];
    });
    const headings = [
        "Lights",
        ...renderers.map((name) => TITLES[name]),
        "Against the fastest peer",
    ];
    const caption = `Median frame time in ms, with the CPU's part in brackets. ${run.adapter}, ${run.processor}, ${run.size}.`;
    return `${caption}\n\n${markdown([headings, ...rows])}`;
}
