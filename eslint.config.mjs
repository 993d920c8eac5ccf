import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["dist/", "target/"] },
  js.configs.recommended,
  // Tests hold functions that run in the page.
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
