// Applies one fix in passes. The text is parsed and the handler found anew after each, so no two passes collide.
import { flowOf, yieldedBy } from "../diagnose";
import { writesToBuilder } from "../flow/builders";
import { placesOf } from "../find";
import type { Flow } from "../flow/flow";
import { farCallerObstacle } from "../frameworks/declared/tool-uses";
import { codeFileOf, READER_TOOL, Refusal, type Writer } from "../handler";
import { insert, replace, within, type Edit } from "../syntax/edits";
import type { Node, SourceFile } from "../syntax/tree";
import type { Rewrite, Route } from "../types";
import { argumentsAfterValue, keepsTail } from "./call";
import type { Draft } from "./draft";
import type { HelperPlace } from "./helper-place";
import { FixImports, refuseOutdated } from "./imports";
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
  runtimeFolder: string;
}

const MAX_PASSES = 12;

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
    draft = draft.after(within(step.file, step.edits));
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

export function rewrite(
  { draft: prepared, tails }: Prepared,
  { pager, route, pageTokens, helper, runtimeFolder }: RewritePlan,
): { draft: Draft; reading: Rewrite["reading"] } {
  const { handler, body } = prepared;
  const file = codeFileOf(handler);
  const imports = new FixImports(file, helper, runtimeFolder);
  const writer: Writer = {
    helper: (name, place) => imports.nameFor(name, place),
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
  const { handler: paged } = draft;
  const additions = draft.inProject(() =>
    route === "reader" ? paged.addReader(writer) : paged.acceptPageRef(writer),
  );
  draft = draft.after(additions);
  draft = draft.after(imports.edits((it) => draft.versionOf(it)));
  if (!draft.inProject(() => flowOf(draft.handler).isPaged))
    throw new Refusal("its result could not be followed to where it is returned");
  return { draft, reading: { route, isNew: additions.length > 0 } };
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
