// A run as an SVG plot of frame time against light count, both logarithmic.

import { TITLES, axesOf, rightMeasurement, threeDigits } from "./results.js";

/** @import { Run } from "./results.js" */

const [WIDTH, HEIGHT] = [760, 440];
const [LEFT, RIGHT, TOP, BOTTOM] = [64, 720, 76, 388];
/** @type {Record<string, string>} */
const COLORS = {
    penumbra: "#d55e00",
    three: "#0072b2",
    babylon: "#009e73",
    playcanvas: "#cc79a7",
    "three-forward": "#56b4e9",
};

/** @type {(x: number, y: number, text: string, attributes?: string) => string} */
const label = (x, y, text, attributes = "") =>
    `<text x="${x}" y="${y}" ${attributes}>${text.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</text>`;

/** @type {(low: number, high: number, from: number, to: number) => (value: number) => number} */
const logarithmic = (low, high, from, to) => (value) =>
    Math.round(
        from + (to - from) * (high > low ? Math.log(value / low) / Math.log(high / low) : 0.5),
    );

/**
 * Round times that enclose the given ones.
 * @param {number[]} times
 */
function timeTicks(times) {
    const ticks = [-2, -1, 0, 1, 2, 3, 4, 5].flatMap((power) =>
        [1, 2, 5].map((digit) => digit * 10 ** power),
    );
    const first = ticks.findLastIndex((tick) => tick <= Math.min(...times));
    return ticks.slice(first, ticks.findIndex((tick) => tick > Math.max(...times)) + 1);
}

/** @param {Run} run */
export function plot(run) {
    const { renderers, counts } = axesOf(run);
    const points = run.results
        .flatMap((result) => {
            const measured = rightMeasurement(result);
            return measured
                ? [{ renderer: result.renderer, lights: result.lights, ms: measured.frameMs }]
                : [];
        })
        .sort((a, b) => a.lights - b.lights);
    const ticks = timeTicks(points.map((point) => point.ms));
    const x = logarithmic(counts[0], counts[counts.length - 1], LEFT + 24, RIGHT - 24);
    const y = logarithmic(ticks[0], ticks[ticks.length - 1], BOTTOM, TOP);
    const centred = 'text-anchor="middle"';

    const grid = ticks.flatMap((ms) => [
        `<path d="M${LEFT} ${y(ms)}H${RIGHT}" stroke="#e4e4e4"/>`,
        label(LEFT - 8, y(ms) + 4, threeDigits(ms), 'text-anchor="end"'),
    ]);
    const series = renderers.flatMap((name, index) => {
        const own = points.filter((point) => point.renderer === name);
        const line = own.map(({ lights, ms }) => `${x(lights)},${y(ms)}`).join(" ");
        const fill = `fill="${COLORS[name]}"`;
        return [
            `<polyline points="${line}" fill="none" stroke="${COLORS[name]}" stroke-width="2"/>`,
            ...own.map(
                ({ lights, ms }) => `<circle cx="${x(lights)}" cy="${y(ms)}" r="4" ${fill}/>`,
            ),
            ...(index
                ? []
                : own.map(({ lights, ms }) =>
                      label(x(lights), y(ms) - 10, threeDigits(ms), `${fill} ${centred}`),
                  )),
            label(LEFT + 120 * index, 56, `● ${TITLES[name]}`, fill),
        ];
    });
    return [
        `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${HEIGHT}" font-family="sans-serif" font-size="13" fill="#333">`,
        `<rect width="${WIDTH}" height="${HEIGHT}" fill="#fff"/>`,
        label(LEFT, 30, `Frame time in ms: ${run.adapter}, ${run.size}`, 'font-size="16"'),
        ...grid,
        ...counts.map((lights) =>
            label(x(lights), BOTTOM + 20, lights.toLocaleString("en"), centred),
        ),
        label((LEFT + RIGHT) / 2, BOTTOM + 40, "Moving lights", centred),
        ...series,
        "</svg>\n",
    ].join("\n");
}
