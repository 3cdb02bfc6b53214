import { TEST_GLOBS } from "../../../sources/source-globs";
import { readSource, sourcesUnder } from "../../../sources/sources";
import { toolSourcesUnder } from "../../../sources/tool-sources";
import { InputError } from "../../../model/input-error";
import type { SearchScope } from "./protocol";

/** A set, because one workspace folder may hold another. */
export async function pathsIn({ folders }: SearchScope): Promise<Set<string>> {
  const listings = await Promise.all(
    folders.map(({ path, excludes }) =>
      toolSourcesUnder(path, { excludes, workingFolder: path }).catch((error: unknown) => {
        // A broken budget file is reported by the window, and must not hide the handlers.
        if (error instanceof InputError) return sourcesUnder(path, [...TEST_GLOBS, ...excludes]);
        throw error;
      }),
    ),
  );
  return new Set(listings.flatMap((paths) => paths ?? []));
}

export async function textOf(path: string, { unsaved }: SearchScope): Promise<string> {
  return unsaved.get(path) ?? (await readSource(path)).text;
}
