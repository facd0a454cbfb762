// The web pages' rules. Names are left to tsc, which knows Node's and WebGPU's globals.
import web from "../apps/web/eslint.config.js";

export default [...web, { rules: { "no-undef": "off" } }];
