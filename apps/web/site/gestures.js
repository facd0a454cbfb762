// Mouse, touch, pen and keyboard on the canvas become orbiting, zooming, panning and moving lights.

const WHEEL_UNIT_PIXELS = [1, 16, 100]; // by WheelEvent.deltaMode: a pixel, a line, a page
const KEY_ZOOM_PIXELS = 100;
const KEY_STEPS_IN_HEIGHT = 48;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Record<string, number>} */
const ZOOM_KEYS = { "+": -1, "=": -1, "-": 1, _: 1 };

/** @typedef {{id: number, x: number, y: number}} Pointer */

export class Gestures {
    /** The pointer that began the drag, with its bit in PointerEvent.buttons.
     * @type {Pointer & {button: number, pans: boolean, holds: boolean} | undefined} */
    #drag;
    /** A second finger, which makes the drag a pinch.
     * @type {Pointer | undefined} */
    #finger;

    /**
     * @param {import("./app.js").App} app
     * @param {{canPan: boolean, markers?: import("./markers.js").Markers}} abilities
     */
    constructor(app, { canPan, markers }) {
        this.markers = markers;
        this.app = app;
        this.canPan = canPan;
        const { canvas } = app;
        canvas.addEventListener("pointerdown", (event) => this.#press(event));
        canvas.addEventListener("pointermove", (event) => this.#move(event));
        canvas.addEventListener("pointerup", (event) => this.#release(event));
        canvas.addEventListener("pointercancel", (event) => this.#release(event));
        canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
        canvas.addEventListener("keydown", (event) => this.#key(event));
        if (canPan) canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    }

    get #height() {
        return this.app.canvas.getBoundingClientRect().height;
    }

    /**
     * @param {boolean} pans
     * @param {number} dx
     * @param {number} dy
     */
    #shift(pans, dx, dy) {
        this.app.core.call(pans ? "viewer_pan" : "orbit", dx, dy, this.#height);
        this.app.changed();
    }

    /** @param {number} pixels */
    #zoom(pixels) {
        this.app.core.call("zoom", pixels);
        this.app.changed();
    }

    /** @param {PointerEvent} event */
    #press(event) {
        const pointer = { id: event.pointerId, x: event.clientX, y: event.clientY };
        if (!this.#drag && (event.button === 0 || this.canPan)) {
            const pans = this.canPan && (event.button !== 0 || event.shiftKey);
            const holds = event.button === 0 && Boolean(this.markers?.grab(event));
            this.#drag = { ...pointer, button: event.buttons, pans, holds };
            if (holds) this.app.changed();
        } else if (this.#drag?.holds === false && !this.#finger && event.pointerType === "touch") {
            this.#finger = pointer;
        } else {
            return;
        }
        this.app.canvas.setPointerCapture(event.pointerId);
        this.app.canvas.classList.add("dragging");
    }

    /** @param {PointerEvent} event */
    #move(event) {
        const drag = this.#drag;
        const finger = this.#finger;
        const moved = [drag, finger].find((pointer) => pointer?.id === event.pointerId);
        if (!drag || !moved) return;
        // While another button is held, letting go of this one brings no pointerup.
        if (moved === drag && !(event.buttons & drag.button)) return this.#release(event);
        const spread = () => (finger ? Math.hypot(drag.x - finger.x, drag.y - finger.y) : 0);
        const [dx, dy, before] = [event.clientX - moved.x, event.clientY - moved.y, spread()];
        Object.assign(moved, { x: event.clientX, y: event.clientY });
        if (drag.holds) {
            const step = [dx, dy, this.#height, Number(event.shiftKey)];
            return this.app.act(() => this.app.core.must("marker_drag", ...step));
        }
        if (!finger) return this.#shift(drag.pans, dx, dy);
        if (before && spread()) this.#zoom(-1000 * Math.log(spread() / before));
        if (this.canPan) this.#shift(true, dx / 2, dy / 2);
    }

    /** @param {PointerEvent} event */
    #release(event) {
        if (event.pointerId === this.#finger?.id) this.#finger = undefined;
        if (event.pointerId !== this.#drag?.id) return;
        this.#drag = this.#finger = undefined;
        this.app.canvas.classList.remove("dragging");
    }

    /** @param {WheelEvent} event */
    #wheel(event) {
        event.preventDefault();
        this.#zoom(WHEEL_UNIT_PIXELS[event.deltaMode] * event.deltaY);
    }

    /** @param {KeyboardEvent} event */
    #key(event) {
        const arrow = ARROWS[event.key];
        const zoom = ZOOM_KEYS[event.key];
        if (event.ctrlKey || event.metaKey || event.altKey || !(arrow || zoom)) return;
        event.preventDefault();
        if (zoom) return this.#zoom(zoom * KEY_ZOOM_PIXELS);
        const step = this.#height / KEY_STEPS_IN_HEIGHT;
        this.#shift(this.canPan && event.shiftKey, arrow[0] * step, arrow[1] * step);
    }
}
