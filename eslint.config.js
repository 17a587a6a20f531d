import typescript from "typescript-eslint";

export default typescript.config(
  { ignores: ["build*/", ".cache/"] },
  {
    files: ["**/*.ts", "**/*.tsx"],
    extends: [typescript.configs.strict],
    rules: {
      // With noUncheckedIndexedAccess, every read of an array in a hot loop needs one.
      "@typescript-eslint/no-non-null-assertion": "off",
      eqeqeq: "error",
      "prefer-const": "error",
    },
  },
);
