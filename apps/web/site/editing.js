// Undo, redo and saving in the model viewer, and the questions that come before work is lost.
import { download, find, setText } from "./dom.js";
import { withoutOwnFolders } from "./opener.js";

const SAVED_NAME = "scene.json";

/**
 * The file is written beside the model, so that its paths start from there.
 * @param {import("./app.js").App} app
 * @param {string} model
 */
function saveScene({ core }, model) {
    const path = `${model.slice(0, model.lastIndexOf("/") + 1)}.unsaved.json`;
    core.must("viewer_save", path);
    const text = core.wasm.FS.readFile(path, { encoding: "utf8" });
    core.wasm.FS.unlink(path);
    download(new Blob([withoutOwnFolders(text)], { type: "application/json" }), SAVED_NAME);
    setText(
        find("saved"),
        `Keep ${SAVED_NAME} beside ${model}, with any other file that you chose.`,
    );
}

/**
 * @param {import("./app.js").App} app
 * @param {import("./opener.js").Opener} opener
 */
export function setUpEditing(app, opener) {
    const { core } = app;
    let unsaved = false;
    find("undo").onclick = () => app.act(() => core.must("viewer_undo"));
    find("redo").onclick = () => app.act(() => core.must("viewer_redo"));
    find("save-scene").onclick = () => app.act(() => saveScene(app, opener.model));
    app.watchers.push((state) => {
        find("undo").toggleAttribute("disabled", !state.canUndo);
        find("redo").toggleAttribute("disabled", !state.canRedo);
        unsaved = Boolean(state.unsaved);
        if (unsaved) setText(find("saved"), "");
    });

    // A drag of a slider is one step of the history, which ends with its change event.
    for (const type of ["change", "click", "keyup"])
        addEventListener(type, () => app.stopped || core.call("end_step"));
    addEventListener("keydown", (event) => {
        const { target, key, shiftKey } = event;
        const isTyping = target instanceof HTMLInputElement && target.type === "number";
        const chord = event.ctrlKey || event.metaKey ? key.toLowerCase() : "";
        const id = { z: shiftKey ? "redo" : "undo", y: "redo", s: "save-scene" }[chord];
        if (!id || !opener.model || (isTyping && id !== "save-scene")) return;
        event.preventDefault();
        find(id).click();
    });

    addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
    opener.mayReplace = () =>
        !unsaved || confirm("Your changes to the lights are not saved. Open this, and lose them?");
}
