import { statSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";

export const root = resolve(__dirname, "../..");
export const exampleFolder = join(root, "examples/research-agent");

export const isFile = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;

/** Where an editor's launcher is on PATH. On Windows the launchers are batch files. */
export function findLauncher(name: string): string | undefined {
  const file = process.platform === "win32" ? `${name}.cmd` : name;
  const folders = process.env.PATH?.split(delimiter) ?? [];
  return folders.map((folder) => resolve(folder, file)).find(isFile);
}
