// The files and findings that a budget file leaves out.
import { dirname, relative, resolve, sep } from "node:path";
import picomatch from "picomatch";
import { namesTool } from "../analysis/tool-names";

export interface ExceptionLists {
  ignore?: Array<{ rule: string; tool?: string | undefined; path?: string | undefined }> | undefined;
  exclude?: string[] | undefined;
}

export class Exceptions {
  /** Globs are relative to `budgetFile`. */
  constructor(
    private readonly lists: ExceptionLists = {},
    private readonly budgetFile = "",
  ) {}

  excludes(file: string): boolean {
    return this.lists.exclude?.some((glob) => this.matches(file, glob)) ?? false;
  }

  /** A finding in code has two files: the tool's and the cause's. Either may be the one named. */
  ignores(rule: string, tool: string | undefined, ...files: string[]): boolean {
    return (this.lists.ignore ?? []).some(
      ({ rule: ignored, tool: name, path }) =>
        ignored === rule &&
        (name === undefined || (tool !== undefined && (namesTool(name, tool) || namesTool(tool, name)))) &&
        (path === undefined || files.some((file) => this.matches(file, path))),
    );
  }

  /** A glob that names a folder covers all in it. */
  private matches(file: string, glob: string): boolean {
    const path = relative(dirname(this.budgetFile), resolve(file)).replaceAll(sep, "/");
    const pattern = glob.replace(/^\.?\/|\/$/g, "");
    // A route such as `app/[id]` is meant as it is written.
    if (`${path}/`.startsWith(`${pattern}/`)) return true;
    return pattern !== "" && picomatch([pattern, `${pattern}/**`], { dot: true, nonegate: true })(path);
  }
}

export async function readExceptions(budgetFile: string | undefined): Promise<Exceptions> {
  if (!budgetFile) return new Exceptions();
  // Its validator is slow to load.
  const { readBudgetFile } = await import("./budget-file");
  return new Exceptions(await readBudgetFile(budgetFile), budgetFile);
}
