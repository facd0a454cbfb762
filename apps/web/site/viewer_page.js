import { start } from "./app.js";
import { menu, section } from "./controls.js";
import { find, make } from "./dom.js";
import { setUpEditing } from "./editing.js";
import { fromDrop, fromList } from "./files.js";
import { LightPanel } from "./light_panel.js";
import { setUpLuxReadout } from "./lux_readout.js";
import { Markers } from "./markers.js";
import { Opener } from "./opener.js";
import { pictureSection, setUpViewing } from "./viewing.js";

/** @typedef {import("./controls.js").Controls} Controls */
/** @typedef {import("./viewing.js").Contents} Contents */
/** @typedef {[value: string, label: string][]} Menu */

/** @type {Menu} */
const BACKGROUNDS = [
    ["0.1,0.11,0.13", "Dark"],
    ["0.9,0.9,0.9", "Light"],
    ["env", "Environment"],
];

/** @param {string} path */
const fileName = (path) => path.slice(path.lastIndexOf("/") + 1);

/**
 * @param {string} none the label of the empty value
 * @param {string} noun
 * @param {string[]} names
 * @returns {Menu}
 */
function numbered(none, noun, names) {
    /** @type {Menu} */
    const entries = names.map((name, index) => [String(index), name || `${noun} ${index}`]);
    return [["", none], ...entries];
}

/**
 * @param {string} name
 * @param {Menu} entries
 * @param {string} value
 * @param {(value: string) => void} choose
 */
function chooser(name, entries, value, choose) {
    const control = menu({ name, type: "text", menu: entries }, choose);
    control.show(value);
    return control.element;
}

/**
 * The controls that depend on what the file holds.
 * @param {Controls} controls
 * @param {Opener} opener
 * @param {Contents} contents
 */
function* modelControls(controls, opener, { scenes, cameras, variants, animations }) {
    const { values } = controls.app.core.state();
    if (opener.models.length > 1) {
        /** @type {Menu} */
        const models = opener.models.map((path) => [path, path]);
        yield chooser("model", models, opener.model, (path) => opener.switchTo(path, ""));
    }
    if (scenes > 1) {
        const entries = numbered("Default", "Scene", Array(scenes).fill(""));
        yield chooser("scene", entries, values.scene, (one) => opener.switchTo(opener.model, one));
    }
    if (cameras.length)
        yield controls.make("camera", { menu: numbered("Free", "Camera", cameras) });
    if (variants.length)
        yield controls.make("variant", { menu: numbered("Default", "Variant", variants) });
    if (animations.length) {
        yield controls.make("animation", { menu: numbered("Default", "Animation", animations) });
        yield controls.make("time", { format: (seconds) => `${seconds.toFixed(2)} s` });
    }
}

/** @param {Contents} contents */
function listContents({ triangles, instances, materials, textures, lights, parts }) {
    const counts = {
        Triangles: triangles,
        Materials: materials,
        Textures: textures,
        Lights: lights,
        Parts: instances,
    };
    find("counts").replaceChildren(
        ...Object.entries(counts).flatMap(([name, count]) => [
            make("dt", {}, name),
            make("dd", {}, count.toLocaleString("en")),
        ]),
    );
    const names = parts.map((name) => name || "(no name)");
    if (instances > parts.length) names.push(`and ${instances - parts.length} more`);
    find("parts").replaceChildren(...names.map((name) => make("li", {}, name)));
}

/**
 * @param {Controls} controls
 * @param {Opener} opener
 */
function showModel(controls, opener) {
    /** @type {Contents} */
    const contents = controls.app.core.json("viewer_contents");
    const focused = document.activeElement?.id;
    find("title").textContent = fileName(opener.model);
    find("model-controls").replaceChildren(...modelControls(controls, opener, contents));
    listContents(contents);
    find("welcome").hidden = true;
    find("model-tools").hidden = find("contents").hidden = find("lights").hidden = false;
    find("playback").hidden = !contents.animations.length;
    if (focused) document.getElementById(focused)?.focus();
}

/**
 * @param {Controls} controls
 * @param {Iterable<string>} files
 */
function environmentControl(controls, files) {
    /** @type {Menu} */
    const brought = Array.from(files, (path) => [path, fileName(path)]);
    return controls.make("env", {
        label: "Environment",
        help: "Light from all around. Open a Radiance .hdr file to add your own",
        menu: [["studio", "Studio"], ["daylight", "Daylight"], ["none", "None"], ...brought],
    });
}

/** @param {Controls} controls */
function sunControl(controls) {
    const element = controls.make("sun", { parts: ["Azimuth", "Elevation"] });
    controls.app.watchers.push(({ values }) => (element.hidden = values.env !== "daylight"));
    return element;
}

/**
 * @param {Controls} controls
 * @param {HTMLElement} environment
 */
function lightSection(controls, environment) {
    return section(
        "Light from all around",
        true,
        environment,
        controls.make("env-intensity", { label: "Strength", max: 4, resting: 1 }),
        controls.make("env-rotation", {
            label: "Rotation",
            min: -180,
            max: 180,
            format: (degrees) => `${degrees.toFixed()}°`,
        }),
        sunControl(controls),
        controls.make("shadows"),
        controls.make("bounces", { max: 8 }),
        controls.make("ground", { label: "Shadows on the ground" }),
    );
}

/** @param {Opener} opener */
function acceptFiles(opener) {
    for (const id of ["files", "folder"]) {
        const input = /** @type {HTMLInputElement} */ (find(id));
        find(`open-${id}`).onclick = () => input.click();
        input.onchange = () => {
            if (input.files?.length) opener.open(fromList(input.files));
            input.value = "";
        };
    }
    find("welcome-open").onclick = () => find("files").click();

    /** @param {boolean} on */
    const highlight = (on) => find("stage").classList.toggle("drop-target", on);
    addEventListener("dragover", (event) => {
        event.preventDefault();
        highlight(true);
    });
    addEventListener("dragleave", () => highlight(false));
    addEventListener("drop", (event) => {
        event.preventDefault();
        highlight(false);
        if (event.dataTransfer?.files.length) opener.open(fromDrop(event.dataTransfer));
    });
}

await start("viewer", (app) => {
    const controls = setUpViewing(app, new Markers(app));
    const environment = make("div", {}, environmentControl(controls, []));
    const opener = new Opener(app, () => {
        environment.replaceChildren(environmentControl(controls, opener.environments));
        if (opener.model) showModel(controls, opener);
    });
    /** @type {Menu} */
    const metering = [
        ["auto", "Automatic"],
        ["0", "None"],
    ];
    find("controls").append(
        pictureSection(
            controls,
            controls.make("exposure", { label: "Metering", menu: metering }),
            controls.make("white-balance", { max: 12_000, resting: 6500, format: (k) => `${k} K` }),
            controls.make("background", { menu: BACKGROUNDS }),
        ),
        lightSection(controls, environment),
    );
    app.core.must("set", "background", BACKGROUNDS[0][0]);
    acceptFiles(opener);
    setUpEditing(app, opener);
    setUpLuxReadout(app);
    new LightPanel(app);
});
