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
    const labels = {
        texture: "Albedo texture",
        azimuth: "Light azimuth",
        elevation: "Light elevation",
    };
    setUpLab(app, { openGroups: 3, labels });
    find("run").onclick = () => app.act(() => run(app));
    find("redraw").onclick = () => app.act(() => app.core.call("lab_redraw"));
    // Whoever follows a link with settings has asked for that picture.
    if (location.search) run(app);
});
