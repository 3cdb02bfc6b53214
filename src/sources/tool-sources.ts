// Which files of a folder are searched for tools, by every command and by the editor.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import ignore, { type Ignore } from "ignore";
import { readExceptions } from "../config/exceptions";
import { budgetFileFor } from "../config/find-budget-file";
import { foldersUp, perKey } from "./lookups";
import { TEST_GLOBS } from "./source-globs";
import { sourcesUnder } from "./sources";

interface Search {
  /** Globs, relative to the folder. */
  excludes?: string[];
  /** Its budget file comes before the folder's own. */
  workingFolder?: string;
}

/** Without tests, what git ignores and what the budget file excludes. Null when `path` is not a folder. */
export async function toolSourcesUnder(
  path: string,
  { excludes = [], workingFolder }: Search = {},
): Promise<string[] | null> {
  const files = await sourcesUnder(path, [...TEST_GLOBS, ...excludes]);
  if (!files) return null;
  const isIgnored = gitIgnoreIn(resolve(path));
  const exceptionsIn = perKey((budgetFile) => readExceptions(budgetFile || undefined));
  const budgetFileIn = perKey((folder) => budgetFileFor(folder, workingFolder) ?? "");
  const kept: string[] = [];
  for (const file of files.filter((it) => !isIgnored(resolve(it))))
    if (!(await exceptionsIn(budgetFileIn(dirname(file)))).excludes(file)) kept.push(file);
  return kept;
}

/** For paths under `top`. A folder that is itself ignored was asked for all the same, so only its own rules count. */
function gitIgnoreIn(top: string): (file: string) => boolean {
  const rulesIn = perKey((folder): Ignore | undefined => {
    const path = join(folder, ".gitignore");
    return existsSync(path) ? ignore({ ignorecase: false }).add(readFileSync(path, "utf8")) : undefined;
  });
  const within = (root: string): ((path: string, end: "" | "/") => boolean) => {
    const isIgnoredFolder = perKey((folder) => folder !== root && isIgnored(folder, "/"));
    function isIgnored(path: string, end: "" | "/"): boolean {
      if (path === root) return false;
      if (isIgnoredFolder(dirname(path))) return true;
      // The nearest file with a matching rule decides.
      for (const folder of foldersUp(dirname(path), root)) {
        const result = rulesIn(folder)?.test(relative(folder, path).replaceAll(sep, "/") + end);
        if (result?.ignored || result?.unignored) return result.ignored;
      }
      return false;
    }
    return isIgnored;
  };
  const inRepository = within(foldersUp(top).find((folder) => existsSync(join(folder, ".git"))) ?? top);
  const isIgnored = inRepository(top, "/") ? within(top) : inRepository;
  return (file) => isIgnored(file, "");
}
