// Opens what the user brings. Whatever fails leaves the model that is shown as it was.
import { Refusal } from "./core.js";
import { find } from "./dom.js";
import { remove, store } from "./files.js";
import { addMessage, clearErrors, clearMessages, messageOf } from "./messages.js";

const SCENE_FILE = /\.json$/i;
const ENVIRONMENT = /\.(hdr|exr)$/i;
const BUFFER = /\.bin$/i;
const HIDDEN = /(^|\/)\./;
/** For files that are chosen on their own, each in a folder of its own. */
export const OWN_FILES = "/chosen-files";
const MOST_BYTES = 2 ** 31;
const OWN_FOLDERS = /(\.\.\/)*\/?chosen-files\/\w+-\d+\/|\/drop-\d+\b\/?/g;
const MISSING_FILE = /: (No such file|it is missing).*/;

/** @typedef {import("./files.js").Chosen} Chosen */

/**
 * Folders of models often hold other JSON too.
 * @param {Chosen} chosen
 */
async function isSceneFile({ path, file }) {
    return SCENE_FILE.test(path) && /"(models|input)"\s*:/.test(await file.text());
}

/**
 * What could be opened, in the order in which it is tried: a scene file comes before its models.
 * @param {Chosen[]} chosen
 * @param {string[]} extensions of models
 */
async function modelsAmong(chosen, extensions) {
    // The library tells a lone file's format by its content, and says best what is wrong with it.
    if (chosen.length === 1 && !ENVIRONMENT.test(chosen[0].path)) return [chosen[0].path];
    const scenes = [];
    const models = [];
    for (const one of chosen.filter(({ path }) => !HIDDEN.test(path))) {
        if (extensions.some((end) => one.path.toLowerCase().endsWith(end))) models.push(one.path);
        else if (await isSceneFile(one).catch(refuseUnreadable)) scenes.push(one.path);
    }
    return [...scenes.sort(), ...models.sort()];
}

/** @param {string} text */
export function withoutOwnFolders(text) {
    return text.replace(OWN_FOLDERS, "");
}

/**
 * The C sees files in folders of ours, and only those that were chosen.
 * @param {string} message
 */
function inUsersTerms(message) {
    const advice = "it was not chosen; choose both files, or their folder";
    return withoutOwnFolders(message).replace(MISSING_FILE, `: ${advice}`);
}

export class Opener {
    /** What came with the model that is shown, and could be shown instead.
     * @type {string[]} */
    models = [];
    model = "";
    /** Paths for the env option.
     * @type {Set<string>} */
    environments = new Set();
    /** Asked before the open model makes way for another. */
    mayReplace = () => true;
    #folder = "";
    #drops = 0;
    #queue = Promise.resolve();

    /**
     * @param {import("./app.js").App} app
     * @param {() => void} onOpened
     */
    constructor(app, onOpened) {
        this.app = app;
        this.fs = app.core.wasm.FS;
        this.onOpened = onOpened;
        app.core.reword = inUsersTerms;
    }

    /** @param {Chosen[] | Promise<Chosen[]>} files */
    open(files) {
        this.#enqueue(async () => {
            const chosen = await Promise.resolve(files).catch(refuseUnreadable);
            const models = await modelsAmong(chosen, this.app.core.extensions("model"));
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
            if (models.length && !this.mayReplace()) return;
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
        this.#enqueue(async () => {
            if (this.mayReplace()) await this.#load(model, scene);
        });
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
     * @param {string} model
     * @param {string} scene
     */
    async #load(model, scene) {
        // Loading holds the page still, so "Opening…" must be on the screen first.
        await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
        const warnings = await this.app.core.withDecoders("viewer_open", model, scene);
        this.model = model;
        clearMessages();
        for (const text of warnings) addMessage("warning", text);
    }

    /** @param {File} file */
    async #light(file) {
        const path = `env-${this.environments.size}/${file.name}`;
        await store(this.fs, OWN_FILES, { path, file }).catch(refuseUnreadable);
        this.app.core.must("set", "env", `${OWN_FILES}/${path}`);
        this.environments.add(`${OWN_FILES}/${path}`);
    }
}

/**
 * @param {unknown} error
 * @returns {never}
 */
function refuseUnreadable(error) {
    throw new Refusal(`The browser could not read a file: ${messageOf(error)}`);
}
