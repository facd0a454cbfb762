// Opens what the user brings. Whatever fails leaves the model that is shown as it was.
import { Refusal } from "./core.js";
import { find } from "./dom.js";
import { remove, store } from "./files.js";
import { addMessage, clearErrors, clearMessages, messageOf } from "./messages.js";

const MODEL = /\.(glb|gltf|obj|stl|ply)$/i;
const SCENE_FILE = /\.json$/i;
const ENVIRONMENT = /\.(hdr|exr)$/i;
const BUFFER = /\.bin$/i;
const HIDDEN = /(^|\/)\./;
const ENVIRONMENT_FOLDER = "/environments";
const MOST_BYTES = 2 ** 31;
const OWN_FOLDERS = /(\.\.\/)*\/?(drop-\d+|environments\/\d+)\b\/?/g;
const MISSING_FILE = /(cannot read ".*?"): (No such file|it is missing).*?(?=;|$)/;

/** @typedef {import("./files.js").Chosen} Chosen */

/** @param {Chosen[]} chosen */
function modelsAmong(chosen) {
    const paths = chosen.map(({ path }) => path).filter((path) => !HIDDEN.test(path));
    paths.sort();
    const models = [MODEL, SCENE_FILE].flatMap((kind) => paths.filter((path) => kind.test(path)));
    // The library tells a lone file's format by its content, and says best what is wrong with it.
    const isLone = chosen.length === 1 && !ENVIRONMENT.test(chosen[0].path);
    return isLone ? [chosen[0].path] : models;
}

/**
 * The C sees files in folders of ours, and only those that were chosen.
 * @param {string} message
 */
function inUsersTerms(message) {
    return message
        .replace(OWN_FOLDERS, "")
        .replace(MISSING_FILE, "$1, which was not chosen: choose both files, or their folder");
}

export class Opener {
    /** What came with the model that is shown, and could be shown instead.
     * @type {string[]} */
    models = [];
    model = "";
    /** Paths for the env option.
     * @type {Set<string>} */
    environments = new Set();
    #folder = "";
    #drops = 0;
    #queue = Promise.resolve();
    /** Of the load that is under way.
     * @type {string[] | undefined} */
    #warnings;

    /**
     * @param {import("./app.js").App} app
     * @param {() => void} onOpened
     */
    constructor(app, onOpened) {
        this.app = app;
        this.fs = app.core.wasm.FS;
        this.onOpened = onOpened;
        app.core.reword = inUsersTerms;
        app.core.wasm.warn = (text) => {
            if (this.#warnings) this.#warnings.push(inUsersTerms(text));
            else addMessage("warning", inUsersTerms(text));
        };
    }

    /** @param {Chosen[] | Promise<Chosen[]>} files */
    open(files) {
        this.#enqueue(async () => {
            const chosen = await Promise.resolve(files).catch(refuseUnreadable);
            const models = modelsAmong(chosen);
            const environment = chosen.find(({ path }) => ENVIRONMENT.test(path));
            if (chosen.length && chosen.every(({ path }) => BUFFER.test(path)))
                throw new Refusal(
                    `${chosen[0].path} holds a model's data: choose both it and the .gltf file.`,
                );
            if (!models.length && !environment)
                throw new Refusal("None of these files is a GLB, glTF, OBJ, STL or PLY model.");
            if (chosen.reduce((sum, { file }) => sum + file.size, 0) > MOST_BYTES)
                throw new Refusal(
                    "These files are larger than 2 GiB together, which is the limit.",
                );
            if (models.length) await this.#openFolder(chosen, models);
            if (environment && !SCENE_FILE.test(models[0] ?? ""))
                await this.#light(environment.file);
        });
    }

    /**
     * @param {string} model one of this.models
     * @param {string} scene a glTF scene's index, or "" for the default
     */
    switchTo(model, scene) {
        this.#enqueue(() => this.#load(model, scene));
    }

    /** @param {() => Promise<void>} job */
    #enqueue(job) {
        this.#queue = this.#queue.then(async () => {
            if (this.app.stopped) return;
            clearErrors();
            find("caption").textContent = "Opening…";
            try {
                await job();
            } catch (error) {
                this.app.report(error);
            }
            find("caption").textContent = "";
            this.onOpened();
            this.app.changed();
        });
    }

    /**
     * The C works in the folder, so that its messages name files as the user knows them.
     * @param {Chosen[]} chosen
     * @param {string[]} models
     */
    async #openFolder(chosen, models) {
        const folder = `/drop-${++this.#drops}`;
        let unwanted = folder;
        this.fs.mkdirTree(folder);
        try {
            for (const one of chosen) await store(this.fs, folder, one).catch(refuseUnreadable);
            this.fs.chdir(folder);
            await this.#loadFirstThatOpens(models);
            [unwanted, this.#folder, this.models] = [this.#folder, folder, models];
        } finally {
            this.fs.chdir(this.#folder || "/");
            if (unwanted) remove(this.fs, unwanted);
        }
    }

    /** @param {string[]} models */
    async #loadFirstThatOpens(models) {
        const refusals = [];
        for (const model of models) {
            try {
                await this.#load(model, "");
                for (const { message } of refusals) addMessage("error", message);
                return;
            } catch (error) {
                if (!(error instanceof Refusal)) throw error;
                refusals.push(error);
            }
        }
        for (const { message } of refusals.slice(0, -1)) addMessage("error", message);
        throw refusals.at(-1);
    }

    /**
     * A load cannot wait for the browser's decoders, so it is repeated until it has had them all.
     * @param {string} model
     * @param {string} scene
     */
    async #load(model, scene) {
        const { core } = this.app;
        const { decoders } = core.wasm;
        try {
            // Loading holds the page still, so "Opening…" must be on the screen first.
            await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
            for (;;) {
                this.#warnings = [];
                if (core.call("viewer_open", model, scene)) break;
                if (!decoders.busy) throw core.refusal();
                await decoders.finish();
            }
            this.model = model;
            clearMessages();
            for (const text of this.#warnings) addMessage("warning", text);
        } finally {
            this.#warnings = undefined;
            decoders.forgetImages();
        }
    }

    /** @param {File} file */
    async #light(file) {
        const path = `${this.environments.size}/${file.name}`;
        await store(this.fs, ENVIRONMENT_FOLDER, { path, file }).catch(refuseUnreadable);
        this.app.core.must("set", "env", `${ENVIRONMENT_FOLDER}/${path}`);
        this.environments.add(`${ENVIRONMENT_FOLDER}/${path}`);
    }
}

/**
 * @param {unknown} error
 * @returns {never}
 */
function refuseUnreadable(error) {
    throw new Refusal(`The browser could not read a file: ${messageOf(error)}`);
}
