// The lights' markers and handles, on a canvas that lies over the picture.
import { find } from "./dom.js";

const RADII = { light: 6, target: 6, handle: 4 };
const MOUSE_REACH = 12;
const FINGER_REACH = 22;

/**
 * What web_markers() gives. A line is its two ends, its colour and its opacity.
 * @typedef {{kind: keyof typeof RADII, selected: number, off: number, at: number[],
 *     color: number[]}} Marker
 * @typedef {{markers: Marker[], lines: number[][]}} Shapes
 */

/** @param {number[]} color with or without an opacity */
const css = ([r, g, b, opacity = 1]) => `color(srgb ${r} ${g} ${b} / ${opacity})`;

export class Markers {
    #canvas = /** @type {HTMLCanvasElement} */ (find("markers"));
    #pen = /** @type {CanvasRenderingContext2D} */ (this.#canvas.getContext("2d"));
    #switch = /** @type {HTMLInputElement} */ (find("show-markers"));

    /** @param {import("./app.js").App} app */
    constructor(app) {
        this.app = app;
        this.#switch.onchange = () => this.#draw();
        app.watchers.push(() => this.#draw());
    }

    /**
     * Whether the pointer has taken hold of a marker.
     * @param {PointerEvent} event
     */
    grab({ offsetX, offsetY, pointerType }) {
        const reach = pointerType === "touch" ? FINGER_REACH : MOUSE_REACH;
        return this.#switch.checked && !!this.app.core.call("marker_grab", offsetX, offsetY, reach);
    }

    #draw() {
        /** @type {Shapes} */
        const { markers, lines } = this.app.core.json("markers");
        const canvas = this.#canvas;
        canvas.hidden = !this.#switch.checked || !(markers.length + lines.length);
        if (canvas.hidden) return;
        const { width, height } = this.app.canvas.getBoundingClientRect();
        Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
        canvas.width = width * devicePixelRatio;
        canvas.height = height * devicePixelRatio;
        this.#pen.scale(devicePixelRatio, devicePixelRatio);
        // A dark edge shows a line against a bright picture.
        for (const line of lines) this.#line(line, 3, [0, 0, 0, 0.4 * line[7]]);
        for (const line of lines) this.#line(line, 1, line.slice(4));
        for (const { kind, selected, off, at, color } of markers) {
            const radius = RADII[kind];
            this.#circle(at, radius + (selected ? 5 : 2), 0, [0, 0, 0, 0.65]);
            this.#circle(at, radius, off || kind === "target" ? 1 : 0, color);
            if (kind === "target") this.#circle(at, 2, 0, color);
            if (selected) this.#circle(at, radius + 3, 1.5, [1, 1, 1]);
        }
    }

    /**
     * @param {number[]} ends
     * @param {number} lineWidth
     * @param {number[]} color
     */
    #line([x0, y0, x1, y1], lineWidth, color) {
        const pen = Object.assign(this.#pen, { lineWidth, strokeStyle: css(color) });
        pen.beginPath();
        pen.moveTo(x0, y0);
        pen.lineTo(x1, y1);
        pen.stroke();
    }

    /**
     * @param {number[]} centre
     * @param {number} radius
     * @param {number} lineWidth 0 fills it
     * @param {number[]} color
     */
    #circle([x, y], radius, lineWidth, color) {
        const pen = this.#pen;
        Object.assign(pen, { lineWidth, strokeStyle: css(color), fillStyle: css(color) });
        pen.beginPath();
        pen.arc(x, y, radius, 0, 2 * Math.PI);
        if (lineWidth) pen.stroke();
        else pen.fill();
    }
}
