// Which expressions of a handler to page.
import { isRecord, isText } from "../flow/kinds";
import { isConstant, isError, isMedia } from "../flow/outcomes";
import { traceResults } from "../flow/trace";
import { Refusal, type Handler, type OwnBody } from "../handler";
import { asCall, asConditional, elementsOf, entriesOf, isStringLiteral, unwrap } from "../syntax/expressions";
import { returnTypeOf } from "../syntax/functions";
import type { Node } from "../syntax/tree";

/** A result that carries data, and the expressions inside its literals that hold the data. */
export interface Carrier {
  result: Node;
  leaves: Node[];
}

export function carriersOf(body: OwnBody): Carrier[] {
  const candidates = body.results.flatMap(branchesOf).filter((result) => !isError(result));
  const withLeaves = (holdsData: (leaf: Node) => boolean): Carrier[] =>
    candidates
      .map((result) => ({ result, leaves: leavesOf(result).filter(holdsData) }))
      .filter(({ leaves }) => leaves.length > 0);
  // Messages and receipts stay as they are, as long as some other result is surer to hold the data.
  const reads = (leaf: Node): boolean => traceResults([leaf]).unbounded.length > 0;
  const carries = (leaf: Node): boolean => traceResults([leaf]).carriesData;
  if (withLeaves(reads).length > 0)
    return withLeaves((leaf) => reads(leaf) || (carries(leaf) && !isStringLiteral(unwrap(leaf))));
  const carriers = withLeaves(carries);
  return carriers.length > 0 ? carriers : withLeaves(() => true);
}

function branchesOf(result: Node): Node[] {
  const conditional = asConditional(unwrap(result));
  return conditional ? [conditional.whenTrue, conditional.whenFalse].flatMap(branchesOf) : [result];
}

/** The expressions in a result that are not constant, looking inside objects and lists. */
export function leavesOf(expression: Node): Node[] {
  const node = unwrap(expression);
  if (isMedia(node)) return [];
  const parts = isRecord(node) ? entriesOf(node)?.map(({ value }) => value) : elementsOf(node);
  if (parts) return parts.flatMap(leavesOf);
  return isConstant(node) && !asCall(node) ? [] : [expression];
}

/** The expressions to pass to `paginate` for this result. */
export function targetsOf({ result, leaves }: Carrier, handler: Handler, body: OwnBody): Node[] {
  const node = unwrap(result);
  const line = result.file.lineAt(result.start);
  const [leaf] = leaves;
  if (/^(Command|ToolReturn|Response|StreamingResponse|ReadableStream)$/.test(asCall(node)?.name ?? "")) {
    throw new Refusal(`line ${line} returns more than a result for the model`);
  }
  // Its caller may unpack a tuple, so it keeps its length.
  if (node.is("tuple", "expression_list")) {
    const texts = leaves.filter((it) => isText(it));
    return node.children.filter((child) =>
      (texts.length > 0 ? texts : leaves).some((it) => child.contains(it)),
    );
  }
  if (leaf && leaves.length === 1 && standsAlone(leaf, node)) return [leaf];

  const isMcpResult = handler.shape === "envelope" || handler.shape === "blocks";
  if (!isMcpResult && hasFixedFields(handler, body) && !leaves.every((it) => isText(it) || isSmall(it))) {
    throw new Refusal(
      `its result has a fixed type, and a page of what line ${line} returns would not fit it`,
    );
  }
  return [result];
}

/** The model gets this string as it is, so wrapping it alone is exact, and the smaller edit. */
function standsAlone(leaf: Node, result: Node): boolean {
  const entry = leaf.is("shorthand_property_identifier") ? leaf : leaf.parent;
  const record = entry?.is("keyword_argument") ? entry.parent?.parent : entry?.parent;
  const entries = (record && entriesOf(record)) ?? [];
  const key = entries.find(({ value }) => value === leaf)?.key;
  const type = entries.find((it) => it.key === "type")?.value.text ?? "";
  const isToolMessage = entries.some((it) => it.key === "tool_use_id" || it.key === "tool_call_id");
  if (
    entriesOf(result)?.some(
      (it) => /^(is_?error|structured_?content)$/i.test(it.key ?? "") && !/^false$/i.test(it.value.text),
    )
  )
    return false;
  return (key === "text" && type.includes("text")) || (key === "content" && isToolMessage);
}

function isSmall(leaf: Node): boolean {
  const { unbounded, cuts } = traceResults([leaf]);
  return (
    unbounded.length + cuts.length === 0 && leaf.parent?.is("pair", "keyword_argument", "object") === true
  );
}

/** Python types that any page fits, whether it is a string, `[page]` or `{"page": page}`. */
const LOOSE_TYPE = /^(\W|str|[dD]ict|[lL]ist|Mapping|Sequence|Any|object|None|Optional|Union|typing)*$/;

function hasFixedFields(handler: Handler, { fn }: OwnBody): boolean {
  const type = fn?.file.isPython ? returnTypeOf(fn)?.text : undefined;
  // FastMCP checks each result against the annotation.
  return type !== undefined && handler.framework === "mcp" ? !LOOSE_TYPE.test(type) : handler.hasOutputSchema;
}
