// MCP's `structuredContent`. Many clients show the model only that copy, so it needs a place for a page too.
import { traceResults } from "../flow/trace";
import { Refusal, type Handler, type OwnBody } from "../handler";
import { partsOf, requireShortenable } from "../routes/output-schema";
import { addProperty } from "../routes/schema";
import { styleOf, type Edit } from "../syntax/edits";
import { entriesOf, unwrap } from "../syntax/expressions";
import { returnTypeOf } from "../syntax/functions";
import type { Node, SourceFile } from "../syntax/tree";

export const TRY_SERVER = ". Try --as server";

const STRUCTURE = /structured_?content/i;
const FIELD_NAMES = ["page", "result_page", "paged_result"];
const FIELD_DESCRIPTION = "Set when the other fields are shortened. It says how to read the whole result.";

/** A result that is written with both copies. Python's low-level server also takes them as a pair. */
export function isStructuredResult(node: Node, { framework }: Handler): boolean {
  if (node.is("tuple", "expression_list")) return framework === "mcp-low-level" && node.children.length === 2;
  return entriesOf(node)?.some(({ key = "" }) => STRUCTURE.test(key)) ?? false;
}

const keysOnWayTo = (target: Node): string[] =>
  [...traceResults([target]).path].flatMap((node) => entriesOf(node) ?? []).map(({ key = "" }) => key);

function holdsStructure(target: Node, handler: Handler): boolean {
  return (
    isStructuredResult(unwrap(target), handler) ||
    keysOnWayTo(target).some((key) => STRUCTURE.test(key)) ||
    (handler.shape === "envelope" &&
      handler.body.kind === "own" &&
      (handler.hasOutputSchema || handler.body.code.some(({ text }) => STRUCTURE.test(text))))
  );
}

/** Also true of a whole result that another file builds, and of a message with an artifact. */
export function mayHoldStructure(target: Node, handler: Handler): boolean {
  const keys = keysOnWayTo(target);
  const isWholeResult = !target.parent?.is("pair", "object", "keyword_argument");
  return (
    holdsStructure(target, handler) ||
    keys.includes("artifact") ||
    (handler.shape === "envelope" && isWholeResult && !keys.includes("content"))
  );
}

/** The field that holds a page in the structure, with its place in the output schema. Undefined with no structure. */
export function pageFieldFor(
  handler: Handler,
  { fn }: OwnBody,
  targets: Node[],
): { name: string; edits: Edit[] } | undefined {
  const { outputSchema: schema, framework } = handler;
  const isStructured = targets.some((target) => holdsStructure(target, handler));
  try {
    if (typeof schema === "object" && framework.startsWith("mcp")) requireShortenable(schema);
    if (!isStructured) return undefined;
    // FastMCP makes a schema of the annotation.
    const type =
      fn?.file.dialect.readsAnnotations && framework === "mcp" ? returnTypeOf(fn)?.text : undefined;
    if (schema === "unknown" || (!schema && type && !/^[\w.]*(ToolResult|Any)$/.test(type)))
      throw new Refusal("its schema may be declared elsewhere");

    const taken = [
      ...targets.flatMap(keysOnWayTo),
      ...(schema ? partsOf(schema) : []).map(({ text }) => text),
    ];
    const name = FIELD_NAMES.find((candidate) => !taken.includes(candidate));
    if (!name) throw new Refusal("every name for such a field is taken");
    const description = (file: SourceFile): string => styleOf(file).quote(FIELD_DESCRIPTION);
    return { name, edits: schema ? addProperty(schema, { name, description }, false) : [] };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal(`a page has no safe place in its structured output: ${error.message}${TRY_SERVER}`);
  }
}
