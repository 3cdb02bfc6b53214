import { mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Project } from "../../src/handlers/project/project";
import { scratchFolder } from "../support/transcripts";

const WASM = join(import.meta.dirname, "../../node_modules/@vscode/tree-sitter-wasm/wasm");
const project = new Project(WASM);

export const parse = (path, text) => project.open(path, text);

export async function parserFor(path) {
  await project.open(path, "");
  return project.parserFor(path);
}

/** Writes a synthetic repository, given as texts by path. */
export function writeProject(files) {
  const root = realpathSync(scratchFolder());
  for (const [path, text] of Object.entries({ ".git/HEAD": "", ...files })) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return { root, open: (path) => parse(join(root, path), readFileSync(join(root, path), "utf8")) };
}
