// A handler, and the files around it, as they are after the passes of a fix so far.
import { basename } from "node:path";
import { handlerAt } from "../find";
import { codeFileOf, Refusal, type Handler, type OwnBody } from "../handler";
import { applyEdits, type Edit } from "../syntax/edits";
import type { Parse } from "../syntax/parser";
import type { SourceFile, Texts } from "../syntax/tree";

type Changes = ReadonlyMap<string, { before: string; after: string }>;

const textsOf = (changes: Changes): Map<string, string> =>
  new Map(Array.from(changes, ([path, { after }]) => [path, after]));

export class Draft {
  constructor(
    readonly handler: Handler,
    private readonly parse: Parse,
    /** The other files that the passes have changed, by path. */
    readonly elsewhere: Changes = new Map(),
  ) {}

  /** The one that names the tool. */
  get file(): SourceFile {
    return this.handler.anchor.file;
  }

  get body(): OwnBody {
    const { body } = this.handler;
    if (body.kind !== "own") throw new Refusal("its code is in another function");
    return body;
  }

  /** Answers as if the draft were saved. */
  inProject<T>(ask: () => T): T {
    return this.file.project.withTexts(textsOf(this.elsewhere).set(this.file.path, this.file.text), ask);
  }

  versionOf(file: SourceFile): SourceFile {
    if (file.path === this.file.path) return this.file;
    return this.inProject(() => file.project.file(file.path)) ?? file;
  }

  /** An edit that names no file is to the one that holds the tool's code. */
  after(edits: Edit[]): Draft {
    if (edits.length === 0) return this;
    const fileOf = (edit: Edit): SourceFile => edit.file ?? codeFileOf(this.handler);
    const editsTo = ({ path }: SourceFile): Edit[] => edits.filter((edit) => fileOf(edit).path === path);
    const elsewhere = new Map(this.elsewhere);
    for (const file of new Set(edits.map(fileOf))) {
      if (file.text !== this.versionOf(file).text)
        throw new Error("Edits were made for another version of a file.");
      if (file.path === this.file.path) continue;
      if (file.errors.length > 0 || file.text.includes("\ufffd"))
        throw new Refusal(`${basename(file.path)}, which it must change, has a syntax error or is not UTF-8`);
      const before = this.elsewhere.get(file.path)?.before ?? file.text;
      elsewhere.set(file.path, { before, after: applyEdits(file, editsTo(file)) });
    }
    return new Draft(this.foundAgain(editsTo(this.file), textsOf(elsewhere)), this.parse, elsewhere);
  }

  private foundAgain(edits: Edit[], others: Texts): Handler {
    const { anchor, tool } = this.handler;
    const file = this.parse(applyEdits(this.file, edits));
    const shift = edits
      .filter(({ end }) => end <= anchor.start)
      .reduce((sum, edit) => sum + applyEdits(this.file, [edit]).length - this.file.text.length, 0);
    const { project } = file;
    return project.withTexts(others, () => {
      if ([...others.keys()].some((path) => project.file(path)?.errors.length))
        throw new Refusal("the rewritten code would not parse");
      const handler = handlerAt(file, anchor.start + shift, tool);
      if (handler?.tool !== tool || file.errors.length > this.file.errors.length)
        throw new Refusal("the rewritten code would not read as the same tool");
      return handler;
    });
  }
}
