import js from "@eslint/js";

export default [
  { ignores: ["bench/peers", "**/vendor", "**/dist"] },
  js.configs.recommended,
  // The type checker knows each file's globals, and reports undefined names itself.
  { rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": "error" } },
];
