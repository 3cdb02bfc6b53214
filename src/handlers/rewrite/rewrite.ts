// Applies one fix in passes. The text is parsed and the handler found anew after each, so no two passes collide.
import { basename } from "node:path";
import { flowOf, yieldedBy } from "../diagnose";
import { writesToBuilder } from "../flow/builders";
import { handlerAt, placesOf } from "../find";
import type { Flow } from "../flow/flow";
import { farCallerObstacle } from "../frameworks/declared/tool-uses";
import { READER_TOOL, Refusal, type Handler, type OwnBody, type Writer } from "../handler";
import { applyEdits, insert, replace, type Edit } from "../syntax/edits";
import type { Parse } from "../syntax/parser";
import type { Node, SourceFile } from "../syntax/tree";
import type { Rewrite, Route } from "../types";
import { argumentsAfterValue, keepsTail } from "./call";
import type { HelperPlace } from "./helper-place";
import { HelperImports, refuseOutdated } from "./imports";
import { removeCut, type FileEdits } from "./remove-cut";
import { replyFor } from "./reply";
import { mayHoldStructure, pageFieldFor } from "./structure";
import { branchesOf, carriersOf, targetsOf } from "./targets";
import { tidy } from "./tidy";

export interface RewritePlan {
  pager: "paginate" | "paginateList";
  route: Route;
  pageTokens: number;
  helper: HelperPlace;
}

const MAX_PASSES = 12;

/** A handler, and the text around it, as they are after the passes so far. */
export class Draft {
  constructor(
    readonly handler: Handler,
    private readonly parse: Parse,
    /** The other files that the passes have changed, by path. */
    readonly elsewhere: ReadonlyMap<string, { before: string; after: string }> = new Map(),
  ) {}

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
    const texts = new Map(Array.from(this.elsewhere, ([path, { after }]) => [path, after]));
    return this.file.project.withTexts(texts.set(this.file.path, this.file.text), ask);
  }

  /** For edits whose offsets are those of `file`, which may be any of the project. */
  afterIn(file: SourceFile, edits: Edit[]): Draft {
    if (file.text !== this.versionOf(file).text)
      throw new Error("Edits were made for another version of a file.");
    if (file.path === this.file.path) return this.after(edits);
    if (file.errors.length > 0 || file.text.includes("\ufffd"))
      throw new Refusal(`its cut is in ${basename(file.path)}, which has a syntax error or is not UTF-8`);
    const before = this.elsewhere.get(file.path)?.before ?? file.text;
    const elsewhere = new Map(this.elsewhere).set(file.path, { before, after: applyEdits(file, edits) });
    const draft = new Draft(this.handler, this.parse, elsewhere);
    if (draft.versionOf(file).errors.length > 0) throw new Refusal("the rewritten code would not parse");
    return draft;
  }

  versionOf(file: SourceFile): SourceFile {
    if (file.path === this.file.path) return this.file;
    return this.inProject(() => file.project.file(file.path)) ?? file;
  }

  after(edits: Edit[]): Draft {
    if (edits.length === 0) return this;
    const { anchor, tool } = this.handler;
    const file = this.parse(applyEdits(this.file, edits));
    const shift = edits
      .filter(({ end }) => end <= anchor.start)
      .reduce((sum, edit) => sum + applyEdits(this.file, [edit]).length - this.file.text.length, 0);
    const handler = handlerAt(file, anchor.start + shift, tool);
    if (handler?.tool !== tool || file.errors.length > this.file.errors.length) {
      throw new Refusal("the rewritten code would not read as the same tool");
    }
    return new Draft(handler, this.parse, this.elsewhere);
  }
}

export interface Prepared {
  draft: Draft;
  /** The results that were the end of a text. */
  tails: Node[];
  /** What the handler did before any pass. */
  found: Flow;
}

/** The passes that every fix shares: code of the tool's own, with no cut in it. */
export function prepare(start: Draft): Prepared {
  const { errors } = start.file;
  if (
    placesOf(start.handler).some((place) =>
      errors.some((it) => it.start <= place.end && place.start <= it.end),
    )
  ) {
    throw new Refusal("its code has a syntax error");
  }
  const { body } = start.handler;
  let draft = body.kind === "shared" ? start.after(body.forward()) : start;
  const obstacle = draft.body.obstacle ?? farCallerObstacle(start.handler.extent);
  if (obstacle) throw new Refusal(obstacle);
  if (yieldedBy(draft.body).length > 0) {
    throw new Refusal("it is a generator, which yields its result in parts");
  }

  if (draft.body.fn && writesToBuilder(draft.body.fn).length > 0)
    throw new Refusal("it writes its result to a response builder");

  const found = flowOf(start.handler);
  const uncut = new Map<string, SourceFile>();
  const wasTail = draft.body.results.flatMap(branchesOf).map(keepsTail);
  for (let pass = 0; ; pass++) {
    const step = draft.inProject(() => nextStep(draft, [...uncut.values()]));
    if (!step) {
      // The results on both sides of a length test have become one.
      const results = draft.body.results.flatMap(branchesOf);
      const isTail = (at: number): boolean =>
        results.length === wasTail.length ? wasTail[at] === true : wasTail.includes(true);
      return { draft, tails: results.filter((_, at) => isTail(at)), found };
    }
    if (pass === MAX_PASSES) throw new Refusal("its cuts cannot all be removed");
    if (!uncut.has(step.file.path)) uncut.set(step.file.path, step.file);
    draft = draft.inProject(() => draft.afterIn(step.file, step.edits));
  }
}

/** Removes a cut, or when none is left tidies a file that had one. */
function nextStep(draft: Draft, uncut: SourceFile[]): FileEdits | undefined {
  const flow = flowOf(draft.handler);
  const [cut] = flow.cuts;
  if (cut) return removeCut(cut, flow, draft.body.code);
  for (const before of uncut) {
    const file = draft.versionOf(before);
    const edit = tidy(before, file);
    if (edit) return { file, edits: [edit] };
  }
  return undefined;
}

/** Gives the new text of the handler's own file. */
export function rewrite(
  { draft: prepared, tails }: Prepared,
  { pager, route, pageTokens, helper }: RewritePlan,
): { text: string; reading: Rewrite["reading"] } {
  const { handler, body, file } = prepared;
  const imports = new HelperImports(file);
  const writer: Writer = {
    helper: (name) => imports.nameFor(name),
    reply: (text) => replyFor(handler, body, text),
  };

  const carriers = carriersOf(body);
  if (carriers.length === 0) throw new Refusal("it returns only fixed text, errors or media");
  const targets = carriers.flatMap((carrier) =>
    targetsOf(carrier, handler, body).map((target) => ({ target, tail: tails.includes(carrier.result) })),
  );
  if (helper.isReleased) {
    if (targets.some(({ tail }) => tail)) refuseOutdated(helper, "would lose the end of the text");
    if (targets.some(({ target }) => mayHoldStructure(target, handler)))
      refuseOutdated(helper, "could drop a part of its structuredContent or its artifact");
  }
  const pageField = pageFieldFor(
    handler,
    body,
    targets.map(({ target }) => target),
  );
  const call = {
    tool: route === "reader" ? READER_TOOL : (handler.calledAs ?? handler.tool),
    tokens: pageTokens,
    pageField: pageField?.name,
    ensureAscii: handler.escapesAscii === true,
  };
  const wraps = targets.flatMap(({ target, tail }) =>
    wrap(target, writer.helper(pager), `, ${argumentsAfterValue(file, helper, { ...call, tail })})`),
  );

  let draft = prepared.after([...wraps, ...(pageField?.edits ?? [])]);
  const additions =
    route === "reader" ? draft.handler.addReader(writer) : draft.handler.acceptPageRef(writer);
  draft = draft.after(additions);
  draft = draft.after(imports.edits(draft.file, helper));
  if (!flowOf(draft.handler).isPaged)
    throw new Refusal("its result could not be followed to where it is returned");
  return { text: draft.file.text, reading: { route, isNew: additions.length > 0 } };
}

/** Makes `target` the first argument of a call. `rest` is the other arguments and the closing parenthesis. */
function wrap(target: Node, callee: string, rest: string): Edit[] {
  const space = /\w/.test(target.file.text.charAt(target.start - 1)) ? " " : "";
  if (target.is("expression_list"))
    return [insert(target.start, `${callee}((`), insert(target.end, `)${rest}`)];
  const inner = target.is("parenthesized_expression") ? target.children[0] : undefined;
  if (inner && target.text === `(${inner.text})`) {
    return [insert(target.start, space + callee), replace({ start: inner.end, end: target.end }, rest)];
  }
  const key = target.is("shorthand_property_identifier") ? `${target.text}: ` : "";
  return [insert(target.start, `${space}${key}${callee}(`), insert(target.end, rest)];
}
