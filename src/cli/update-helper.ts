// What `fix --update-helper` changes.
import { realpathSync } from "node:fs";
import { relative, resolve } from "node:path";
import type { FileChange } from "../files/apply-changes";
import { languageOf } from "../handlers/syntax/parser";
import type { Edit } from "../handlers/syntax/edits";
import type { OutdatedHelper } from "../handlers/types";
import { readSource, sourcesUnder } from "../sources/sources";
import { InputError } from "../model/input-error";
import { service } from "./handler-fixes";

interface Update {
  helpers: FileChange[];
  callers: Array<{ path: string; text: string; edits: Edit[] }>;
  /** Helpers that stay as they are. */
  edited: OutdatedHelper[];
  notes: string[];
}

/** Of the helpers under these paths, and of those that files there import. */
export async function updateUnder(paths: string[]): Promise<Update> {
  const outdated = new Map<string, OutdatedHelper>();
  const callers = new Map<string, Update["callers"][number]>();
  const notes = new Set<string>();
  for (const given of paths) {
    const walked = await sourcesUnder(given);
    if (!walked && !languageOf(given))
      throw new InputError(`${given} is not a TypeScript, JavaScript or Python file.`);
    for (const file of walked ?? [given]) {
      const source = await readSource(file).catch((error: unknown) => {
        if (!walked || !(error instanceof InputError)) throw error;
        notes.add(`Skipped: ${error.message}`);
      });
      const update = source && (await service.helperUpdate(resolve(file), source.text));
      if (!update) continue;
      if (update.outdated) outdated.set(realpathSync(update.outdated.path), update.outdated);
      const path = realpathSync(file);
      if (update.edits.length > 0 && source.isUtf8)
        callers.set(path, { path, text: source.text, edits: update.edits });
      for (const note of update.notes) notes.add(note);
    }
  }
  const helpers = [...outdated].map(([path, helper]) => ({ ...helper, path: relative(".", path) }));
  return {
    helpers: helpers.flatMap(({ path, before, after }) =>
      after === undefined ? [] : { path, before, after },
    ),
    callers: [...callers.values()],
    edited: helpers.filter(({ after }) => after === undefined),
    notes: [...notes],
  };
}
