import { exactTokens } from "../analysis/wording";
import { isNamedForWriting } from "../analysis/tool-effects";
import { asSlice, effectOf, limitOf } from "./flow/slices";
import type { SourceKind } from "./flow/sources";
import { traceResults, type Flow } from "./flow/trace";
import type { Handler, OwnBody } from "./handler";
import { resolveFunction } from "./syntax/constants";
import { bodyOf, ownNodes, returnedBy } from "./syntax/functions";
import type { Node, Span } from "./syntax/tree";
import type { Fault, HandlerInfo } from "./types";

const WHAT_IS_READ: Record<SourceKind, string> = {
  file: "a whole file",
  http: "an HTTP body",
  command: "a command's output",
  query: "a query's rows",
};

export function flowOf({ body }: Handler): Flow {
  if (body.kind === "own") return traceResults([...body.results, ...yieldedBy(body)]);
  const fn = resolveFunction(body.reference);
  return traceResults(fn ? returnedBy(fn) : []);
}

/** What a tool that is a generator yields. A dispatch that merely stands in one yields no result. */
export function yieldedBy({ fn, code }: OwnBody): Node[] {
  if (!fn?.text.includes("yield") || bodyOf(fn)[0] !== code[0]) return [];
  return ownNodes(code).flatMap((node) => (node.is("yield", "yield_expression") ? node.children : []));
}

/** The answer to a write is its receipt, which stays whole. */
function withoutReceipts(flow: Flow): Flow {
  return { ...flow, cuts: [], unbounded: flow.unbounded.filter(({ kind }) => kind === "file") };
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
  const faults = faultsOf(tool, isNamedForWriting(tool) ? withoutReceipts(flow) : flow);
  return {
    tool,
    framework,
    line: anchor.file.lineAt(anchor.start),
    anchor: spanOf(anchor),
    extent: spanOf(extent),
    faults,
    ...verdictOf(faults, flow),
    isPaged: flow.isPaged,
  };
}

function verdictOf([fault]: Fault[], flow: Flow): Pick<HandlerInfo, "verdict" | "grounds"> {
  if (fault)
    return { verdict: fault.rule === "unbounded-result" ? "unbounded" : "lossy", grounds: fault.message };
  if (flow.isPaged) return { verdict: "paged", grounds: "Its result goes through the paging helper." };
  return flow.carriesData
    ? { verdict: "unknown", grounds: "Its result could not be traced to a read or a limit." }
    : { verdict: "bounded", grounds: "It returns only fixed text and its own arguments." };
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
