// Where a project begins, and what files and packages it has.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import picomatch from "picomatch";
import { globSync } from "tinyglobby";
import { foldersUp, perKey } from "../../sources/lookups";
import { IGNORED_GLOBS, SOURCE_GLOB, TEST_GLOBS } from "../../sources/source-globs";
import { languageOf } from "../syntax/parser";

export { foldersUp, perKey };

const MANIFESTS = ["package.json", "pyproject.toml", "setup.py", "requirements.txt"];
export const PROJECT_MARKS = [".git", ...MANIFESTS];
/** Outside any project there is no telling how large a folder is. */
const UNMARKED_DEPTH = 2;
const PACKAGE_DEPTH = 5;

/** Whether a file is test code as seen from another, so a project that lies in a test folder is still read. */
export function isTestFrom(from: string, path: string): boolean {
  return isTestPath(relative(dirname(from), path));
}

const matchesTests = picomatch(TEST_GLOBS, { dot: true });

export function isTestPath(relativePath: string): boolean {
  const path = relativePath.replaceAll("\\", "/").replace(/^(\.\.\/)+/, "");
  return matchesTests(path);
}

/** One look at the disk. A new one sees what has changed since. */
export class Layout {
  readonly exists = perKey(existsSync);

  /** The repository that holds a folder, else the outermost package, else the folder itself. */
  readonly rootOf = perKey((folder): string => {
    const folders = foldersUp(folder);
    const has = (name: string) => (it: string) => this.exists(join(it, name));
    const outsidePackages = folders.find((it) => !has("__init__.py")(it));
    return (
      folders.find(has(".git")) ?? folders.findLast((it) => this.isPackage(it)) ?? outsidePackages ?? folder
    );
  });

  /** The nearest package that holds a folder, within its root. */
  readonly packageOf = perKey((folder): string => {
    const root = this.rootOf(folder);
    return foldersUp(folder).find((it) => it === root || this.isPackage(it)) ?? root;
  });

  readonly sourcesIn = perKey((root) => this.list(root, SOURCE_GLOB, Infinity));

  private readonly sourcesByLanguage = perKey((root) => {
    const isPython = (path: string): boolean => languageOf(path) === "python";
    const all = this.sourcesIn(root);
    return { python: all.filter(isPython), scripts: all.filter((path) => !isPython(path)) };
  });

  /** The folders under a root that hold a Python project. */
  readonly pythonProjectsIn = perKey((root) =>
    this.list(root, "**/{pyproject.toml,setup.py}", PACKAGE_DEPTH).map((path) => dirname(path)),
  );

  /** The folder of each npm package under a root, by its name. It need not be installed or built. */
  readonly workspacesIn = perKey((root) => {
    const manifests = this.list(root, "**/package.json", PACKAGE_DEPTH);
    return new Map(manifests.map((path) => [packageName(path), dirname(path)]));
  });

  /** The sources under a root that could import this file, going by their language. */
  sourcesLike(path: string, root: string): string[] {
    return this.sourcesByLanguage(root)[languageOf(path) === "python" ? "python" : "scripts"];
  }

  private isPackage(folder: string): boolean {
    return MANIFESTS.some((name) => this.exists(join(folder, name)));
  }

  private list(root: string, pattern: string, depth: number): string[] {
    const deep = this.isPackage(root) || this.exists(join(root, ".git")) ? depth : UNMARKED_DEPTH;
    const found = globSync(pattern, {
      cwd: root,
      ignore: IGNORED_GLOBS,
      dot: true,
      deep,
      followSymbolicLinks: false,
    });
    return found.sort().map((path) => join(root, path));
  }
}

function packageName(manifest: string): string {
  try {
    const { name } = JSON.parse(readFileSync(manifest, "utf8").trim()) as { name?: unknown };
    return typeof name === "string" ? name : "";
  } catch {
    return "";
  }
}
