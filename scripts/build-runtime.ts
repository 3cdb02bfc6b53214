// Writes what finding and rewriting handlers reads from disk: the parser, and the helper in each language.
import { copyFile, mkdir, writeFile } from "node:fs/promises";
import { javaScriptHelpers, typeScriptHelper } from "./helpers/javascript";
import { markedJavaScript, markedPython, markedTypeScript } from "./helpers/marks";
import { pythonHelper } from "./helpers/python";
import { withStandardImports } from "./helpers/standard-imports";
import { declarationsOf, withJsDoc } from "./helpers/types";

const WASM_FOLDER = "node_modules/@vscode/tree-sitter-wasm/wasm";
const WASM_FILES = ["tree-sitter", "tree-sitter-typescript", "tree-sitter-tsx", "tree-sitter-python"];

/** Resolves to the files that it copied from packages. */
export async function buildRuntime(): Promise<string[]> {
  await mkdir("dist/wasm", { recursive: true });
  await mkdir("dist/runtime", { recursive: true });
  for (const name of WASM_FILES) await copyFile(`${WASM_FOLDER}/${name}.wasm`, `dist/wasm/${name}.wasm`);
  const helper = typeScriptHelper();
  const declarations = declarationsOf(helper);
  const { mjs, cjs } = await javaScriptHelpers(helper);
  const files = {
    "paging.ts": markedTypeScript(helper),
    "paging.mjs": markedJavaScript(withJsDoc(mjs, declarations)),
    "paging.cjs": markedJavaScript(withJsDoc(cjs, declarations)),
    "paging.py": markedPython(withStandardImports(pythonHelper())),
    "paging.d.mts": declarations,
    "paging.d.cts": declarations,
  };
  for (const [name, text] of Object.entries(files)) await writeFile(`dist/runtime/${name}`, text);
  return WASM_FILES.map((name) => `${WASM_FOLDER}/${name}.wasm`);
}
