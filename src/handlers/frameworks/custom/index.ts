// Tools in the project's own style: an object or a class for each, or a call of its own wrapper.
import type { Framework, Handler } from "../../handler";
import type { SourceFile } from "../../syntax/tree";
import { type Declaration, declared } from "../declared/declaration";
import { toolClasses } from "./classes";
import { toolObjects } from "./objects";
import { wrapperCalls } from "./wrappers";

const NAMES_A_TOOL =
  /(define|create|make|build|register|add|new )\w*tool\w*\s*[(<]|tool\w*(\.\w+)?\(\s*([{"'`]|name=)|\bregister\w*\(\s*([\w.]*(server|mcp)\b|["'])|\(\s*(server|mcp),\s*["']|\bclass \w+[^{\n]{0,200}tool|\bclass \w*tool/i;
const HAS_NAME = /\b(name|toolName)["']?\s*[:=]|[{,]\s*name,/;
const HAS_CODE =
  /\b(handler|handle|execute|run|call|callback|invoke|func|fn|cb)["']?\s*(:|,|=[^=]|\([^)]*\)\s*[:{])/;
const HAS_DETAIL = /\bdescription["']?\s*[:=,]|\bcontent: \[|\bTool/;

const JOINS_A_DEFINITION = /\{\s*\.\.\.\w+,\s*(handler|execute|run)\b/;

const hint = {
  test: (text: string) =>
    NAMES_A_TOOL.test(text) ||
    JOINS_A_DEFINITION.test(text) ||
    (HAS_NAME.test(text) && HAS_CODE.test(text) && HAS_DETAIL.test(text)),
};

/** `libraries` are the frameworks that a wrapper may pass its tools to. */
export function custom(libraries: Framework[]): Framework {
  const spec = { id: "custom", hint, shape: "own" } as const;
  const objects = declared({ ...spec, javascript: toolObjects, python: toolObjects });
  const templatesIn = (file: SourceFile): Handler[] =>
    [...libraries, objects].flatMap((it) => (it.hint.test(file.text) && it.templates?.(file)) || []);

  function all(file: SourceFile): Declaration[] {
    const written = [...toolObjects(file), ...toolClasses(file)];
    const nodes = new Set(written.map(({ node }) => node));
    return [...written, ...wrapperCalls(file, templatesIn).filter(({ node }) => !nodes.has(node))];
  }
  return declared({ ...spec, javascript: all, python: all });
}
