// Paths are relative to `harness/`, where `npm run lint` runs ESLint.

import js from "@eslint/js";
import globals from "globals";

const MARKUP = "/^(innerHTML|outerHTML|insertAdjacentHTML|srcdoc)$/";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-syntax": [
        "error",
        {
          selector: `Identifier[name=${MARKUP}]`,
          message: "Build elements with dom.js, so that names stay text.",
        },
      ],
    },
  },
  { files: ["browser/**"], languageOptions: { globals: globals.node } },
];
