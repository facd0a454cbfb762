// What every page has: starting up, the frame loop, and explaining why there is no picture.
import { Core, Refusal } from "./core.js";
import { download, find, make } from "./dom.js";
import { addMessage, clearErrors, hideNotice, messageOf, showNotice } from "./messages.js";

const SLOW_FRAME_MS = 1000;
const SLOW_DOWNLOAD_MS = 15_000;
const NO_WEBGPU_ADVICE =
    "Penumbra draws with WebGPU. Try a current version of Chrome, Edge, Safari or Firefox, " +
    "with graphics acceleration switched on. On some systems WebGPU must be enabled in the " +
    "browser's settings.";

/**
 * @param {string} title
 * @param {...(string | Node)} paragraphs
 */
function giveUp(title, ...paragraphs) {
    showNotice(title, ...paragraphs);
    find("panel").toggleAttribute("disabled", true);
    document.getElementById("welcome")?.toggleAttribute("hidden", true);
    Object.assign(find("picture"), { ariaBusy: "false", inert: true });
}

function reloadButton() {
    const onclick = () => location.reload();
    return make("button", { className: "primary", onclick }, "Reload the page");
}

export class App {
    canvas = /** @type {HTMLCanvasElement} */ (find("picture"));
    /** Each runs after a change and after a frame.
     * @type {((state: import("./core.js").State) => void)[]} */
    watchers = [];
    /** Each runs after a change that the user made.
     * @type {(() => void)[]} */
    changeWatchers = [];
    stopped = false;
    #looping = false;
    #wantsStill = false;

    /** @param {Core} core */
    constructor(core) {
        this.core = core;
        this.device = core.wasm.WebGPU.mgrDevice.get(core.call("device"));
        this.device.lost.then((info) =>
            this.#stop(
                "The graphics device was lost",
                "The browser took the GPU away from this page. That can happen when a driver " +
                    "restarts, memory runs out or the computer wakes from sleep.",
                info.message,
            ),
        );
        new ResizeObserver(() => this.wake()).observe(this.canvas);
        this.#watchPixelRatio();
        find("screenshot").onclick = () => {
            this.#wantsStill = true;
            this.wake();
        };
    }

    /**
     * Does what a control asked for, and shows the reason if that is refused.
     * @param {() => void} change
     */
    act(change) {
        if (this.stopped) return;
        clearErrors();
        try {
            change();
        } catch (error) {
            this.report(error);
        }
        this.changed();
    }

    /** @param {unknown} error */
    report(error) {
        if (error instanceof Refusal) addMessage("error", error.message);
        else this.#stop("Penumbra has stopped", messageOf(error));
    }

    changed() {
        for (const watcher of this.changeWatchers) watcher();
        this.showState();
        this.wake();
    }

    /** Draws until the picture is right, and then idles. */
    wake() {
        if (this.#looping || this.stopped) return;
        this.#looping = true;
        this.canvas.ariaBusy = "true";
        this.#loop()
            .catch((error) => this.#explainFailedFrame(error))
            .finally(() => {
                this.#looping = false;
                this.canvas.ariaBusy = "false";
            });
    }

    async #loop() {
        let before;
        for (;;) {
            const now = await new Promise(requestAnimationFrame);
            if (this.stopped) return;
            const still = this.#wantsStill;
            this.#wantsStill = false;
            const seconds = still ? 0 : (now - (before ?? now)) / 1000;
            const { width, height } = this.canvas.getBoundingClientRect();
            const view = [width, height, devicePixelRatio, Number(still)];
            const begun = this.core.done("begin_frame", seconds, ...view);
            if (begun) await this.#finishFrame();
            if (this.stopped) return;
            if (begun && still) this.#saveCanvas();
            if (begun) hideNotice();
            this.showState();
            // The clock has not moved in the first round, so that cannot tell whether it runs.
            if (!begun && seconds > 0) return;
            before = still ? undefined : now;
        }
    }

    /** The first frame of a new kind of scene waits for its shaders, and says so. */
    async #finishFrame() {
        const timer = setTimeout(() => (find("slow").hidden = false), SLOW_FRAME_MS);
        try {
            await this.core.until("finish_frame");
        } finally {
            clearTimeout(timer);
            find("slow").hidden = true;
        }
    }

    /** @param {unknown} error */
    #explainFailedFrame(error) {
        if (this.stopped) return;
        if (error instanceof Refusal) showNotice("This cannot be drawn", error.message);
        else this.report(error);
    }

    showState() {
        if (this.stopped) return;
        const state = this.core.state();
        for (const watcher of this.watchers) watcher(state);
    }

    /**
     * @param {string} title
     * @param {...string} paragraphs
     */
    #stop(title, ...paragraphs) {
        this.stopped = true;
        giveUp(title, ...paragraphs, reloadButton());
    }

    // Moving to another display changes the ratio but not the canvas's size.
    #watchPixelRatio() {
        const changed = () => {
            this.#watchPixelRatio();
            this.wake();
        };
        const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
        query.addEventListener("change", changed, { once: true });
    }

    #saveCanvas() {
        this.canvas.toBlob((blob) => {
            if (blob) download(blob, "penumbra.png");
            else addMessage("error", "The browser could not save the picture.");
        });
    }
}

/** Gives nothing if the WebAssembly, or the script that starts it, does not arrive whole. */
async function fetchRenderer() {
    const explainDelay = () =>
        showNotice("Still downloading", "The renderer is slow to arrive.", reloadButton());
    const timer = setTimeout(explainDelay, SLOW_DOWNLOAD_MS);
    try {
        const { default: instantiate } = await import("./penumbra.js");
        return await instantiate();
    } catch (error) {
        console.warn(error);
    } finally {
        clearTimeout(timer);
    }
}

/** @param {string} subject */
async function connect(subject) {
    const wasm = await fetchRenderer();
    if (!wasm)
        return giveUp(
            "Penumbra could not be downloaded",
            "The renderer did not arrive whole. Check your connection, and try again.",
            reloadButton(),
        );
    showNotice("Starting…");
    const core = new Core(wasm);
    wasm.warn = (text) => addMessage("warning", core.reword(text));
    core.must("create", subject);
    try {
        await core.until("connect");
    } catch (error) {
        return giveUp("WebGPU found no usable graphics device", NO_WEBGPU_ADVICE, messageOf(error));
    }
    find("adapter").textContent = `WebGPU · ${core.text("adapter_name")}`;
    return new App(core);
}

/**
 * Starts the renderer and then the page, or explains why not.
 * @param {"lights" | "ggx" | "viewer"} subject
 * @param {(app: App) => void} setUp
 */
export async function start(subject, setUp) {
    if (!isSecureContext)
        return giveUp(
            "This page needs HTTPS or localhost",
            "Browsers offer WebGPU only to pages that come over HTTPS or from localhost, and this " +
                `one came from ${location.origin}. Serve it over HTTPS, or forward its port to ` +
                "this computer and open it as localhost.",
        );
    if (!navigator.gpu) return giveUp("This browser has no WebGPU", NO_WEBGPU_ADVICE);
    showNotice("Starting…");
    try {
        const app = await connect(subject);
        if (!app) return;
        // A page with no welcome of its own goes on saying "Starting…" until it has a picture.
        if (document.getElementById("welcome")) hideNotice();
        setUp(app);
        app.showState();
        find("panel").toggleAttribute("disabled", app.stopped);
        app.wake();
    } catch (error) {
        giveUp("Penumbra could not start", messageOf(error));
    }
}
