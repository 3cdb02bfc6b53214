// Finds the file behind an import in Python.
import { join } from "node:path";
import { foldersUp, type Layout } from "./layout";

export function pythonModules(layout: Layout): (folder: string, module: string) => string | undefined {
  /** What may be on the module path: never a package's own folder, where `import json` would find a json.py. */
  function searchPath(folder: string): string[] {
    const root = layout.rootOf(folder);
    const above = foldersUp(folder);
    // A root that is a package itself is imported from the folder above it.
    const nearest = above.slice(0, above.indexOf(root) + 2);
    const projects = layout.pythonProjectsIn(root);
    // Some projects have a stray __init__.py at their top.
    const isTop = (it: string): boolean => it.endsWith("src") || projects.includes(it);
    return [...nearest, ...projects]
      .flatMap((it) => [it, join(it, "src")])
      .filter((it) => isTop(it) || !layout.exists(join(it, "__init__.py")));
  }

  return (folder, module) => {
    const dots = /^\.*/.exec(module)?.[0].length ?? 0;
    const roots = dots > 0 ? [join(folder, "../".repeat(dots - 1))] : searchPath(folder);
    return roots
      .map((root) => join(root, ...module.split(".")))
      .flatMap((stem) => [join(stem, "__init__.py"), `${stem}.py`])
      .find(layout.exists);
  };
}
