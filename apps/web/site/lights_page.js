import { start } from "./app.js";
import { Gestures } from "./gestures.js";
import { setUpLab } from "./lab.js";

await start("lights", (app) => {
    const labels = {
        mode: "Lights that are on",
        theta: "Angle around",
        phi: "Angle above the floor",
        radius: "Distance",
        "spot-inner": "Spot inner angle",
        "spot-outer": "Spot outer angle",
        "list-room": "Room in the light list",
    };
    setUpLab(app, { openGroups: 2, labels });
    new Gestures(app, { canPan: false });
    app.core.must("lab_run");
});
