import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import tseslint from "typescript-eslint";

/** What each folder of src/ may import. docs/architecture.md explains the direction. */
const LAYERS = {
  model: [],
  files: ["model"],
  importers: ["model"],
  tokens: ["model", "runtime"],
  load: ["model", "importers", "tokens", "config"],
  analysis: ["model"],
  simulate: ["model", "analysis", "runtime"],
  config: ["model", "analysis"],
  view: ["model", "analysis", "simulate"],
  handlers: ["model", "load", "analysis", "simulate"],
  runtime: [],
  live: ["model", "importers", "load", "analysis"],
  mcp: ["model", "files", "importers", "tokens", "analysis", "runtime"],
  requests: ["model", "importers", "load", "analysis", "simulate"],
  count: ["model", "files", "importers", "tokens", "load", "analysis", "requests"],
  export: ["model", "importers", "tokens", "load", "analysis", "simulate", "runtime", "requests", "count"],
  cli: [
    "model",
    "files",
    "load",
    "live",
    "count",
    "export",
    "handlers",
    "mcp",
    "analysis",
    "simulate",
    "config",
    "view",
    "runtime",
  ],
  extension: [
    "model",
    "files",
    "load",
    "live",
    "count",
    "export",
    "handlers",
    "mcp",
    "analysis",
    "simulate",
    "config",
    "view",
  ],
};
/** These also run in the webview. */
const BROWSER_SAFE = ["model", "analysis", "simulate", "runtime"];

const TOOLKIT = { regex: "^@vscode/webview-ui-toolkit", message: "Use webview/toolkit.tsx." };
const NODE = { regex: "^node:", message: "This code also runs in the webview." };
const VSCODE = { regex: "^vscode$", message: "Only src/extension may import vscode." };

const layersOtherThan = (allowed) => ({
  regex: `^(\\.\\./)+(src/)?(${Object.keys(LAYERS)
    .filter((layer) => !allowed.includes(layer))
    .join("|")})/`,
  message: "Imports follow the data: see docs/architecture.md.",
});
const restrict = (...patterns) => ({ "no-restricted-imports": ["error", { patterns }] });

export default defineConfig(
  { ignores: ["dist", ".vscode-test", "test/**/fixtures"] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ["{src,webview,scripts,examples}/**/*.{ts,tsx}"],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/no-confusing-void-expression": [
        "error",
        { ignoreArrowShorthand: true, ignoreVoidReturningFunctions: true },
      ],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/switch-exhaustiveness-check": [
        "error",
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  Object.entries(LAYERS).map(([layer, allowed]) => ({
    files: [`src/${layer}/**`],
    rules: restrict(
      layersOtherThan([layer, ...allowed]),
      ...(layer === "extension" ? [] : [VSCODE]),
      ...(BROWSER_SAFE.includes(layer) ? [NODE] : []),
    ),
  })),
  {
    files: ["webview/**/*.{ts,tsx}"],
    ignores: ["webview/toolkit.tsx"],
    rules: restrict(layersOtherThan([...BROWSER_SAFE, "view"]), NODE, VSCODE, TOOLKIT),
  },
);
