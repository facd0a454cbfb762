// In the illuminance view, the lux under the pointer.
import { find, setText } from "./dom.js";

/** @param {import("./app.js").App} app */
export function setUpLuxReadout(app) {
    const { canvas, core } = app;
    const tag = find("lux");
    let place = [-1, -1];
    const show = () => app.stopped || setText(tag, core.text("lux", ...place));
    /** @param {PointerEvent} event */
    const follow = ({ offsetX, offsetY }) => {
        place = [offsetX / canvas.clientWidth, offsetY / canvas.clientHeight];
        tag.style.left = `${canvas.offsetLeft + offsetX}px`;
        tag.style.top = `${canvas.offsetTop + offsetY}px`;
        show();
    };
    canvas.addEventListener("pointermove", follow);
    canvas.addEventListener("pointerdown", follow);
    canvas.addEventListener("pointerleave", ({ pointerType }) => {
        if (pointerType !== "touch") place = [-1, -1];
        show();
    });
    app.watchers.push(show);
}
