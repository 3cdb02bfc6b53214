// Applies one fix in passes. The text is parsed and the handler found anew after each, so no two passes collide.
import { flowOf, yieldedBy } from "../diagnose";
import { writesToBuilder } from "../flow/builders";
import { handlerAt, placesOf } from "../find";
import { READER_TOOL, Refusal, type Handler, type OwnBody, type Writer } from "../handler";
import { applyEdits, insert, replace, type Edit } from "../syntax/edits";
import type { Parse } from "../syntax/parser";
import type { Node, SourceFile } from "../syntax/tree";
import { argumentsAfterValue, keepsTail } from "./call";
import type { HelperPlace } from "./helper-place";
import { HelperImports, refuseOutdated } from "./imports";
import { removeCut } from "./remove-cut";
import { replyFor } from "./reply";
import { mayHoldStructure, pageFieldFor } from "./structure";
import { branchesOf, carriersOf, targetsOf } from "./targets";
import { tidy } from "./tidy";

export interface RewritePlan {
  pager: "paginate" | "paginateList";
  /** Later pages come from the same tool, or from `read_page`. */
  route: "same-tool" | "reader";
  pageTokens: number;
  helper: HelperPlace;
}

const MAX_PASSES = 12;

/** A handler, and the text around it, as they are after the passes so far. */
export class Draft {
  constructor(
    readonly handler: Handler,
    private readonly parse: Parse,
  ) {}

  get file(): SourceFile {
    return this.handler.anchor.file;
  }

  get body(): OwnBody {
    const { body } = this.handler;
    if (body.kind !== "own") throw new Refusal("its code is in another function");
    return body;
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
    return new Draft(handler, this.parse);
  }
}

export interface Prepared {
  draft: Draft;
  /** The results that were the end of a text. */
  tails: Node[];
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
  if (draft.body.obstacle) throw new Refusal(draft.body.obstacle);
  if (yieldedBy(draft.body).length > 0) {
    throw new Refusal("it is a generator, which yields its result in parts");
  }

  if (draft.body.fn && writesToBuilder(draft.body.fn).length > 0)
    throw new Refusal("it writes its result to a response builder");

  const uncut = draft.file;
  const wasTail = draft.body.results.flatMap(branchesOf).map(keepsTail);
  for (let pass = 0; ; pass++) {
    const flow = flowOf(draft.handler);
    const [cut] = flow.cuts;
    const edits = cut
      ? removeCut(cut, flow, draft.body.code)
      : [(pass > 0 && tidy(uncut, draft.file)) || []].flat();
    if (edits.length === 0) {
      // The results on both sides of a length test have become one.
      const results = draft.body.results.flatMap(branchesOf);
      const isTail = (at: number): boolean =>
        results.length === wasTail.length ? wasTail[at] === true : wasTail.includes(true);
      return { draft, tails: results.filter((_, at) => isTail(at)) };
    }
    if (pass === MAX_PASSES) throw new Refusal("its cuts cannot all be removed");
    draft = draft.after(edits);
  }
}

/** Returns the file's new text. */
export function rewrite(
  { draft: prepared, tails }: Prepared,
  { pager, route, pageTokens, helper }: RewritePlan,
): string {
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
  draft = draft.after(
    route === "reader" ? draft.handler.addReader(writer) : draft.handler.acceptPageRef(writer),
  );
  draft = draft.after(imports.edits(draft.file, helper));
  if (!flowOf(draft.handler).isPaged)
    throw new Refusal("its result could not be followed to where it is returned");
  return draft.file.text;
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
