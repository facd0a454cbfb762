// The viewer's lights: adding one, choosing one, and the chosen one's values.
import { controlFor, labelFor, menu } from "./controls.js";
import { find, make } from "./dom.js";
import { store } from "./files.js";
import { withdrawWarnings } from "./messages.js";
import { OWN_FILES } from "./opener.js";

/**
 * What web_lights() gives. The last three are there if a light is chosen.
 * @typedef {{names: string[], chosen: number, unit?: number, units?: string[],
 *     values?: Record<string, string>}} Lights
 * @typedef {import("./controls.js").Row} Row
 * @typedef {import("./controls.js").Control} Control
 */

/** @type {Record<string, Partial<Row>>} */
const CHANGES = {
    color: { label: "Colour" },
    kelvin: { label: "Temperature", max: 12_000, resting: 6500, format: (k) => `${k} K` },
    luminance: { label: "Nits" },
    ies: { label: "IES profile" },
    size: { parts: ["Width", "Height"] },
    range: { resting: 10 },
    attenuation: { parts: ["Constant", "Linear", "Quadratic"] },
    inner: { label: "Inner angle", format: (degrees) => `${degrees.toFixed(1)}°` },
    outer: { label: "Outer angle", format: (degrees) => `${degrees.toFixed(1)}°` },
    shadows: { label: "Casts shadows" },
    visible: { label: "The camera sees it" },
    hidden: { label: "Switched off" },
};
const STRENGTHS = ["intensity", "lumens", "luminance", "multiplier"];

export class LightPanel {
    /** @type {Map<string, Control>} */
    #controls = new Map();
    #list = make("div");
    #form = make("div", { id: "light-form" });
    // Each is made anew only when these change, so that it keeps the focus.
    #listed = "";
    #laidOut = "";
    #files = 0;
    /** @type {Control | undefined} */
    #chooser;

    /** @param {import("./app.js").App} app */
    constructor(app) {
        this.app = app;
        /** @type {Row[]} */
        this.rows = app.core.json("light_schema");
        const types = this.rows.find(({ name }) => name === "type")?.choices ?? [];
        const additions = types.map((type, index) =>
            this.#button(`+ ${labelFor(type)}`, "add", index),
        );
        find("light-panel").append(
            make("div", { className: "additions" }, ...additions),
            this.#list,
            this.#form,
        );
        app.watchers.push(({ values }) => {
            /** @type {Lights} */
            const lights = app.core.json("lights");
            if (lights.names.length || values.env !== "none") withdrawWarnings("has no light");
            this.#show(lights);
        });
    }

    /**
     * @param {string} name without "web_light_"
     * @param {...(string | number)} values
     */
    #do(name, ...values) {
        this.app.act(() => this.app.core.must(`light_${name}`, ...values));
    }

    /**
     * @param {string} label
     * @param {string} name
     * @param {...number} values
     */
    #button(label, name, ...values) {
        return make("button", { onclick: () => this.#do(name, ...values) }, label);
    }

    /** @param {Lights} lights */
    #show({ names, chosen, unit, units = [], values = {} }) {
        const list = JSON.stringify(names);
        if (this.#listed !== list) this.#makeList(names);
        this.#listed = list;
        this.#chooser?.show(String(chosen));
        const layout = JSON.stringify([Object.keys(values), units]);
        if (this.#laidOut !== layout) this.#makeForm(Object.keys(values), units);
        this.#laidOut = layout;
        for (const [name, { show }] of this.#controls)
            show(name === "unit" ? units[unit ?? -1] : values[name]);
    }

    /** @param {string[]} names */
    #makeList(names) {
        /** @type {[string, string][]} */
        const entries = ["None", ...names].map((name, index) => [String(index - 1), name]);
        const row = { name: "chosen-light", label: "Chosen light", type: "text", menu: entries };
        this.#chooser = menu(row, (index) =>
            this.app.act(() => this.app.core.call("light_choose", Number(index))),
        );
        this.#list.replaceChildren(...(names.length ? [this.#chooser.element] : []));
    }

    /**
     * @param {string[]} names
     * @param {string[]} units
     */
    #makeForm(names, units) {
        const focused = document.activeElement?.id;
        this.#controls.clear();
        for (const row of this.rows.filter(({ name }) => names.includes(name))) {
            if (STRENGTHS.includes(row.name) && units.length) {
                const choice = {
                    name: "light-unit",
                    label: "Unit",
                    type: "choice",
                    choices: units,
                };
                const set = (/** @type {string} */ unit) =>
                    this.#do("set_unit", units.indexOf(unit));
                this.#controls.set("unit", controlFor(choice, set));
            }
            this.#controls.set(row.name, this.#makeControl(row));
        }
        const actions = [this.#button("Duplicate", "duplicate"), this.#button("Remove", "remove")];
        this.#form.replaceChildren(
            ...(names.length ? [make("div", { className: "actions" }, ...actions)] : []),
            ...Array.from(this.#controls.values(), ({ element }) => element),
        );
        if (focused) document.getElementById(focused)?.focus();
    }

    /** @param {Row} row */
    #makeControl(row) {
        const { name } = row;
        const changed = { label: labelFor(name), ...row, ...CHANGES[name], name: `light-${name}` };
        if (row.type === "path") return this.#fileControl(name, changed.label);
        return controlFor(changed, (text) => this.#do("set", name, text));
    }

    /**
     * @param {string} name
     * @param {string} label
     * @returns {Control}
     */
    #fileControl(name, label) {
        const accept = name === "ies" ? ".ies" : this.app.core.extensions("texture").join();
        const input = make("input", { type: "file", accept, hidden: true });
        input.id = `control-light-${name}`;
        input.onchange = async () => {
            const [file] = input.files ?? [];
            if (file) await this.#useFile(name, file);
            input.value = "";
        };
        const choose = make("button", { onclick: () => input.click() });
        const clear = make("button", { onclick: () => this.#do("set", name, "") }, "Clear");
        return {
            element: make(
                "div",
                { className: "field" },
                make("span", {}, label),
                choose,
                clear,
                input,
            ),
            show(path) {
                choose.textContent = path.split("/").at(-1) || "Choose…";
                choose.ariaLabel = `${label}: ${choose.textContent}`;
                clear.hidden = !path;
            },
        };
    }

    /**
     * @param {string} name
     * @param {File} file
     */
    async #useFile(name, file) {
        const { core } = this.app;
        const path = `light-${this.#files++}/${file.name}`;
        try {
            await store(core.wasm.FS, OWN_FILES, { path, file });
            core.call("end_step");
            await core.withDecoders("light_set", name, `${OWN_FILES}/${path}`);
        } catch (error) {
            this.app.report(error);
        }
        this.app.changed();
    }
}
