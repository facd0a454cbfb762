// What the two labs' pages share: controls from the table, experiments, and state in the address.
import { Controls, section } from "./controls.js";
import { find, make, setText } from "./dom.js";

// Browsers limit how often a page may rewrite its address.
const ADDRESS_DELAY_MS = 300;

/** @typedef {import("./app.js").App} App */

/**
 * The query holds the values that differ from the defaults, under the names that --set takes.
 * @param {App} app
 */
function keepStateInAddress(app) {
    const defaults = app.core.state().values;
    for (const [name, text] of new URLSearchParams(location.search)) {
        try {
            app.core.must("set", name, text);
        } catch (error) {
            app.report(error);
        }
    }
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
    const note = make("p", { id: "observation", role: "status" });
    const buttons = all.map(({ title, observation }, index) => {
        const button = make("button", {}, title);
        button.onclick = () => {
            note.textContent = observation;
            button.after(note);
            app.act(() => app.core.must("lab_experiment", index));
        };
        return button;
    });
    find("reset").addEventListener("click", () => note.remove());
    return section("Experiments", false, make("div", { className: "experiments" }, ...buttons));
}

/**
 * @param {App} app
 * @param {{openGroups: number, labels: Record<string, string>}} layout
 */
export function setUpLab(app, { openGroups, labels }) {
    const controls = new Controls(app);
    const groups = Map.groupBy(controls.rows, (row) => row.group ?? "");
    const sections = [...groups].map(([title, rows], index) => {
        const fields = rows.map(({ name }) => controls.make(name, { label: labels[name] }));
        return section(title, index < openGroups, ...fields);
    });
    sections.splice(openGroups, 0, experiments(app));
    find("controls").append(...sections);
    find("reset").onclick = () => app.act(() => app.core.call("reset"));
    app.watchers.push(({ caption }) => setText(find("caption"), caption ?? ""));
    keepStateInAddress(app);
}
