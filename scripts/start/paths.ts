import { statSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";

export const root = resolve(__dirname, "../..");
export const exampleFolder = join(root, "examples/research-agent");
// npm runs scripts in the package's root, and keeps the user's own folder in INIT_CWD.
export const userFolder = process.env.INIT_CWD ?? process.cwd();

export const isFile = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;

/** Where an editor's launcher is on PATH. On Windows the launchers are batch files. */
export function findLauncher(name: string): string | undefined {
  const file = process.platform === "win32" ? `${name}.cmd` : name;
  const folders = process.env.PATH?.split(delimiter) ?? [];
  return folders.map((folder) => resolve(folder, file)).find(isFile);
}
