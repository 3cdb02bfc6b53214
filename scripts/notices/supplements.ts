// What the packages' own licence files leave out.

export interface Supplement {
  work: string;
  /** Its terms are in the file of this name, here. */
  licence: "MIT" | "Apache-2.0" | "BSD-3-Clause";
  copyright: string;
}

/** Packages that declare a licence and ship no text. The holder is the author in their manifest. */
export const MISSING_TEXTS: Supplement[] = [
  { work: "@microsoft/fast-element", licence: "MIT", copyright: "Microsoft Corporation" },
  { work: "@microsoft/fast-foundation", licence: "MIT", copyright: "Microsoft Corporation" },
  { work: "@microsoft/fast-web-utilities", licence: "MIT", copyright: "Microsoft Corporation" },
  { work: "standardwebhooks", licence: "MIT", copyright: "Standard Webhooks" },
];

/** By package: other people's work that was compiled into it. */
export const EMBEDDED_WORKS: Record<string, Supplement[]> = {
  "@modelcontextprotocol/client": [
    { work: "ajv", licence: "MIT", copyright: "2015-2021 Evgeny Poberezkin" },
    { work: "ajv-formats", licence: "MIT", copyright: "2020 Evgeny Poberezkin" },
    { work: "content-type", licence: "MIT", copyright: "2015 Douglas Christopher Wilson" },
    { work: "fast-deep-equal", licence: "MIT", copyright: "2017 Evgeny Poberezkin" },
    {
      work: "fast-uri",
      licence: "BSD-3-Clause",
      copyright: "2011-2021 Gary Court, 2021-present The Fastify team",
    },
    { work: "json-schema-traverse", licence: "MIT", copyright: "2017 Evgeny Poberezkin" },
  ],
  "@vscode/tree-sitter-wasm": [
    { work: "tree-sitter", licence: "MIT", copyright: "2018-2024 Max Brunsfeld" },
    { work: "tree-sitter-python", licence: "MIT", copyright: "2016 Max Brunsfeld" },
    { work: "tree-sitter-typescript", licence: "MIT", copyright: "2017 Max Brunsfeld" },
  ],
  unpdf: [{ work: "PDF.js", licence: "Apache-2.0", copyright: "Mozilla Foundation" }],
};

/** By package: licence files below its root. */
export const INNER_FILES: Record<string, string[]> = {
  "@anthropic-ai/sdk": ["src/internal/qs/LICENSE.md"],
};
