// Walks backwards from a result to the reads and the cuts that it comes from, through the whole project.
import { helperExportOf } from "../helper-names";
import { follow } from "../project/follow";
import { bindingOf, type Definition } from "../syntax/bindings";
import { isClass, numberValue } from "../syntax/constants";
import {
  asBinary,
  asCall,
  asConditional,
  asMember,
  elementsOf,
  interpolationsOf,
  isName,
  isStringLiteral,
  literalText,
  outermost,
  unwrap,
  type Call,
} from "../syntax/expressions";
import { enclosingFunction, isAsync, isFunction, returnedBy, yieldsOf } from "../syntax/functions";
import type { Node } from "../syntax/tree";
import type { Write } from "./builders";
import { CALLS, isStandard, operationOf, verbOf } from "./calls";
import { Findings, type Flow } from "./flow";
import {
  argumentFor,
  assignmentInto,
  changesTo,
  enter,
  framesOf,
  functionIn,
  ingredientsOf,
  loopAround,
  methodCallOn,
  type Frame,
} from "./frames";
import { isLeftOpen, rangeInput, type Declared } from "./inputs";
import { isRecord, resolvedValues } from "./kinds";
import { besideError, entriesForModel, isError, isMedia } from "./outcomes";
import { EVERY_ITEM, isSmall, mayBeLarge, ONE_ITEM, RESPONSE_BODY, staysBulky } from "./parts";
import { reachingDefinitions } from "./reaching";
import { isCountLimit, RECEIPT, requestOf } from "./requests";
import { asSlice, effectOf, loopLimit, replacesItsBase, type Slice } from "./slices";
import { libraryKindOf, sourceKindByUse, sourceKindOf, WHAT_IS_READ, type SourceKind } from "./sources";

export function traceResults(results: Node[], tool?: Declared, writes: Write[] = []): Flow {
  const starts = [...results, ...writes.flatMap(({ call, frame }) => (frame ? [] : call.node))];
  const handlers = new Set(starts.flatMap((node) => enclosingFunction(node) ?? []));
  const tracer = new Tracer({ tool, handlers, steps: MAX_STEPS });
  tracer.visitResults(results, WHOLE);
  for (const write of writes) tracer.visitWrite(write);
  return tracer.found.flow();
}

interface Trace {
  tool: Declared;
  /** The functions whose parameters the model fills. */
  handlers: Set<Node>;
  /** How many are left. */
  steps: number;
}

/** What is wanted of the expression being visited. */
interface Want {
  /** The members that are then taken from it, in order. */
  fields: string[];
  /** It is gathered once for each round of a loop. */
  repeated: boolean;
  /** The code that runs once for each of the items that it is gathered from. */
  loops: Node[];
  frame: Frame | undefined;
}

const inLoop = (want: Want, loop: Node | undefined): Want =>
  loop ? { ...want, loops: [...want.loops, loop] } : want;

/** What is wanted of each item of a list that is built from another. */
const itemsOf = (want: Want): Want =>
  want.fields[0] === ONE_ITEM
    ? { ...want, fields: want.fields.slice(1) }
    : { ...want, fields: [], repeated: true };

function runsForEachItem(node: Node, { loops, frame }: Want): boolean {
  const places = [node, ...framesOf(frame).map(({ call }) => call.node)];
  return loops.some((loop) => places.some((place) => loop.contains(place)));
}

const WHOLE: Want = { fields: [], repeated: false, loops: [], frame: undefined };
const MAX_STEPS = 4000;
const MAX_FIELDS = 6;
const MAX_CALL_DEPTH = 8;
const SCALAR =
  /^(number|integer|float|true|false|null|none|undefined|regex|(unary|update)_expression|(unary|not|comparison)_operator)$/;
const END_OF_RANGE =
  /^(?!.*(start|offset|from|skip)).*(lim|max|end|stop|tail|head|count|lines|size|length|num)|^n$/i;
/** Parameters that the framework fills, not the model. */
const CONTEXT = /ctx|context|^(extra|runtime|state|deps|self|cls|config|session|agent|store|wrapper)$/i;

class Tracer {
  readonly found = new Findings();
  private readonly seen = new Map<Node, Set<string>>();

  /** `limiting` lists the limits whose inputs are being traced, since `text = text[:n]` leads back to itself. */
  constructor(
    private readonly trace: Trace,
    private readonly limiting: Node[] = [],
  ) {}

  visitResults(nodes: Node[], want: Want): void {
    for (const node of nodes) {
      if (!isError(node)) this.visit(node, want);
      else if (want.fields.length === 0) this.visitAll(besideError(node), want);
    }
  }

  visitWrite({ call, frame, adds }: Write): void {
    if (adds === "page") this.found.addRead({ kind: "page", node: call.node }, frame);
    else if (adds === "other" && isLeftOpen(call.args, this.trace.tool, isCountLimit))
      this.found.addRead({ kind: "collection", node: call.node }, frame);
    else if (adds === "other")
      this.found.addEnd(call.node, `${quoted(call.callee)}, which adds to the response`);
    else {
      const loop = loopAround(call.receiver ?? call.node);
      this.visitResults(call.args, { ...inLoop(WHOLE, loop), repeated: true, frame });
    }
  }

  private visit(expression: Node, want: Want): void {
    const node = unwrap(expression);
    if (SCALAR.test(node.type) || want.fields[0] === "length" || !this.isNew(node, want)) return;
    if (isMedia(node)) return this.found.addBound(node, "an image or another binary file");
    const slice = asSlice(node);
    if (slice) return this.visitSlice(slice, want);
    if (isName(node)) return this.visitName(node, want);
    if (isStringLiteral(node)) return this.visitAll(interpolationsOf(node), { ...want, fields: [] });

    const call = asCall(node);
    const member = asMember(node);
    if (member && !(call && (sourceKindOf(call) ?? functionIn(call.callee, want.frame)))) {
      const inner = { ...want, fields: [member.name ?? ONE_ITEM, ...want.fields] };
      if (/^(this|self)$/.test(member.object.text)) return this.visitOutside(node, inner);
      return this.visit(member.object, inner);
    }
    if (isRecord(node) && !(call && sourceKindOf(call))) return this.visitEntries(node, want);
    if (call) return this.visitCall(call, want);

    const conditional = asConditional(node);
    if (conditional) return this.visitResults([conditional.whenTrue, conditional.whenFalse], want);
    const binary = asBinary(node);
    if (binary) {
      const joins = /^(\+|%|\||\|\||\?\?|&&|or|and)$/.test(binary.operator);
      return this.visitAll(joins ? [binary.left, binary.right] : [], want);
    }
    const body = /comprehension|generator_expression/.test(node.type) ? node.child("body") : undefined;
    if (body) {
      const item = (body.is("pair") && body.child("value")) || body;
      return this.visit(item, inLoop(itemsOf(want), body));
    }

    const elements = elementsOf(node);
    const position = /^#(\d+)$/.exec(want.fields[0] ?? "")?.[1];
    const chosen =
      position === undefined ? elements : elements?.slice(Number(position), Number(position) + 1);
    if (chosen) this.visitAll(chosen, { ...want, fields: want.fields.slice(1) });
    else if (node.is("spread_element", "list_splat")) this.visitAll(node.children, want);
    else this.end(node, want);
  }

  private visitAll(nodes: Node[], want: Want): void {
    for (const node of nodes) this.visit(node, want);
  }

  private isNew(node: Node, { fields, repeated, frame }: Want): boolean {
    const key = `${fields.join()} ${Number(repeated)} ${frame?.id ?? ""}`;
    const keys = this.seen.get(node) ?? new Set();
    if (keys.has(key)) return false;
    if (fields.length > MAX_FIELDS || --this.trace.steps < 0) {
      this.found.addEnd(node, `${quoted(node)}, too many steps from the result`);
      return false;
    }
    this.seen.set(node, keys.add(key));
    this.found.path.add(node);
    return true;
  }

  /** Nothing is known of this value, which matters unless only a small field of it is wanted. */
  private end(node: Node, { fields }: Want): void {
    if (!isSmall(fields)) return this.found.addEnd(node, quoted(node));
    this.found.hasData = true;
    this.found.addBound(node, "a few picked fields");
  }

  /** A global, or a parameter that no followed call fills. It is as often a call's id as data, so a fix leaves it. */
  private endAtName(name: Node, { fields }: Want): void {
    if (!isSmall(fields)) this.found.ends.push({ node: name, what: quoted(name) });
  }

  /** An import or an object's field. Any code may have filled it, unless it is a constant. */
  private visitOutside(node: Node, want: Want): void {
    const value = follow(node);
    if (!node.is("identifier") || (literalText(value) ?? numberValue(value)) === undefined)
      this.end(node, want);
  }

  private visitEntries(node: Node, want: Want): void {
    const [wanted, ...rest] = want.fields;
    for (const { key, computedKey, value } of entriesForModel(node) ?? []) {
      if (key === undefined && !computedKey) this.visit(value, want);
      else if (wanted === undefined || [ONE_ITEM, EVERY_ITEM, key].includes(wanted))
        this.visit(value, { ...want, fields: rest });
    }
  }

  /** A tracer of its own tells what a limit alone is put on. */
  private behind(limit: Node, values: Node[], want: Want): Findings {
    const tracer = new Tracer(this.trace, [...this.limiting, limit]);
    if (!this.limiting.includes(limit)) tracer.visitAll(values, want);
    return tracer.found;
  }

  private isLeftOpen(limit: Node | undefined, { frame }: Want): boolean {
    const parts = limit ? ingredientsOf(limit, frame).map(({ node }) => node) : [];
    return isLeftOpen(parts, this.trace.tool, (name) => END_OF_RANGE.test(name));
  }

  private visitSlice(slice: Slice, want: Want, effect = effectOf(slice, want.frame)): void {
    const { node, base: value } = slice;
    const isChosen = effect === "pages" || effect === "bounds";
    if (effect === "trims" || (isChosen && this.isLeftOpen(slice.to ?? slice.from, want)))
      return this.visit(value, want);
    const base = this.behind(node, [value], want);
    const holdsData = base.hasData || base.ends.length > 0;
    const isCut =
      staysBulky(want.fields) &&
      (effect === "cuts" ? holdsData : effect === "shortens" && base.readCount > 0 && !want.repeated);
    const range = effect === "pages" ? node : isCut && rangeInput(value, want.frame);
    this.found.addLimited(base, effect !== "bounds" || replacesItsBase(slice));
    if (!holdsData) return;

    if (runsForEachItem(node, want)) {
      if (isCut) this.found.snippets.add(slice);
      if (base.readCount + base.ends.length > 0)
        this.found.addEnd(node, "a cap on each item, with none on their number");
      else this.found.addBound(node, "a few items, each with a cap");
    } else if (range) this.found.addBound(node, "a part that the model chooses, so it can ask for the rest");
    else if (isCut) this.found.cuts.set(node, { slice, frame: want.frame });
    else this.found.addBound(node, "a slice of limited length");
  }

  private visitName(name: Node, outer: Want): void {
    const binding = bindingOf(name);
    if (!binding) return this.endAtName(name, outer);
    // A variable of an enclosing function is the same one, whichever callback reads it.
    const want = { ...outer, frame: framesOf(outer.frame).find(({ fn }) => fn.contains(binding.scope)) };
    const changes = changesTo(binding);
    if (binding.scope.is("root") && want.fields.length > 0) this.found.hasData = true;
    if (binding.scope.is("root") && changes.length > 0) this.end(name, want);
    for (const definition of reachingDefinitions(name, binding)) this.visitDefinition(definition, name, want);
    const [wanted, ...rest] = want.fields;
    for (const use of changes) {
      const [call, assignment] = [methodCallOn(use), assignmentInto(use)];
      if (call && CALLS.gathers.test(call.name) && !isError(call.node)) {
        this.visitGathered(use, call.args, { ...want, fields: rest, repeated: wanted !== ONE_ITEM });
      } else if (
        assignment &&
        (wanted === undefined || [EVERY_ITEM, assignment.key ?? wanted].includes(wanted))
      ) {
        const repeated = want.repeated || assignment.key === undefined;
        this.visitGathered(use, [assignment.value], { ...want, fields: rest, repeated });
      }
    }
    const filler = binding.scope.is("root") ? undefined : handedOut(name);
    if (filler) this.end(filler, want);
  }

  private visitGathered(use: Node, values: Node[], want: Want): void {
    const loop = loopAround(use);
    const limit = loop && loopLimit(loop);
    if (!limit || this.isLeftOpen(limit, want)) return this.visitAll(values, inLoop(want, loop));
    this.found.addLimited(this.behind(use, values, inLoop(want, loop)), false);
    this.found.addBound(limit, "gathered by a loop that stops at a limit");
  }

  private visitDefinition(definition: Definition, use: Node, want: Want): void {
    switch (definition.kind) {
      case "value":
        if (isError(definition.value)) return;
        return this.visit(definition.value, { ...want, fields: [...definition.fields, ...want.fields] });
      case "addition":
        return this.visitGathered(definition.name, [definition.value], { ...want, repeated: true });
      case "element":
        return this.visitItemOf(definition.value, want);
      case "parameter":
        return this.visitParameter(definition, use, want);
      case "import":
        return this.visitOutside(use, want);
      case "declaration":
        return definition.value.is("enum_declaration") ? undefined : this.end(use, want);
      case "empty":
        return;
    }
  }

  private visitItemOf(list: Node, want: Want): void {
    this.visit(list, {
      ...want,
      fields: want.repeated ? [EVERY_ITEM] : [ONE_ITEM, ...want.fields],
      repeated: false,
    });
  }

  private visitParameter(parameter: Extract<Definition, { kind: "parameter" }>, use: Node, want: Want): void {
    const inner = { ...want, fields: [...parameter.fields, ...want.fields] };
    const argument = argumentFor(parameter, want.frame);
    if (argument) return this.visit(argument.node, { ...inner, frame: argument.frame });
    if (argument === null) return;
    if (this.trace.handlers.has(parameter.fn))
      return CONTEXT.test(use.text) ? this.endAtName(use, want) : undefined;
    // A callback gets what the call that it is passed to produces.
    const host = parameter.fn.parent?.parent && asCall(parameter.fn.parent.parent);
    if (host && sourceKindOf(host)) this.visitCall(host, inner);
    else if (host?.receiver && CALLS.iterates.test(host.name)) this.visitItemOf(host.receiver, inner);
    else if (host?.receiver && CALLS.delivers.test(host.name)) this.visit(host.receiver, inner);
    else this.endAtName(use, want.repeated ? WHOLE : want);
  }

  private visitCall(call: Call, want: Want): void {
    const { name, args, callee, node } = call;
    if (helperExportOf(callee)) {
      this.found.isPaged = true;
      return;
    }
    const fn = functionIn(callee, want.frame);
    // A shared cutter is judged where it is called, which is also where a fix can drop it.
    if (args[0] && CALLS.truncates.test(name) && fn?.file !== node.file) {
      const to = args[1] && numberValue(args[1]) !== undefined ? args[1] : undefined;
      const slice = { node, base: args[0], from: undefined, to };
      return this.visitSlice(slice, want, to ? effectOf(slice, want.frame) : "cuts");
    }
    if (!fn) return this.visitLibraryCall(operationOf(call), want);

    const { found } = this;
    const [reads, cuts, bounds, ends] = [
      found.readCount,
      found.cuts.size,
      found.bounds.length,
      found.ends.length,
    ];
    this.visitFunction(fn, call, want);
    const isOpaque =
      found.ends.length > ends &&
      found.readCount === reads &&
      found.cuts.size === cuts &&
      found.bounds.length === bounds;
    // Where a client's code leads nowhere, its method is judged like a library's.
    const kind = isOpaque && fn.closest(isClass) && (sourceKindOf(call) ?? libraryKindOf(call, want.frame));
    if (kind && (kind !== "list" || isAsync(fn))) this.visitRead(kind, call, want);
  }

  private visitFunction(fn: Node, call: Call, want: Want): void {
    const frames = framesOf(want.frame);
    if (frames.some((frame) => frame.call.node === call.node)) return;
    const [returned, yielded] = [returnedBy(fn), yieldsOf(fn)];
    // With no result of its own, it is abstract.
    if (frames.length >= MAX_CALL_DEPTH || returned.length + yielded.length === 0)
      return this.end(call.callee, want);
    const inner = { ...want, frame: enter(call, fn, want.frame) };
    this.visitResults(returned, inner);
    this.visitResults(yielded, { ...inner, fields: want.fields.slice(1), repeated: true });
  }

  private visitLibraryCall(call: Call, want: Want): void {
    const { name, receiver, args, callee, node } = call;
    const { found } = this;
    if (receiver && args.length === 0 && /^(json|text)$/.test(name))
      return this.visit(receiver, { ...want, fields: [RESPONSE_BODY, ...want.fields] });
    const known = sourceKindOf(call);
    if (known) return this.visitRead(known, call, want);
    if (CALLS.reduces.test(name) || CALLS.stamps.test(name) || receiver?.text === "Math") return;
    if (CALLS.picksRows.test(name)) return found.addBound(node, "a limited number of rows");
    if (name === "Promise") {
      const values = resolvedValues(call);
      const onlyRejects = /^\(_\w*,/.test(args[0]?.text ?? "");
      return values.length > 0 || onlyRejects ? this.visitResults(values, want) : this.end(callee, want);
    }

    const [first] = args;
    const callback =
      first && (isName(first) || isFunction(first) || asMember(first))
        ? functionIn(first, want.frame)
        : undefined;
    if (receiver && (CALLS.picksItem.test(name) || (name === "find" && callback)))
      return this.visitItemOf(receiver, { ...want, repeated: name === "readline" && want.repeated });
    if (callback && receiver && /^(map|flatMap|reduce|then)$/.test(name)) {
      const inner = name === "then" ? want : itemsOf(want);
      if (first?.contains(callback))
        return this.visitAll(returnedBy(callback), inLoop(inner, name === "then" ? undefined : callback));
      if (name !== "then") return this.visitItemOf(receiver, inner);
      return this.visitFunction(callback, { ...call, args: [receiver], receiver: undefined }, inner);
    }
    if (callback && CALLS.runs.test(name))
      return this.visitFunction(callback, { ...call, args: args.slice(1), receiver: undefined }, want);

    const values = [...args, ...call.keywords.map(({ value }) => value)].filter((it) => !isFunction(it));
    const guessed = libraryKindOf(call, want.frame);
    if (guessed) return this.visitRead(guessed, call, want);
    if (CALLS.converts.test(name) && (receiver ?? isStandard(call)))
      return this.visitAll(receiver && !isStandard(call) ? [...values, receiver] : values, want);
    if (receiver && CALLS.reshapes.test(name)) return this.visit(receiver, want);
    if (receiver && name === "get" && !want.fields.includes(RESPONSE_BODY))
      return this.visit(receiver, { ...want, fields: [ONE_ITEM, ...want.fields] });
    const asksModel = CALLS.asksModel.test(callee.text);
    if (
      verbOf(name) === "writes" &&
      !asksModel &&
      !CALLS.passesOn.test(name) &&
      !want.fields.some((it) => staysBulky([it]) && it !== "data")
    ) {
      found.hasReceipt = true;
      return found.addBound(node, RECEIPT.why);
    }
    const passesOn = (CALLS.passesOn.test(name) || CALLS.converts.test(name)) && !asksModel;
    const shown = passesOn ? undefined : sourceKindByUse(want.fields);
    if (shown) return this.visitRead(shown, call, want);

    this.end(callee, want);
    if (passesOn) this.visitAll(values, want);
    // A transaction, a span or a lock gives what its callback does.
    for (const inline of args.filter(isFunction)) this.visitResults(returnedBy(inline), want);
    if (receiver) this.visit(receiver, want);
  }

  private visitRead(kind: SourceKind, call: Call, want: Want): void {
    const { fields, frame, loops } = want;
    const { found } = this;
    const { node } = call;
    const isOutput = kind === "command" && fields.length === 1 && fields[0] !== ONE_ITEM && !isSmall(fields);
    const isWhole =
      isOutput || staysBulky(fields) || (kind === "list" && mayBeLarge(fields) && fields.at(-1) !== ONE_ITEM);
    if (!isWhole && !mayBeLarge(fields)) {
      found.hasData = true;
      return found.addBound(node, "a few picked fields");
    }
    const request = requestOf(kind, call, frame, this.trace.tool);
    if (request.size === "unknown") return found.addEnd(node, request.why);
    const joinsPages =
      request.size === "limited" &&
      runsForEachItem(node, {
        ...want,
        loops: loops.filter((loop) => loop.is("while_statement", "do_statement")),
      });
    if (request.size === "whole" || joinsPages)
      return isWhole
        ? found.addRead({ kind, node }, frame)
        : found.addEnd(node, `a part of ${WHAT_IS_READ[kind]}`);
    found[request.size === "receipt" ? "hasReceipt" : "hasData"] = true;
    found.addBound(node, request.why);
  }
}

/** The call that an empty list, object or buffer is handed to as a statement of its own, and that may fill it. */
function handedOut(name: Node): Node | undefined {
  const binding = bindingOf(name);
  const isEmpty = binding?.definitions.some(
    (it) => it.kind === "value" && /^(\[\]|\{\})$/.test(it.value.text),
  );
  return (isEmpty ? (binding?.references ?? []) : [])
    .flatMap(
      ({ parent }) =>
        (parent?.is("arguments", "argument_list") && parent.parent && asCall(parent.parent)) || [],
    )
    .find(
      ({ node, callee }) =>
        outermost(node).parent?.is("expression_statement") &&
        !/log|print|console/i.test(callee.text) &&
        !CALLS.gathers.test(asCall(node)?.name ?? ""),
    )?.callee;
}

function quoted({ text }: Node): string {
  const line = text.replace(/\s+/g, " ");
  return `\`${line.length > 60 ? `…${line.slice(-59)}` : line}\``;
}
