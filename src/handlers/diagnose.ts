import { dirname, relative } from "node:path";
import { exactTokens } from "../analysis/wording";
import { writesToBuilder } from "./flow/builders";
import type { Flow, Note } from "./flow/flow";
import { isError } from "./flow/outcomes";
import { asSlice, effectOf, limitOf } from "./flow/slices";
import { WHAT_IS_READ } from "./flow/sources";
import { traceResults } from "./flow/trace";
import { runOf } from "./frameworks/custom/parts";
import type { Handler, OwnBody } from "./handler";
import { classOf, follow, followFunction } from "./project/follow";
import { isClass } from "./syntax/constants";
import { bodyOf, returnedBy, yieldsOf } from "./syntax/functions";
import { perQuestion, type Node, type Span } from "./syntax/tree";
import type { Fault, HandlerInfo } from "./types";

export const flowOf = perQuestion(({ anchor }: Handler) => anchor.file, trace);

function trace(handler: Handler): Flow {
  const { body, anchor } = handler;
  const fn = body.kind === "own" ? wholeFunction(body) : functionOf(body.reference);
  const returned = body.kind === "own" ? body.results : fn ? returnedBy(fn) : [];
  const results = [...returned, ...(fn ? yieldsOf(fn) : [])];
  const writes = fn ? writesToBuilder(fn) : [];
  const flow = traceResults(results, handler, writes);
  if (writes.length > 0 || !results.every(isError)) return flow;
  const end =
    body.kind === "shared" && !fn
      ? { node: body.reference, what: "a handler whose code was not found" }
      : { node: fn ?? anchor, what: "a handler with no result to follow" };
  return { ...flow, ends: [...flow.ends, end] };
}

/** A registry may name a class for each tool, or an instance of one. */
function functionOf(reference: Node): Node | undefined {
  const type = classOf(reference) ?? follow(reference);
  return followFunction(reference) ?? (isClass(type) ? runOf(type) : undefined);
}

/** Undefined for a branch of a dispatch, which merely stands in its function. */
const wholeFunction = ({ fn, code }: OwnBody): Node | undefined =>
  fn && bodyOf(fn)[0] === code[0] ? fn : undefined;

/** What a tool that is a generator yields. */
export function yieldedBy(body: OwnBody): Node[] {
  const fn = wholeFunction(body);
  return fn ? yieldsOf(fn) : [];
}

/** A loop that cuts every result turns each unbounded one into a lossy one. */
function withLoopCut(flow: Flow, { body }: Handler): Flow {
  const slices = (body.kind === "own" ? (body.afterwards ?? []) : []).flatMap((node) => asSlice(node) ?? []);
  const slice = slices.find((it) => effectOf(it, undefined) === "cuts");
  return slice && flow.unbounded.length > 0
    ? { ...flow, unbounded: [], cuts: [{ slice, frame: undefined }] }
    : flow;
}

export function diagnose(handler: Handler): HandlerInfo {
  const { tool, framework, anchor, extent } = handler;
  const flow = withLoopCut(flowOf(handler), handler);
  const faults = faultsOf(tool, flow);
  return {
    tool,
    framework,
    line: anchor.file.lineAt(anchor.start),
    anchor: spanOf(anchor),
    extent: spanOf(extent),
    faults,
    ...verdictOf(faults, flow, anchor),
    isPaged: flow.isPaged,
  };
}

function verdictOf([fault]: Fault[], flow: Flow, anchor: Node): Pick<HandlerInfo, "verdict" | "grounds"> {
  if (fault)
    return { verdict: fault.rule === "unbounded-result" ? "unbounded" : "lossy", grounds: fault.message };
  if (flow.isPaged) return { verdict: "paged", grounds: "Its result goes through the paging helper." };
  const placed = ({ what, node: { file, start } }: Note): string =>
    `${what} (${relative(dirname(anchor.file.path), file.path)}:${file.lineAt(start)})`;
  const [[end], [bound]] = [flow.ends, flow.bounds];
  if (end) return { verdict: "unknown", grounds: `The trace ends at ${placed(end)}.` };
  return {
    verdict: "bounded",
    grounds: bound
      ? `Its result is ${placed(bound)}.`
      : "It returns only fixed text, numbers, ids and its own arguments.",
  };
}

/** At most one of each rule: the remedy for the first is the remedy for all. */
function faultsOf(tool: string, { unbounded: [read], cuts: [cut] }: Flow): Fault[] {
  const at = (node: Node): Pick<Fault, "cause" | "line"> => ({
    cause: { ...spanOf(node), path: node.file.path },
    line: node.file.lineAt(node.start),
  });
  const faults: Fault[] = [];
  if (read) {
    faults.push({
      rule: "unbounded-result",
      message: `${tool} returns ${WHAT_IS_READ[read.kind]} with no limit.`,
      remedy: "Return the first page and a reference to the rest.",
      ...at(read.node),
    });
  }
  if (cut) {
    const limit = limitOf(cut.slice, cut.frame);
    faults.push({
      rule: "lossy-truncation",
      message: `${tool} cuts its result${limit ? ` at ${exactTokens(limit)}` : ""}, and the model has no way to get the rest.`,
      remedy: "Replace the cut by paging.",
      ...at(cut.slice.node),
    });
  }
  return faults;
}

function spanOf({ start, end }: Span): Span {
  return { start, end };
}
