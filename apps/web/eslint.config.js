import js from "@eslint/js";
import globals from "globals";

export default [
    js.configs.recommended,
    {
        rules: {
            eqeqeq: "error",
            "no-shadow": "error",
            "no-var": "error",
            "prefer-const": "error",
            "no-restricted-properties": [
                "error",
                ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
                    property,
                    message: "Users' text must stay text: use make() or textContent.",
                })),
            ],
        },
    },
    { files: ["site/**", "tests/**"], languageOptions: { globals: globals.browser } },
    { files: ["tools/**", "tests/**"], languageOptions: { globals: globals.nodeBuiltin } },
];
