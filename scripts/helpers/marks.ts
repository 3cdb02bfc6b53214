// Marks a helper as generated, so that a project's linters and formatters pass over it, and signs it.
import ts from "typescript";
import { headerFor } from "../../src/handlers/helper/header";

const GENERATED =
  "@generated. `context-budget fix PATH --update-helper` replaces this file, unless it is edited.";

const SCRIPT_MARKS = [
  `// ${GENERATED}`,
  "/* eslint-disable */",
  "// biome-ignore-all lint: generated",
  "// biome-ignore-all format: generated",
  "// biome-ignore-all assist: generated",
  "// deno-lint-ignore-file",
  "// deno-fmt-ignore-file",
];

const PYTHON_MARKS = [
  `# ${GENERATED}`,
  "# ruff: noqa",
  "# flake8: noqa",
  "# pylint: skip-file",
  "# isort: skip_file",
  "# fmt: off",
];

function signed(sign: string, marks: string[], body: string): string {
  const text = `${marks.join("\n")}\n\n${body}`;
  return headerFor(sign, text) + text;
}

/** Prettier skips a whole file only if a setting says so, but always skips one statement. */
function hiddenFromPrettier(body: string): string {
  const { statements } = ts.createSourceFile("paging.ts", body, ts.ScriptTarget.Latest, true);
  return statements.reduceRight((text, statement) => {
    const start = statement.getStart(undefined, true);
    return `${text.slice(0, start)}// prettier-ignore\n${text.slice(start)}`;
  }, body);
}

export const markedTypeScript = (body: string): string =>
  signed("//", SCRIPT_MARKS, hiddenFromPrettier(body));

/** Its exports have types. The rest was checked as TypeScript, and has lost them. */
export const markedJavaScript = (body: string): string =>
  signed("//", [...SCRIPT_MARKS, "// @ts-nocheck"], hiddenFromPrettier(body));

export const markedPython = (body: string): string => signed("#", PYTHON_MARKS, body);
