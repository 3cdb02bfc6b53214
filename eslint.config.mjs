import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import tseslint from "typescript-eslint";

/** What each folder of src/ may import. docs/architecture.md explains the direction. */
const CORE = {
  model: [],
  files: ["model"],
  playground: ["model", "files"],
  importers: ["model"],
  tokens: ["model", "runtime"],
  io: ["model", "importers"],
  reading: ["model", "importers", "tokens", "io", "analysis"],
  analysis: ["model"],
  simulate: ["model", "analysis", "runtime"],
  advice: ["model", "analysis", "simulate"],
  config: ["model", "analysis", "files"],
  view: ["model", "analysis", "simulate", "advice"],
  sources: ["model", "config"],
  handlers: ["model", "sources", "analysis", "simulate"],
  runtime: [],
  runs: ["model", "files", "importers", "tokens", "io", "reading", "sources", "analysis", "advice"],
  recorder: ["model", "importers", "io", "runs", "mcp"],
  mcp: ["model", "files", "importers", "tokens", "analysis", "runtime"],
  requests: ["model", "importers", "reading", "analysis", "simulate"],
  count: ["model", "files", "importers", "tokens", "reading", "analysis", "requests"],
  export: [
    "model",
    "importers",
    "tokens",
    "reading",
    "analysis",
    "simulate",
    "runtime",
    "requests",
    "count",
    "files",
    "view",
  ],
};
/** The two front ends get transcripts only through `reading`, and requests through `count` and `export`. */
const FOR_FRONT_ENDS = Object.keys(CORE).filter(
  (layer) => !["importers", "tokens", "requests"].includes(layer),
);
const LAYERS = { ...CORE, cli: FOR_FRONT_ENDS, extension: FOR_FRONT_ENDS };
/** These also run in the webview. */
const BROWSER_SAFE = ["model", "analysis", "simulate", "advice", "runtime"];

const TOOLKIT = { regex: "^@vscode/webview-ui-toolkit", message: "Use webview/toolkit.tsx." };
const WHAT_IF = { regex: "/what-if/", message: "What if builds on the chart, not the other way." };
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
    files: ["src/extension/**"],
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector: 'AssignmentExpression[left.property.name="command"] Property[key.name="arguments"]',
          message: "A code action loses its command's arguments. Use actionCommand.",
        },
      ],
    },
  },
  {
    files: ["webview/**/*.{ts,tsx}"],
    ignores: ["webview/toolkit.tsx"],
    rules: restrict(layersOtherThan([...BROWSER_SAFE, "view"]), NODE, VSCODE, TOOLKIT),
  },
  {
    files: ["webview/chart/**"],
    rules: restrict(layersOtherThan([...BROWSER_SAFE, "view"]), NODE, VSCODE, TOOLKIT, WHAT_IF),
  },
);
