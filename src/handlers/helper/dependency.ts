// Whether a project already depends on the pager's package. A development dependency may be absent in production.
import { join } from "node:path";
import { parse as parseJson } from "jsonc-parser";
import { getStaticTOMLValue, parseTOML } from "toml-eslint-parser";
import { folderWith, packageFolderOf, readText } from "../project/files";
import type { SourceFile } from "../syntax/tree";

const NPM_NAME = "context-budget";
const REQUIREMENT = /^\s*context[-_.]budget[-_.]paging(?![\w.-])/i;

export const fieldAt = (value: unknown, ...keys: string[]): unknown =>
  keys.reduce((holder, key) => (Object(holder) as Record<string, unknown>)[key], value);

export const manifestIn = (folder: string): unknown => parseJson(readText(join(folder, "package.json")));

export function dependsOnPager(file: SourceFile): boolean {
  const folder = packageFolderOf(file);
  if (folder === undefined) return false;
  if (file.isPython) return requirementsIn(folder).some((line) => REQUIREMENT.test(String(line)));

  const manifest = manifestIn(folder);
  if (!["dependencies", "peerDependencies"].some((list) => fieldAt(manifest, list, NPM_NAME))) return false;
  // The first release has the command alone.
  const installed = join("node_modules", NPM_NAME);
  const holder = folderWith(folder, installed);
  return !holder || fieldAt(manifestIn(join(holder, installed)), "exports", "./paging") !== undefined;
}

function requirementsIn(folder: string): unknown[] {
  const lines = readText(join(folder, "requirements.txt")).split("\n");
  try {
    const project = getStaticTOMLValue(
      parseTOML(readText(join(folder, "pyproject.toml")).replace(/^\ufeff/, "")),
    );
    const poetry = Object.keys(fieldAt(project, "tool", "poetry", "dependencies") ?? {});
    return [lines, poetry, fieldAt(project, "project", "dependencies")].flat();
  } catch {
    return lines;
  }
}
