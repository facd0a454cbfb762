// What the showcase's page and the model viewer share.
import { Controls, section } from "./controls.js";
import { Decoders } from "./decoders.js";
import { find, setText } from "./dom.js";
import { Gestures } from "./gestures.js";

/**
 * What web_viewer_contents() gives.
 * @typedef {Record<"triangles" | "instances" | "materials" | "textures" | "lights" | "scenes", number> &
 *     Record<"cameras" | "animations" | "variants" | "parts", string[]>} Contents
 */

/**
 * @param {import("./app.js").App} app
 * @param {import("./markers.js").Markers} [markers]
 */
export function setUpViewing(app, markers) {
    app.core.wasm.decoders = new Decoders(app.device);
    new Gestures(app, { canPan: true, markers });
    find("reset").onclick = () => app.act(() => app.core.call("reset"));
    find("play").onclick = () => app.act(() => app.core.call("viewer_toggle_playing"));
    app.watchers.push(({ playing, duration }) => {
        setText(find("play"), playing ? "Pause" : "Play");
        document.getElementById("control-time")?.setAttribute("max", String(duration));
    });
    return new Controls(app);
}

/**
 * @param {Controls} controls
 * @param {...Node} more
 */
export function pictureSection(controls, ...more) {
    /** @param {number} stops */
    const format = (stops) => `${stops > 0 ? "+" : ""}${stops.toFixed(1)} EV`;
    return section(
        "Picture",
        true,
        controls.make("view"),
        controls.make("tonemap", { label: "Tone map" }),
        controls.make("exposure-compensation", { label: "Exposure", min: -6, max: 6, format }),
        ...more,
    );
}
