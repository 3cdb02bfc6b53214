// What a call gives whose code is not the project's own: its input in another form, something small, or a read.
import { methodsNamed } from "../project/namesakes";
import { importOf } from "../syntax/constants";
import { asMember, isName, isStringLiteral, type Call } from "../syntax/expressions";
import { isFunction, returnedBy } from "../syntax/functions";
import type { Node } from "../syntax/tree";
import { CALLS, isAwaited, isBuiltIn, isStandard, verbOf, wordsOf } from "./calls";
import { functionIn } from "./frames";
import { kindByName, kindByUse, reachesOutside, weakKindOf } from "./guesses";
import { resolvedValues } from "./kinds";
import {
  CONTENT,
  EVERY_ITEM,
  insideWrappers,
  isSmall,
  mayBeLarge,
  ONE_ITEM,
  RESPONSE_BODY,
  staysBulky,
  TABLE,
} from "./parts";
import { namesFew } from "./purposes";
import { hasOwnLimit, ONE_PAGE, RECEIPT, requestOf, takesNumber } from "./requests";
import { isForeign, sourceKindOf, WHAT_IS_READ, type SourceKind } from "./sources";
import { inLoop, itemsOf, runsForEachItem, type Walker, type Want } from "./walk";

export function visitLibraryCall(walker: Walker, call: Call, want: Want): void {
  const { name, receiver, args, node } = call;
  if (receiver && args.length === 0 && /^(json|text)$/.test(name))
    return walker.visit(receiver, { ...want, fields: [RESPONSE_BODY, ...want.fields] });
  const known = sourceKindOf(call);
  if (known) return visitRead(walker, known, call, want);
  if (CALLS.reduces.test(name) || CALLS.stamps.test(name) || /^(Math|math|Intl)$/.test(receiver?.text ?? ""))
    return;
  if (CALLS.picksRows.test(name)) return walker.found.addLimit(node, "a limited number of rows");
  if (visitCallback(walker, call, want)) return;
  const named = kindByName(call, want.frame);
  if (named) return visitRead(walker, named, call, want);
  if (!visitConversion(walker, call, want)) visitUnknown(walker, call, want);
}

/**
 * False unless methods of the call's name read or limit something. The call may be a library's after all, so they
 * never make a result bounded, and a fix never goes to a cut in them.
 */
export function visitNamesakes(walker: Walker, call: Call, want: Want): boolean {
  const { callee, name, node, receiver } = call;
  if (!receiver || want.isOwner || sourceKindOf(call) || isForeign(callee)) return false;
  const methods = methodsNamed(node.file, name).filter((method) => !method.contains(node));
  const inner = walker.behind(node, (probe) => {
    for (const method of methods) probe.visitFunction(method, call, want);
  });
  const { unbounded, cuts } = inner.flow();
  const reads = unbounded.filter(({ isGuess }) => !isGuess);
  if (cuts.length > 0 || reads.length + inner.limitCount === 0) return false;
  walker.found.addLimited(inner, false);
  for (const read of reads) walker.found.addRead(read, want.frame);
  walker.end(callee, want);
  return true;
}

/** False unless the call gives what a function that it is handed does, or an item that one picks. */
function visitCallback(walker: Walker, call: Call, want: Want): boolean {
  const { name, receiver, args, callee } = call;
  if (name === "Promise") {
    const values = resolvedValues(call);
    const onlyRejects = /^\(_\w*,/.test(args[0]?.text ?? "");
    if (values.length > 0 || onlyRejects) walker.visitResults(values, want);
    else walker.end(callee, want);
    return true;
  }
  const [first, ...rest] = args.slice(name === "run_in_executor" ? 1 : 0);
  const mayBeCode = first && (isName(first) || isFunction(first) || asMember(first));
  const callback = mayBeCode ? functionIn(first, want.frame) : undefined;

  if (receiver && (CALLS.picksItem.test(name) || (name === "find" && callback))) {
    walker.visitItemOf(receiver, { ...want, repeated: name === "readline" && want.repeated });
  } else if (callback && receiver && /^(map|flatMap|reduce|then)$/.test(name)) {
    const inner = name === "then" ? want : itemsOf(want);
    if (first?.contains(callback))
      walker.visitAll(returnedBy(callback), inLoop(inner, name === "then" ? undefined : callback));
    else if (name !== "then") walker.visitItemOf(receiver, inner);
    else walker.visitFunction(callback, { ...call, args: [receiver], receiver: undefined }, inner);
  } else if (callback && CALLS.runs.test(name)) {
    walker.visitFunction(callback, { ...call, args: rest, receiver: undefined }, want);
  } else if (first && CALLS.runsInThread.test(name)) {
    // `to_thread(client.list, folder)` is `client.list(folder)`.
    const method = asMember(first);
    if (!method?.name && !isName(first)) walker.visit(first, want);
    else {
      const direct = {
        callee: first,
        name: method?.name ?? first.text,
        receiver: method?.object,
        args: rest,
      };
      visitLibraryCall(walker, { ...call, ...direct }, want);
    }
  } else return false;
  return true;
}

const valuesOf = ({ args, keywords }: Call): Node[] =>
  [...args, ...keywords.map(({ value }) => value)].filter((it) => !isFunction(it));

/** False unless the call surely gives back what it is given, or is called on. */
function visitConversion(walker: Walker, call: Call, want: Want): boolean {
  const { name, receiver, args, keywords, node } = call;
  const [first] = args;
  if (first && (CALLS.decodes.test(name) || (name === "from" && /^.base64/.test(args[1]?.text ?? "")))) {
    // What a service sends in base64 is a file's or a message's content.
    walker.visit(first, { ...want, fields: [CONTENT], isOwner: false });
  } else if (CALLS.converts.test(name) && (isStandard(call) || (receiver && !isModule(receiver)))) {
    const values = valuesOf(call);
    // These put each value under another key.
    const inner = /^(fromEntries|entries|values|keys)$/.test(name) ? itemsOfRecord(want) : want;
    walker.visitAll(receiver && !isStandard(call) ? [...values, receiver] : values, inner);
  } else if (receiver && node.file.isPython && !isModule(receiver) && printsTable(call)) {
    walker.visit(receiver, { ...want, fields: [TABLE] });
  } else if (first && name === "decode" && /decoder/i.test(receiver?.text ?? "")) {
    walker.visit(first, { ...want, fields: [CONTENT] });
  } else if (first && name === "exec" && /^\/|^re$|regex|pattern|_RE$/i.test(receiver?.text ?? "")) {
    walker.visit(first, want);
  } else if (receiver && reshapes(call)) {
    walker.visit(receiver, name.startsWith("read") ? { ...want, fields: [CONTENT] } : want);
  } else if (receiver && name === "get" && isLookUp(call) && !want.fields.includes(RESPONSE_BODY)) {
    walker.visit(receiver, { ...want, fields: [ONE_ITEM, ...want.fields] });
  } else if (first && isStringLiteral(first) && first.field === "arguments" && keywords.length === 0) {
    // A tagged template.
    walker.visit(first, want);
  } else return false;
  return true;
}

const isModule = (node: Node): boolean => importOf(node)?.name === "*";

const itemsOfRecord = (want: Want): Want => (want.fields[0] === ONE_ITEM ? want : { ...want, fields: [] });

const printsTable = ({ name, args, keywords }: Call): boolean =>
  /^to_(csv|markdown|string|html)$/.test(name) ||
  (/^to_(dict|json)$/.test(name) && (args.length > 0 || keywords.some(({ key }) => key === "orient")));

/** A client's `read(path)` is a read of its own, and a data frame's `drop` is no receipt. */
const reshapes = ({ name, receiver, args }: Call): boolean =>
  (CALLS.reshapes.test(name) && !(/^(read|exec|execute)$/.test(name) && args.length > 0)) ||
  (CALLS.reshapesTable.test(name) && /^(\w+_)?(df|data|frame)\b/.test(receiver?.text ?? ""));

/** A dictionary's `get` takes a key, and a client's takes options. */
const isLookUp = ({ args: [key], keywords, node }: Call): boolean =>
  !isAwaited(node) &&
  key !== undefined &&
  keywords.length === 0 &&
  !key.is("object") &&
  !/^(url|endpoint)$/.test(key.text);

function visitUnknown(walker: Walker, call: Call, want: Want): void {
  const { name, receiver, args, callee, node } = call;
  const { found, tool } = walker;
  const asksModel = CALLS.asksModel.test(callee.text) && !/^(get|list|fetch|read)/.test(name);
  const isWrapper = CALLS.passesOn.test(name) || CALLS.converts.test(name);
  if (
    verbOf(name) === "writes" &&
    !asksModel &&
    !isWrapper &&
    !want.fields.some((it) => staysBulky([it]) && it !== "data")
  )
    return found.addReceipt(node, RECEIPT.why);
  const isOutside = !asksModel && reachesOutside(call);
  const passesOn =
    !asksModel && (isWrapper || (/^[A-Z]/.test(name) && want.fields.length === 0 && !want.isOwner));
  const shown = isWrapper && !asksModel ? undefined : kindByUse(want.fields);
  if (shown) return visitRead(walker, shown, call, want);
  const guessed = isOutside && !want.isOwner ? weakKindOf(call, want, tool) : undefined;
  if (isOutside && !want.isOwner && (hasOwnLimit(call) || (guessed === "list" && takesNumber(call))))
    return visitRead(walker, guessed === "command" ? "document" : (guessed ?? "list"), call, want);

  // What it is given or called on may be a read that is known for sure.
  const before = found.readCount + found.limitCount;
  walker.end(callee, want);
  if (passesOn) walker.visitAll(valuesOf(call), want);
  // A transaction, a span or a lock gives what its callback does.
  for (const inline of args.filter(isFunction)) walker.visitResults(returnedBy(inline), want);
  if (receiver && !isModule(receiver) && !isBuiltIn(receiver)) {
    const isForEachItem = want.repeated && runsForEachItem(node, want) && CALLS.picksCell.test(name);
    const fields = isForEachItem ? [EVERY_ITEM] : want.fields;
    walker.visit(receiver, { ...want, fields, isOwner: want.isOwner || !CALLS.serialises.test(name) });
  }
  if (guessed && found.readCount + found.limitCount === before) visitRead(walker, guessed, call, want, true);
}

export function visitRead(
  { found, tool }: Walker,
  kind: SourceKind,
  call: Call,
  want: Want,
  isGuess = false,
): void {
  const { fields, frame, loops } = want;
  const { node } = call;
  const isOutput = kind === "command" && fields.length === 1 && fields[0] !== ONE_ITEM && !isSmall(fields);
  const isItems = kind === "list" ? mayBeLarge(fields) && fields.at(-1) !== ONE_ITEM : isOwnList(fields);
  if (!isOutput && !staysBulky(fields) && !mayBeLarge(fields)) {
    found.hasData = true;
    return found.addBound(node, "a few picked fields");
  }
  const asked = requestOf(kind, call, want, tool);
  const joinsPages =
    (asked.size === "limited" || asked === ONE_PAGE) &&
    runsForEachItem(node, { ...want, loops: loops.filter((it) => it.is("while_statement", "do_statement")) });
  if (asked.size === "whole" || joinsPages) {
    const isWhole = isOutput || staysBulky(fields) || isItems;
    return isWhole
      ? found.addRead({ kind, node, isGuess }, frame)
      : found.addEnd(node, `a part of ${WHAT_IS_READ[kind]}`);
  }
  if (asked.size === "unknown") return found.addEnd(node, asked.why);
  if (asked.size === "receipt") return found.addReceipt(node, asked.why);
  found.hasData = true;
  found.addLimit(node, asked.why);
}

/** A list at the top of an answer, as in `{"files": […]}`. */
function isOwnList(fields: string[]): boolean {
  const [only = "", another] = insideWrappers(fields);
  return another === undefined && /(?<!name)s$/i.test(only) && !namesFew(wordsOf(only));
}
