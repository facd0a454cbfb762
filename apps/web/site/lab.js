// What the two labs' pages share: controls from the table, experiments, and state in the address.
import { Controls, labelFor, section } from "./controls.js";
import { Refusal } from "./core.js";
import { find, make, setText } from "./dom.js";
import { makeMessage, messageOf } from "./messages.js";

// Browsers limit how often a page may rewrite its address.
const ADDRESS_DELAY_MS = 300;

// An experiment leaves these alone, and holds whatever they become.
const VIEWPOINT = ["animate", "time", "theta", "phi", "radius"];

/** @typedef {import("./app.js").App} App */
/** @typedef {Record<string, Partial<import("./controls.js").Row>>} Changes by parameter */

/**
 * Other sites add their own names to a link, such as fbclid, so an unknown name is an error only
 * if it is a near miss. Gives whether the address has a setting.
 * @param {App} app
 */
function readAddress(app) {
    const { values } = app.core.state();
    const query = [...new URLSearchParams(location.search)];
    for (const [name, text] of query) {
        try {
            app.core.must("set", name, text);
        } catch (error) {
            if (Object.hasOwn(values, name) || /did you mean/.test(messageOf(error)))
                app.report(error);
        }
    }
    return query.some(([name]) => Object.hasOwn(values, name));
}

/**
 * The query holds the values that differ from the defaults, under the names that --set takes.
 * @param {App} app
 */
function keepStateInAddress(app) {
    const defaults = app.core.state().values;
    const write = () => {
        const { values } = app.core.state();
        const changed = Object.entries(values).filter(
            ([name, text]) =>
                text !== defaults[name] && (name !== "time" || values.animate !== "on"),
        );
        const address = new URL(location.href);
        address.search = new URLSearchParams(changed).toString().replaceAll("%2C", ",");
        history.replaceState(null, "", address);
    };
    let timer = 0;
    app.changeWatchers.push(() => {
        clearTimeout(timer);
        timer = window.setTimeout(write, ADDRESS_DELAY_MS);
    });
}

/** @param {App} app */
function experiments(app) {
    /** @type {{title: string, observation: string}[]} */
    const all = app.core.json("lab_experiments");
    const note = make("div", { id: "observation", role: "status" });
    const settings = () =>
        JSON.stringify(app.core.state().values, (name, value) =>
            VIEWPOINT.includes(name) ? undefined : value,
        );
    let described = "";
    /** Some experiments end in an error, which belongs beside their explanation.
     * @param {number} index */
    const run = (index) => {
        try {
            app.core.must("lab_experiment", index);
        } catch (error) {
            if (!(error instanceof Refusal)) throw error;
            note.append(makeMessage("p", "error", error.message));
        }
        described = settings();
    };
    const buttons = all.map(({ title, observation }, index) => {
        const button = make("button", {}, title);
        button.onclick = () => {
            note.replaceChildren(make("p", {}, observation));
            button.after(note);
            app.act(() => run(index));
            note.scrollIntoView({ block: "nearest" });
        };
        return button;
    });
    find("reset").addEventListener("click", () => note.remove());
    app.changeWatchers.push(() => {
        if (note.isConnected && settings() !== described) note.remove();
    });
    return section("Experiments", false, make("div", { className: "experiments" }, ...buttons));
}

/**
 * Gives whether the page's address has a setting.
 * @param {App} app
 * @param {{openGroups: number, changes: Changes}} layout
 */
export function setUpLab(app, { openGroups, changes }) {
    const controls = new Controls(app);
    // Messages name a control by its label. What was typed, or should be, stays.
    app.core.reword = (message) =>
        message.replace(/(?<!["\w-]|did you mean )[a-z]+(-[a-z]+)+/g, (name) =>
            controls.rows.some((row) => row.name === name)
                ? `“${changes[name]?.label ?? labelFor(name)}”`
                : name,
        );
    const groups = Map.groupBy(controls.rows, (row) => row.group ?? "");
    const sections = [...groups].map(([title, rows], index) => {
        const fields = rows.map(({ name }) => controls.make(name, changes[name]));
        return section(title, index < openGroups, ...fields);
    });
    sections.splice(openGroups, 0, experiments(app));
    find("controls").append(...sections);
    find("reset").onclick = () => app.act(() => app.core.call("reset"));
    app.watchers.push(({ caption }) => setText(find("caption"), caption ?? ""));
    keepStateInAddress(app);
    return readAddress(app);
}
