// Writes what finding and rewriting handlers reads from disk: the parser, and the helper in each language.
import { copyFile, mkdir, writeFile } from "node:fs/promises";
import { javaScriptHelpers, typeScriptHelper } from "./helpers/javascript";
import { pythonHelper } from "./helpers/python";

const WASM_FOLDER = "node_modules/@vscode/tree-sitter-wasm/wasm";
const WASM_FILES = ["tree-sitter", "tree-sitter-typescript", "tree-sitter-tsx", "tree-sitter-python"];

/** Resolves to the files that it copied from packages. */
export async function buildRuntime(): Promise<string[]> {
  await mkdir("dist/wasm", { recursive: true });
  await mkdir("dist/runtime", { recursive: true });
  for (const name of WASM_FILES) await copyFile(`${WASM_FOLDER}/${name}.wasm`, `dist/wasm/${name}.wasm`);
  const helper = typeScriptHelper();
  await writeFile("dist/runtime/paging.ts", helper);
  await writeFile(
    "dist/runtime/paging.py",
    `# Context Budget paging helper, version 2. MIT licence.\n${pythonHelper()}`,
  );
  const { mjs, cjs } = await javaScriptHelpers(helper);
  await writeFile("dist/runtime/paging.mjs", mjs);
  await writeFile("dist/runtime/paging.cjs", cjs);
  return WASM_FILES.map((name) => `${WASM_FOLDER}/${name}.wasm`);
}
