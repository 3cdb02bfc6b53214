// Fixes that build on each other, before any of them is written.
import { realpathSync } from "node:fs";
import { relative } from "node:path";
import { exactTokens, plural } from "../analysis/wording";
import type { FileChange } from "../files/apply-changes";
import { PAGE_PARAMETER, READER_TOOL } from "../handlers/handler";
import { STORAGE_NOTES } from "../handlers/rewrite/storage-notes";
import type { Edit } from "../handlers/syntax/edits";
import type { Rewrite, Route } from "../handlers/types";
import type { Source } from "../sources/sources";

/** The estimated tokens of what each route adds to the definitions. A test holds them to the estimator. */
export const ADDED_TOKENS: Record<Route, number> = { "same-tool": 44, reader: 146 };

export class Batch {
  /** The text that each changed or new file is to have, by its real path. */
  readonly texts = new Map<string, string>();
  private readonly originals = new Map<string, string | null>();
  private readonly readings: Array<NonNullable<Rewrite["reading"]>> = [];
  /** The tools that each note is about. */
  private readonly noted = new Map<string, string[]>();
  private count = 0;

  /** A file as the fixes so far leave it. */
  current(source: Source): Source {
    return { ...source, text: this.texts.get(realpathSync(source.path)) ?? source.text };
  }

  add(source: Pick<Source, "path" | "text">, rewrite: Rewrite, tool = ""): void {
    const { helper, edits, elsewhere = [], reading, notes } = rewrite;
    if (helper) {
      this.originals.set(helper.path, null);
      this.texts.set(helper.path, helper.text);
    }
    for (const file of [{ ...source, edits }, ...elsewhere].filter((it) => it.edits.length > 0)) {
      const path = realpathSync(file.path);
      if (!this.originals.has(path)) this.originals.set(path, file.text);
      this.texts.set(path, rewritten(file.text, file.edits));
    }
    if (reading) this.readings.push(reading);
    for (const note of notes) this.noted.set(note, [...(this.noted.get(note) ?? []), tool]);
    this.count++;
  }

  /** Helpers come first, so that no file ever imports what is not there. */
  get changes(): FileChange[] {
    return Array.from(this.texts, ([path, after]) => ({
      path: relative(".", path),
      before: this.originals.get(path) ?? null,
      after,
    })).sort((a, b) => Number(b.before === null) - Number(a.before === null));
  }

  get notes(): string[] {
    const own = Array.from(this.noted, ([note, tools]) => {
      const named = this.count > 1 ? tools.filter(Boolean).join(", ") : "";
      return named ? `${named}: ${note}` : note;
    });
    const routes = (["same-tool", "reader"] as const).filter((it) =>
      this.readings.some(({ route }) => route === it),
    );
    const storage = routes.flatMap((route) => STORAGE_NOTES[route]);
    return [
      ...new Set([
        ...own,
        ...storage.filter((note, at) => storage.lastIndexOf(note) === at),
        ...this.growth(),
      ]),
    ];
  }

  private growth(): string[] {
    const added = (route: Route): number =>
      this.readings.filter((it) => it.isNew && it.route === route).length;
    // However many files register the reader, a model is offered one.
    const [parameters, readers] = [added("same-tool"), Math.min(1, added("reader"))];
    const tokens = parameters * ADDED_TOKENS["same-tool"] + readers * ADDED_TOKENS.reader;
    const parts = [
      parameters > 0 && `${PAGE_PARAMETER} in ${plural(parameters, "tool")}`,
      readers > 0 && READER_TOOL,
    ];
    const causes = parts.filter(Boolean).join(" and ");
    return tokens > 0
      ? [`The definitions gain an estimated ${exactTokens(tokens)} tokens, for ${causes}.`]
      : [];
  }
}

function rewritten(text: string, edits: Edit[]): string {
  const lineEnd = /\r?\n/.exec(text)?.[0] ?? "\n";
  return edits.reduceRight(
    (result, edit) =>
      result.slice(0, edit.start) + edit.text.replace(/\r?\n/g, lineEnd) + result.slice(edit.end),
    text,
  );
}
