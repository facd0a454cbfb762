// Calls into the C. exports.h describes each function.

/**
 * @typedef {object} State
 * @property {Record<string, string>} values each parameter, as text
 * @property {Record<string, string>} [readouts] a lab's values, as it shows them
 * @property {string} [caption] a lab's read-out
 * @property {boolean} [playing] this and the rest are a viewer's
 * @property {number} [duration]
 * @property {number} [samples]
 * @property {boolean} [canUndo]
 * @property {boolean} [canRedo]
 * @property {boolean} [unsaved]
 */

const LONGEST_PAUSE_MS = 50;
const FILE_USES = { model: 1, texture: 2, environment: 4 }; // PEN_FILES_*

/** A call that the C turned down with a reason, as opposed to a crash. */
export class Refusal extends Error {}

/** @param {(string | number)[]} values */
const typesOf = (values) => values.map((value) => typeof value);

export class Core {
    /** Puts a message of the C's, which is written for a command line, into the page's terms.
     * @type {(message: string) => string} */
    reword = (message) => message;

    /** @param {import("./penumbra.js").Wasm} wasm */
    constructor(wasm) {
        this.wasm = wasm;
    }

    /**
     * @param {string} name without "web_"
     * @param {...(string | number)} values
     */
    call(name, ...values) {
        return this.wasm.ccall(`web_${name}`, "number", typesOf(values), values);
    }

    /**
     * For a function that gives a bool: throws if it is false.
     * @param {string} name
     * @param {...(string | number)} values
     */
    must(name, ...values) {
        if (!this.call(name, ...values)) throw this.refusal();
    }

    /**
     * As must(). A load cannot wait for the browser's decoders, so it is repeated until it has had
     * them all. Gives the warnings of the last try.
     * @param {string} name
     * @param {...string} values
     */
    async withDecoders(name, ...values) {
        const { decoders, warn } = this.wasm;
        try {
            for (;;) {
                /** @type {string[]} */
                const warnings = [];
                this.wasm.warn = (text) => warnings.push(this.reword(text));
                if (this.call(name, ...values)) return warnings;
                if (!decoders.busy) throw this.refusal();
                await decoders.finish();
            }
        } finally {
            this.wasm.warn = warn;
            decoders.forgetImages();
        }
    }

    /**
     * For a function that gives a web_status: whether it is done. Throws if it failed.
     * @param {string} name
     * @param {...number} values
     */
    done(name, ...values) {
        const status = this.call(name, ...values);
        if (status < 0) throw this.refusal();
        return status > 0;
    }

    /**
     * Polls, less often the longer it takes.
     * @param {string} name
     */
    async until(name) {
        const start = performance.now();
        while (!this.done(name)) {
            const pause = Math.min((performance.now() - start) / 16, LONGEST_PAUSE_MS);
            await new Promise((resolve) => setTimeout(resolve, pause));
        }
    }

    /**
     * @param {string} name
     * @param {...number} values
     */
    text(name, ...values) {
        return this.wasm.ccall(`web_${name}`, "string", typesOf(values), values);
    }

    /**
     * Those of the formats that the library reads for this use, such as ".glb".
     * @param {keyof typeof FILE_USES} use
     */
    extensions(use) {
        const found = [];
        for (let one; (one = this.text("file_extension", FILE_USES[use], found.length));)
            found.push(one);
        return found;
    }

    /** @param {string} name */
    json(name) {
        return JSON.parse(this.text(name));
    }

    /** Why the last call failed. */
    refusal() {
        return new Refusal(this.reword(this.text("error")));
    }

    /** @returns {State} */
    state() {
        return this.json("state");
    }
}
