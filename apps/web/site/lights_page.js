import { start } from "./app.js";
import { Gestures } from "./gestures.js";
import { setUpLab } from "./lab.js";

await start("lights", (app) => {
    const falloff = { min: 0, parts: ["Constant", "Linear", "Quadratic"] };
    const changes = {
        mode: { label: "Lights that are on" },
        theta: { label: "Angle around" },
        phi: { label: "Angle above the floor" },
        radius: { label: "Distance" },
        "point-falloff": falloff,
        "spot-falloff": falloff,
        "spot-inner": { label: "Spot inner angle" },
        "spot-outer": { label: "Spot outer angle" },
        "list-room": { label: "Room in the light list" },
        "floor-uv-scale": { parts: ["U", "V"] },
    };
    setUpLab(app, { openGroups: 2, changes });
    new Gestures(app, { canPan: false });
    app.core.must("lab_run");
});
