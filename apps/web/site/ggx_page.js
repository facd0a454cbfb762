import { start } from "./app.js";
import { find } from "./dom.js";
import { setUpLab } from "./lab.js";

/** @param {import("./app.js").App} app */
function run(app) {
    app.core.must("lab_run");
    find("welcome").hidden = true;
    find("run").classList.remove("primary");
    for (const id of ["redraw", "screenshot"]) find(id).toggleAttribute("disabled", false);
}

await start("ggx", (app) => {
    const changes = {
        texture: { label: "Albedo texture" },
        azimuth: { label: "Light azimuth" },
        elevation: { label: "Light elevation" },
    };
    const hasSettings = setUpLab(app, { openGroups: 3, changes });
    find("run").onclick = () => app.act(() => run(app));
    find("redraw").onclick = () => app.act(() => app.core.call("lab_redraw"));
    // Whoever follows a link with settings has asked for that picture.
    if (hasSettings) run(app);
});
