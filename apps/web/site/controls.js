// HTML controls for the rows of a C parameter table. Values travel as the text that flags use.
import { make, setText } from "./dom.js";

/**
 * A row of the table, and what a page may add to it.
 * @typedef {object} Row
 * @property {string} name
 * @property {string} type
 * @property {string} [group]
 * @property {string} [help]
 * @property {number} [count] of numbers in the value
 * @property {number} [min]
 * @property {number} [max]
 * @property {number} [step]
 * @property {string[]} [choices] on a number, the words that may stand in its place
 * @property {string} [label] in place of the one made from the name
 * @property {[value: string, label: string][]} [menu] asks for a menu of these values
 * @property {string[]} [parts] names each number of the value
 * @property {number[]} [stops] asks for a slider over these values
 * @property {number} [resting] where a slider stands while the value is a word
 * @property {(value: number) => string} [format] for a slider's read-out
 */

/** @typedef {(text: string) => void} Setter */
/** @typedef {{element: HTMLElement, show: (text: string, readout?: string) => void}} Control */

const MOST_BUTTONS = 4;
const MOST_ON_SLIDER = 1e9;
const SHOWN_DIGITS = 6;
/** @type {Record<string, string>} */
const SPELLINGS = { uv: "UV", id: "ID", agx: "AgX", aces: "ACES", gltf: "glTF" };

/** @param {string} name such as "floor-uv-scale" */
export function labelFor(name) {
    const text = name
        .split("-")
        .map((word) => SPELLINGS[word] ?? word)
        .join(" ");
    return Object.hasOwn(SPELLINGS, name) ? text : text[0].toUpperCase() + text.slice(1);
}

/**
 * @param {Row} row
 * @param {HTMLElement} input
 * @param {...HTMLElement} beside
 */
function field(row, input, ...beside) {
    const isGroup = input instanceof HTMLDivElement;
    input.id = `control-${row.name}`;
    const text = row.label ?? labelFor(row.name);
    const label = isGroup ? make("span", {}, text) : make("label", { htmlFor: input.id }, text);
    if (isGroup) Object.assign(input, { role: "group", ariaLabel: text });
    if (row.help) input.setAttribute("aria-description", row.help);
    return make("div", { className: "field", title: row.help ?? "" }, label, ...beside, input);
}

/** @type {(row: Row, set: Setter) => Control} */
function toggle(row, set) {
    const input = make("input", { type: "checkbox", role: "switch" });
    input.onchange = () => set(input.checked ? "on" : "off");
    return { element: field(row, input), show: (text) => (input.checked = text === "on") };
}

/** @type {(row: Row, set: Setter) => Control} */
function buttons(row, set) {
    const all = (row.choices ?? []).map((value) =>
        make("button", { value, onclick: () => set(value) }, labelFor(value)),
    );
    return {
        element: field(row, make("div", { className: "choices" }, ...all)),
        show(text) {
            for (const button of all) button.ariaPressed = String(button.value === text);
        },
    };
}

/** @type {(row: Row, set: Setter) => Control} */
export function menu(row, set) {
    const entries = row.menu ?? (row.choices ?? []).map((value) => [value, labelFor(value)]);
    const select = make("select");
    for (const [value, label] of entries) select.append(make("option", { value }, label));
    // A value that is none of the entries, as a scene file may bring, gets one of its own.
    const other = make("option", { hidden: true }, "Other");
    select.append(other);
    select.onchange = () => set(select.value);
    return {
        element: field(row, select),
        show(text) {
            if (select.value === text) return;
            other.value = text;
            select.value = text;
        },
    };
}

/**
 * A switch for the word, such as "auto", that may stand in place of the row's numbers. For a word
 * that means no value, it is the other way round, so that on never says "Off".
 * @param {Row} row
 * @param {Setter} set
 * @param {() => string} numbersText
 */
function wordSwitch(row, set, numbersText) {
    const word = row.choices?.[0];
    const input = make("input", { type: "checkbox", role: "switch" });
    const enables = word === "off" || word === "none";
    if (enables) input.ariaLabel = `Use ${(row.label ?? labelFor(row.name)).toLowerCase()}`;
    input.onchange = () => set(word && input.checked !== enables ? word : numbersText());
    const label =
        word && make("label", { className: "word" }, enables ? "" : labelFor(word), input);
    return {
        elements: label ? [label] : [],
        /** Gives whether the value is the word.
         * @param {string} text */
        show(text) {
            input.checked = (text === word) !== enables;
            return text === word;
        },
    };
}

/** @type {(row: Row, set: Setter) => Control} */
function slider(row, set) {
    const { stops } = row;
    const [min, max, step] = stops ? [0, stops.length - 1, 1] : [row.min, row.max, row.step];
    const input = make("input", { type: "range", min: `${min}`, max: `${max}`, step: `${step}` });
    const output = make("output", { ariaHidden: "true" });
    const numberText = () => (stops ? String(stops[input.valueAsNumber]) : input.value);
    const word = wordSwitch(row, set, numberText);
    input.oninput = () => set(numberText());
    return {
        element: field(row, input, output, ...word.elements),
        show(text, readout) {
            const value = Number(text);
            const isWord = word.show(text);
            const position = stops?.findLastIndex((stop) => stop <= value) ?? value;
            input.valueAsNumber = isWord ? (row.resting ?? 0) : position;
            setText(output, isWord ? "" : (row.format?.(value) ?? readout ?? text));
            input.ariaValueText = output.textContent || text;
        },
    };
}

/** @param {number} value */
const rounded = (value) => String(Number(value.toPrecision(SHOWN_DIGITS)));

/**
 * Up and Down go by the row's step, or with none or a smaller number, by its second digit.
 * @param {Row} row
 * @param {number} value
 * @param {number} sign
 */
function stepped({ step, min = -Infinity, max = Infinity }, value, sign) {
    const digit = value ? 10 ** (Math.floor(Math.log10(Math.abs(value))) - 1) : 0.1;
    const size = step && (!value || Math.abs(value) >= step) ? step : digit;
    return Math.min(Math.max(value + sign * size, min), max);
}

/** @type {(row: Row, set: Setter) => Control} */
function colorPicker(row, set) {
    const element = make("input", {
        type: "color",
        ariaLabel: `Pick the ${row.label ?? "colour"}`,
    });
    element.oninput = () => set(element.value);
    /** @param {string} linear */
    const encode = (linear) => {
        const x = Math.min(Number(linear), 1);
        const byte = 255 * (x <= 0.0031308 ? 12.92 * x : 1.055 * x ** (1 / 2.4) - 0.055);
        return Math.round(byte).toString(16).padStart(2, "0");
    };
    return {
        element,
        show: (text) => (element.value = `#${text.split(",").map(encode).join("")}`),
    };
}

/** @param {Row} row */
function partNames({ parts, type, count = 1 }) {
    return parts ?? (type === "color" ? ["Red", "Green", "Blue"] : [..."XYZW"].slice(0, count));
}

/** @type {(row: Row, set: Setter) => Control} */
function numbers(row, set) {
    const parts = partNames(row);
    // Exact, so that a change to one number does not round the others.
    let values = parts.map(() => String(row.resting ?? 0));
    const word = wordSwitch(row, set, () => values.join());
    const inputs = parts.map((_, i) => {
        const input = make("input", { type: "number", step: "any", value: values[i] });
        const commit = () => set(values.with(i, input.value).join());
        input.onchange = commit;
        input.onkeydown = (event) => {
            const sign = { ArrowUp: 1, ArrowDown: -1 }[event.key];
            if (!sign) return;
            event.preventDefault();
            input.value = rounded(stepped(row, input.valueAsNumber || 0, sign));
            commit();
        };
        return input;
    });
    const named = () => inputs.map((input, i) => make("label", {}, parts[i], input));
    const group = parts.length > 1 ? make("div", { className: "numbers" }, ...named()) : inputs[0];
    const swatch = row.type === "color" ? colorPicker(row, set) : undefined;
    return {
        element: field(row, group, ...word.elements, ...(swatch ? [swatch.element] : [])),
        show(text) {
            const isWord = word.show(text);
            const given = text.split(",");
            if (!isWord) values = parts.map((_, i) => given[i] ?? given[0]);
            swatch?.show(values.join());
            inputs.forEach((input, i) => {
                input.disabled = isWord;
                if (input !== document.activeElement) input.value = rounded(Number(values[i]));
            });
        },
    };
}

/** @param {Row} row */
function builderFor(row) {
    if (row.menu) return menu;
    if (row.type === "switch") return toggle;
    if (row.type === "choice") return (row.choices ?? []).length > MOST_BUTTONS ? menu : buttons;
    const isBounded =
        (row.count ?? 1) === 1 &&
        Number(row.min) < Number(row.max) &&
        Number(row.max) <= MOST_ON_SLIDER;
    return row.stops || isBounded ? slider : numbers;
}

/** @type {(row: Row, set: Setter) => Control} */
export function controlFor(row, set) {
    return builderFor(row)(row, set);
}

/**
 * @param {string} title
 * @param {boolean} open
 * @param {...Node} children
 */
export function section(title, open, ...children) {
    return make("details", { open }, make("summary", {}, title), ...children);
}

/** Makes controls, and keeps them showing the subject's values. */
export class Controls {
    /** @type {Map<string, Control>} */
    #made = new Map();

    /** @param {import("./app.js").App} app */
    constructor(app) {
        this.app = app;
        /** @type {Row[]} */
        this.rows = app.core.json("schema");
        app.watchers.push(({ values, readouts }) => {
            for (const [name, { show }] of this.#made) show(values[name], readouts?.[name]);
        });
    }

    /**
     * It takes the place of an earlier control of that name.
     * @param {string} name
     * @param {Partial<Row>} changes
     */
    make(name, changes = {}) {
        const { app } = this;
        const found = this.rows.find((row) => row.name === name);
        if (!found) throw new Error(`there is no parameter ${name}`);
        const row = { ...found, ...changes };
        const control = controlFor(row, (text) => app.act(() => app.core.must("set", name, text)));
        this.#made.set(name, control);
        return control.element;
    }
}
