import { join } from "node:path";
import { parserFor } from "../../src/handlers/syntax/parser";

const WASM = join(import.meta.dirname, "../../node_modules/@vscode/tree-sitter-wasm/wasm");

export async function parse(path, text) {
  return (await parserFor(path, WASM))(text);
}
