// Which expressions of a handler to page.
import { holdsList, isRecord, isText } from "../flow/kinds";
import { besideError, entriesForModel, isConstant, isError, isMedia } from "../flow/outcomes";
import { traceResults } from "../flow/trace";
import { Refusal, type Handler, type OwnBody } from "../handler";
import { asCall, asConditional, elementsOf, entriesOf, isStringLiteral, unwrap } from "../syntax/expressions";
import type { Node } from "../syntax/tree";
import { declaredType, isBlockList } from "./declared-type";
import { isStructuredResult, TRY_SERVER } from "./structure";

/** A result that carries data, and the expressions inside its literals that hold the data. */
export interface Carrier {
  result: Node;
  leaves: Node[];
}

export function carriersOf(body: OwnBody): Carrier[] {
  const reads = (leaf: Node): boolean => traceResults([leaf]).unbounded.length > 0;
  const candidates = body.results
    .flatMap(branchesOf)
    .filter((result) => !isError(result) || besideError(result).some(reads));
  const withLeaves = (holdsData: (leaf: Node) => boolean): Carrier[] =>
    candidates
      .map((result) => ({ result, leaves: leavesOf(result).filter(holdsData) }))
      .filter(({ leaves }) => leaves.length > 0);
  // Messages and receipts stay as they are, as long as some other result is surer to hold the data.
  const carries = (leaf: Node): boolean => traceResults([leaf]).carriesData;
  if (withLeaves(reads).length > 0)
    return withLeaves((leaf) => reads(leaf) || (carries(leaf) && !isStringLiteral(unwrap(leaf))));
  const carriers = withLeaves(carries);
  return carriers.length > 0 ? carriers : withLeaves(() => true);
}

export function branchesOf(result: Node): Node[] {
  const conditional = asConditional(unwrap(result));
  return conditional ? [conditional.whenTrue, conditional.whenFalse].flatMap(branchesOf) : [result];
}

/** The expressions in a result that are not constant, looking inside objects and lists. */
export function leavesOf(expression: Node): Node[] {
  const node = unwrap(expression);
  if (isMedia(node)) return [];
  const call = asCall(node);
  if (call?.name === "ToolMessage" && call.args[0]?.is("object")) return leavesOf(call.args[0]);
  const parts = isRecord(node) ? entriesForModel(node)?.map(({ value }) => value) : elementsOf(node);
  if (parts) return parts.flatMap(leavesOf);
  return isConstant(node) && !call ? [] : [expression];
}

/** The expressions to pass to `paginate` for this result. */
export function targetsOf({ result, leaves }: Carrier, handler: Handler, body: OwnBody): Node[] {
  const node = unwrap(result);
  const line = result.file.lineAt(result.start);
  const [leaf] = leaves;
  if (/^(Command|ToolReturn|Response|StreamingResponse|ReadableStream)$/.test(asCall(node)?.name ?? "")) {
    throw new Refusal(`line ${line} returns more than a result for the model`);
  }
  if (isStructuredResult(node, handler)) return [result];
  // The option that says so may be set out of sight.
  if (handler.framework === "langchain" && !node.is("list") && elementsOf(node)?.length === 2)
    throw new Refusal(`the pair that line ${line} returns may be content and an artifact`);
  // Its caller may unpack a tuple, so it keeps its length.
  if (node.is("tuple", "expression_list")) {
    const texts = leaves.filter((it) => isText(it));
    return node.children.filter((child) =>
      (texts.length > 0 ? texts : leaves).some((it) => child.contains(it)),
    );
  }
  if (leaf && leaves.length === 1 && standsAlone(leaf, node)) return [leaf];

  // Under an output schema, what Python's low-level server returns is the structure itself.
  const isMcpResult =
    handler.shape === "envelope" || (handler.shape === "blocks" && !handler.hasOutputSchema);
  if (!isMcpResult && hasFixedFields(handler, body) && !leaves.every((it) => isText(it) || isSmall(it))) {
    throw new Refusal(
      `its result has a fixed type, and a page of what line ${line} returns would not fit it${handler.framework.startsWith("mcp") ? TRY_SERVER : ""}`,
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
  if (entriesOf(result)?.some((it) => /^is_?error$/i.test(it.key ?? "") && !/^false$/i.test(it.value.text)))
    return false;
  return (key === "text" && type.includes("text")) || (key === "content" && isToolMessage);
}

function isSmall(leaf: Node): boolean {
  const { unbounded, cuts } = traceResults([leaf]);
  return (
    unbounded.length + cuts.length === 0 &&
    !holdsList(leaf) &&
    leaf.parent?.is("pair", "keyword_argument", "object") === true
  );
}

/** Python types that any page fits, whether it is a string, `[page]` or `{"page": page}`. */
const LOOSE_TYPE = /^(\W|str|[dD]ict|[lL]ist|Mapping|Sequence|Any|object|None|Optional|Union|typing)*$/;

/** A dictionary that has no room for a page under a key of its own. */
const NO_TEXT_VALUES = /([dD]ict|Mapping)\[str, *(?! |str|(typing\.)?Any|object)/;

function hasFixedFields(handler: Handler, { fn }: OwnBody): boolean {
  const type = fn?.file.dialect.readsAnnotations ? declaredType(fn) : undefined;
  // FastMCP checks each result against the annotation.
  const isChecked = type !== undefined && handler.framework === "mcp" && !isBlockList(type);
  return handler.hasOutputSchema || (isChecked && (!LOOSE_TYPE.test(type) || NO_TEXT_VALUES.test(type)));
}
