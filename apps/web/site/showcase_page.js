import { start } from "./app.js";
import { find } from "./dom.js";
import { pictureSection, setUpViewing } from "./viewing.js";

const LIGHT_COUNTS = Array.from({ length: 17 }, (_, power) => 2 ** power);
const FIRST_LIGHT_COUNT = 4096;

await start("viewer", (app) => {
    const controls = setUpViewing(app);
    find("controls").append(
        controls.make("showcase-lights", {
            label: "Lights",
            choices: [],
            stops: LIGHT_COUNTS,
            format: (count) => count.toLocaleString("en"),
        }),
        controls.make("shadows"),
        pictureSection(controls),
    );
    app.core.must("set", "showcase-lights", String(FIRST_LIGHT_COUNT));
    app.core.must("viewer_open", "", "");
});
