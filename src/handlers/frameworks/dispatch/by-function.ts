// Tools whose code is a function: in a dictionary, in their own definition, or under their own name.
import { PAGE_PARAMETER, READER_TOOL, Refusal, USE_SERVER, type Body, type Writer } from "../../handler";
import { acceptInArguments, acceptInSignature } from "../../routes/signature";
import { takesArguments } from "../../routes/takes-arguments";
import { requireOpenKeys } from "../../routes/uses";
import { bindingOf } from "../../syntax/bindings";
import { resolveFunction, stringValue } from "../../syntax/constants";
import { addItem, styleOf, type Edit } from "../../syntax/edits";
import { asCall, asMember, isStringLiteral, outermost } from "../../syntax/expressions";
import { decoratorsOf, FUNCTION_TYPES, isAsync, nameNodeOf, returnedBy } from "../../syntax/functions";
import type { Node, SourceFile } from "../../syntax/tree";
import { bodyFor, ownBody } from "../body";
import { keyAbove, type ToolDefinition } from "./definitions";
import type { Dispatched } from "./dispatched";
import { callsOf } from "./journey";
import { callsOfValue, conventionOf, conventionOfParameters, tablesIn, type Row, type Table } from "./tables";

export function toolsInTables(file: SourceFile, definitions: ToolDefinition[]): Dispatched[] {
  return tablesIn(file, new Set(definitions.map(({ tool }) => tool))).flatMap((table) =>
    table.rows.map((row) => ({
      ...called(row.tool, bodyFor(row.value, isAwaited(table.calls)), table.calls, true),
      anchor: row.key,
      extent: row.node,
      hasReader: table.rows.some(({ tool }) => tool === READER_TOOL),
      route: (writer: Writer) => ({ edits: addRow(table, row, writer) }),
    })),
  );
}

export function carriedTools(definitions: ToolDefinition[]): Dispatched[] {
  const callsByKey = new Map<string, Node[]>();
  return definitions.flatMap(({ tool, nameNode, node, carried }) => {
    if (!carried) return [];
    const key = keyAbove(carried) ?? (carried.child("name") ?? carried).text;
    const calls = callsByKey.get(key) ?? callsOfField(node.file, key);
    callsByKey.set(key, calls);
    return {
      ...called(tool, bodyFor(carried, isAwaited(calls)), calls, true),
      anchor: nameNode,
      extent: node,
      hasReader: false,
      route: (writer: Writer) => ({ edits: [], run: readerFunction(carried, calls, writer) }),
    };
  });
}

/** "looked-up" takes only those that the file reaches through `globals()[name]`, `getattr` or a dictionary. */
export function namesakeTools(
  file: SourceFile,
  definitions: ToolDefinition[],
  which: "looked-up" | "any",
): Dispatched[] {
  if (definitions.length === 0) return [];
  const lookUps = file.nodesOfType("call", "call_expression", "subscript", "subscript_expression");
  const byName = lookUps.filter(isLookUpByName).flatMap(callsOfValue);
  const inTables = lookUps.filter(isLookUpInTable).flatMap(callsOfValue);
  const plain = (name: string): string =>
    name
      .replace(/[_-]/g, "")
      .toLowerCase()
      .replace(/^(tool|handle|execute|run|do)(?=...)/, "");
  const functions = file.nodesOfType(...FUNCTION_TYPES).flatMap((fn) => {
    const name = nameNodeOf(fn);
    return name ? { fn, name } : [];
  });
  const exact = new Map(functions.toReversed().map((it) => [it.name.text, it]));
  const alike = new Map(functions.toReversed().map((it) => [plain(it.name.text), it]));
  return definitions.flatMap(({ tool }) => {
    const match = exact.get(tool) ?? alike.get(plain(tool));
    if (!match) return [];
    const { fn, name } = match;
    const reads = bindingOf(name)?.references ?? [];
    // Putting it in the dictionary that the loop looks names up in is not another use.
    const isRegistered = reads.length === 1 && inTables.length > 0;
    if (which === "looked-up" && !isRegistered && byName.length === 0) return [];
    const isShared = callsOf(fn).length > 0 || (reads.length > 0 && !isRegistered);
    const obstacle = isShared
      ? `other code uses ${name.text} too`
      : decoratorsOf(fn).some(({ text }) => text !== "staticmethod")
        ? "its result goes through a decorator first"
        : undefined;
    return {
      ...called(tool, ownBody(fn, obstacle), isRegistered ? inTables : byName),
      anchor: name,
      extent: fn,
      hasReader: false,
      route(): never {
        throw new Refusal(
          `its function is found by name, so there is no dispatch that ${READER_TOOL} could join`,
        );
      },
    };
  });
}

function isLookUpByName(node: Node): boolean {
  const call = asCall(node);
  if (call?.name === "getattr") return call.args[1] !== undefined && stringValue(call.args[1]) === undefined;
  const object = call ? call.name === "get" && call.receiver : asMember(node)?.object;
  return object ? /^((globals|locals)\(\)|this|globalThis)$/.test(object.text) : false;
}

function isLookUpInTable(node: Node): boolean {
  const call = asCall(node);
  const key = call ? call.name === "get" && call.args[0] : (node.child("index") ?? node.child("subscript"));
  return key ? /name\W*$/i.test(key.text) && !isStringLiteral(key) : false;
}

function callsOfField(file: SourceFile, key: string): Node[] {
  return file
    .nodesOfType("member_expression", "attribute", "subscript", "subscript_expression")
    .filter(
      (node) =>
        asMember(node)?.name === key &&
        /tool|^(t|def\w*|entry|spec|found|match)$|\]$/i.test(asMember(node)?.object.text ?? ""),
    )
    .flatMap(callsOfValue);
}

const isAwaited = (calls: Node[]): boolean =>
  calls.length > 0 && calls.every((call) => /^await/.test(outermost(call).text.replace(/^\(+/, "")));

/** `isListed`: the function is one of a table or a list, which some loop must call all in one way. */
function called(
  tool: string,
  body: Body,
  calls: Node[],
  isListed = false,
): Pick<Dispatched, "tool" | "body" | "exits" | "check" | "guard"> {
  const fn = body.kind === "own" ? body.fn : undefined;
  return {
    tool,
    body,
    exits: calls.length > 0 || !fn ? calls : returnedBy(fn),
    check(definitions) {
      // A caller out of sight may wrap the arguments, as in `handler({ params })`, and `page_ref` with them.
      if (!fn || calls.length > 0 || conventionOfParameters(fn) !== "object") return;
      if (!definitions.every(({ schema }) => schema && takesArguments(fn, schema)))
        throw new Refusal(`it is not plain how its function is given its arguments. ${USE_SERVER}`);
    },
    guard(writer) {
      if (!fn) throw new Refusal("its function is used by other code too");
      return knownConvention(calls, isListed ? fn : undefined) === "keywords"
        ? acceptInSignature(fn, writer)
        : acceptInArguments(fn, writer);
    },
  };
}

function knownConvention(calls: Node[], fn: Node | undefined): "keywords" | "object" {
  if (calls.length === 0) {
    const declared = fn && conventionOfParameters(fn);
    if (!declared) throw new Refusal("the code that calls its function is not in this file");
    return declared;
  }
  const convention = conventionOf(calls);
  if (!convention)
    throw new Refusal("the dispatch does not pass its function the arguments as the model sent them");
  return convention;
}

function addRow({ node, calls }: Table, row: Row, writer: Writer): Edit[] {
  const { file } = node;
  if (row.value.parent !== row.node && row.value !== row.node)
    throw new Refusal("its dictionary holds more than functions");
  requireOpenKeys(node);
  const run = readerFunction(row.value, calls, writer);
  const name = styleOf(file).quote(READER_TOOL);
  if (node.is("array")) return addItem(node, `[${name}, ${run}]`);
  return addItem(node, `${file.dialect.quotesKeys || row.key.is("string") ? name : READER_TOOL}: ${run}`);
}

/** The reader's function, to be called as `sibling` is. */
function readerFunction(sibling: Node, calls: Node[], writer: Writer): string {
  const { file } = sibling;
  const convention = knownConvention(calls, resolveFunction(sibling));
  const reply = (reference: string): string => writer.reply(`${writer.helper("readPage")}(${reference})`);
  if (file.isPython) {
    if (calls.some((call) => isAwaited([call])))
      throw new Refusal(`its functions are awaited, and a lambda for ${READER_TOOL} cannot be`);
    const { quote } = styleOf(file);
    const getsMore = calls.map(asCall).some((call) => call && call.args.length + call.keywords.length > 1);
    if (convention === "object")
      return `lambda args${getsMore ? ", *_, **__" : ""}: ${reply(`args.get(${quote(PAGE_PARAMETER)})`)}`;
    const parameter = `${PAGE_PARAMETER}=${quote("")}`;
    return `lambda ${getsMore ? `*_, ${parameter}, **__` : `${parameter}, **_`}: ${reply(PAGE_PARAMETER)}`;
  }
  const fn = resolveFunction(sibling);
  const awaits =
    (fn && isAsync(fn)) === true ||
    (!fn && isAwaited(calls)) ||
    /^:\s*Promise/.test(fn?.child("return_type")?.text ?? "");
  const isTyped = file.language === "typescript";
  const result = reply(`${isTyped ? `(args as { ${PAGE_PARAMETER}?: string })` : "args"}.${PAGE_PARAMETER}`);
  return `${awaits ? "async " : ""}(args${isTyped ? ": unknown" : ""}) => ${result.startsWith("{") ? `(${result})` : result}`;
}
