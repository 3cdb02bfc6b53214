// Adds `context_management` and the beta header to a call's arguments.
import { CONTEXT_EDITING_BETA } from "../../simulate/context-management";
import { literal, type Literal } from "../../simulate/literal";
import { Refusal } from "../handler";
import { bindingOf } from "../syntax/bindings";
import { resolve, stringValue } from "../syntax/constants";
import { addItem, hang, indentOf, insert, startsLine, styleOf, type Edit } from "../syntax/edits";
import { asConditional, elementsOf, isName, unwrap, type Entry } from "../syntax/expressions";
import { statementOf } from "../syntax/functions";
import type { Node } from "../syntax/tree";
import { entriesIn, valueOf, type MessagesCall } from "./calls";

export function addArguments(call: MessagesCall, settings: Literal): Edit[] {
  const { file } = call.node;
  const { dialect, isPython } = file;
  const request = dialect.takesKeywords ? call.node.child("arguments") : call.args[0];
  if (!request || request.is("spread_element") || (dialect.takesKeywords && call.args.length > 0))
    throw new Refusal("The call's arguments are built elsewhere.");
  const list = unwrap(request);
  refuseClashes(call, list);

  const { indent, quote } = styleOf(file);
  const style = { isPython, indent, quoteMark: quote("") === "''" ? "'" : '"' } as const;
  const betas = call.entries.findLast(({ key }) => key === "betas");
  const added = [
    ...(betas ? [] : [dialect.entry("betas", literal([CONTEXT_EDITING_BETA], style))]),
    dialect.entry("context_management", literal(settings, style)),
  ];
  if (!list.is("object", "argument_list")) {
    const rest = hang(`,\n${added.join(",\n")},`, indentOf(request) + indent);
    return [
      insert(request.start, `{\n${indentOf(request)}${indent}...`),
      insert(request.end, `${rest}\n${indentOf(request)}}`),
    ];
  }
  return [
    ...(betas ? mergeBetas(betas, quote(CONTEXT_EDITING_BETA)) : []),
    ...addItem(list, added.join(list.children.some(startsLine) ? ",\n" : ", ")),
  ];
}

function refuseClashes(call: MessagesCall, list: Node): void {
  const { file } = call.node;
  const isHidden = ({ key }: Entry): boolean => key === undefined;
  // A stable call in JavaScript has no beta arguments to hide, and its headers are apart.
  if ((call.isBeta || file.dialect.takesKeywords) && call.entries.some(isHidden))
    throw new Refusal("Some of the call's arguments are built elsewhere, and may already set betas.");
  const shared = call.entries.some(({ key, node }) => key === "betas" && node.parent !== list);
  if (shared || isSetLater(call, /\b(betas|context_management|extra_headers|extra_body)\b/))
    throw new Refusal("The call's beta arguments are set outside it, where other calls may share them.");

  const options = file.dialect.takesKeywords ? call.entries : entriesIn(call.args[1]);
  const headers = options.filter(({ key }) => /^(extra_)?headers$|^extra_body$/.test(key ?? ""));
  if (
    /["']anthropic-beta["']/i.test(file.text) ||
    headers.some(({ value }) => entriesIn(value).some(isHidden))
  )
    throw new Refusal(
      "An anthropic-beta header that is set by hand would replace betas, or be replaced by it.",
    );

  const thread = valueOf(call, "thread");
  if (thread && thread.text !== "false")
    throw new Refusal("The call uses a server-side thread, which may refuse context editing.");
}

/** Whether a statement such as `request["thinking"] = …` adds to a variable that holds the call's arguments. */
export function isSetLater(call: MessagesCall, key: RegExp): boolean {
  const variables = (call.node.child("arguments")?.descendants() ?? []).filter(
    (node) =>
      isName(node) && (node.parent?.is("spread_element", "dictionary_splat") || node === call.args[0]),
  );
  return variables
    .flatMap((name) => bindingOf(name)?.references ?? [])
    .map(statementOf)
    .some((statement) => !statement.contains(call.node) && key.test(statement.text));
}

function mergeBetas({ node, value }: Entry, beta: string): Edit[] {
  const known = elementsOf(resolve(value));
  if (known?.some((element) => stringValue(element) === CONTEXT_EDITING_BETA)) return [];
  if (unwrap(value).is("array", "list")) return addItem(unwrap(value), beta);

  const { dialect } = node.file;
  const branches = asConditional(unwrap(value));
  const isList = known ?? (branches && elementsOf(branches.whenTrue) && elementsOf(branches.whenFalse));
  const hasDefault = /(\?\?|\|\||\bor)\s*\[[^\]]*\]$/.test(value.text);
  const isSimple = isName(value) || value.is("member_expression", "attribute", "call", "call_expression");
  let [open, close] = isSimple ? ["", ""] : ["(", ")"];
  if (!isList && !hasDefault) [open, close] = [`(${open}`, dialect.orEmpty(close).slice(1)];
  return [
    insert(value.start, `${node === value ? "betas: " : ""}[${dialect.spread(open)}`),
    insert(value.end, `${close}, ${beta}]`),
  ];
}
