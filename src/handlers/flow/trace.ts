// Walks backwards from a result to the reads and the cuts that it comes from, through the whole project.
import { helperExportOf } from "../helper-names";
import { follow } from "../project/follow";
import { bindingOf, type Binding, type Definition } from "../syntax/bindings";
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
  unwrap,
  type Call,
} from "../syntax/expressions";
import {
  enclosingFunction,
  isAsync,
  isFunction,
  parametersOf,
  passedParametersOf,
  returnedBy,
  yieldsOf,
} from "../syntax/functions";
import type { Node } from "../syntax/tree";
import type { Write } from "./builders";
import { CALLS, isAwaited, isBuiltIn, operationOf } from "./calls";
import { addsToItself, changeAt, changesTo, handedOut, startsEmpty } from "./changes";
import { Findings, type Flow } from "./flow";
import { argumentFor, enter, framesOf, functionIn, functionsBehind, loopAround } from "./frames";
import { isRuledOut, lengthGuardBefore } from "./guards";
import { kindByName } from "./guesses";
import { isLeftOpen, type Declared } from "./inputs";
import { isRecord } from "./kinds";
import { visitLibraryCall, visitNamesakes, visitRead } from "./library";
import { visitBase64, visitGathered, visitSlice } from "./limits";
import { besideError, encodedIn, entriesForModel, isError, isMedia } from "./outcomes";
import { EVERY_ITEM, isConversion, isSmall, ONE_ITEM, shortened } from "./parts";
import { reachingDefinitions } from "./reaching";
import { isCountLimit } from "./requests";
import { asSlice, effectOf } from "./slices";
import { sourceKindOf } from "./sources";
import { inLoop, itemsOf, WHOLE, type Walker, type Want } from "./walk";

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

const MAX_STEPS = 4000;
const MAX_CALL_DEPTH = 8;
const SCALAR =
  /^(number|integer|float|true|false|null|none|undefined|regex|(unary|update)_expression|(unary|not|comparison)_operator)$/;
/** Parameters that the framework fills, not the model. */
const CONTEXT = /ctx|context|^(extra|runtime|state|deps|self|cls|config|session|agent|store|wrapper)$/i;

class Tracer implements Walker {
  readonly found = new Findings();
  private readonly seen = new Map<Node, Set<string>>();

  /** `limiting` lists the limits whose inputs are being traced, since `text = text[:n]` leads back to itself. */
  constructor(
    private readonly trace: Trace,
    private readonly limiting: Node[] = [],
  ) {}

  get tool(): Declared {
    return this.trace.tool;
  }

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

  visit(expression: Node, asked: Want): void {
    const node = unwrap(expression);
    const want = { ...asked, fields: shortened(asked.fields) };
    if (SCALAR.test(node.type) || want.fields[0] === "length" || !this.isNew(node, want)) return;
    const encoded = encodedIn(node);
    if (encoded) return visitBase64(this, node, encoded, want);
    if (isMedia(node)) return this.found.addBound(node, "an image or another binary file");
    const slice = asSlice(node);
    if (slice) return visitSlice(this, slice, want);
    if (isName(node)) return this.visitName(node, want);
    if (isStringLiteral(node)) return this.visitAll(interpolationsOf(node), { ...want, fields: [] });

    const call = asCall(node);
    const member = asMember(node);
    if (
      member &&
      !(call && (isAwaited(node) || (sourceKindOf(call) ?? functionIn(call.callee, want.frame))))
    ) {
      const inner = { ...want, fields: [member.name ?? ONE_ITEM, ...want.fields] };
      if (/^(this|self)$/.test(member.object.text)) return this.visitField(node, inner);
      return this.visit(member.object, inner);
    }
    const isOwnRecord = call?.name === "cls" && call.args.length === 0;
    if ((isRecord(node) || isOwnRecord) && !(call && sourceKindOf(call)))
      return this.visitEntries(node, want);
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
    else if (isFunction(node)) this.visitResults(returnedBy(node), want);
    else this.end(node, want);
  }

  visitAll(nodes: Node[], want: Want): void {
    for (const node of nodes) this.visit(node, want);
  }

  private isNew(node: Node, { fields, repeated, isOwner, frame }: Want): boolean {
    const key = `${fields.join()} ${Number(repeated)}${Number(isOwner)} ${frame?.id ?? ""}`;
    const keys = this.seen.get(node) ?? new Set();
    if (keys.has(key)) return false;
    if (--this.trace.steps < 0) {
      this.found.addEnd(node, `${quoted(node)}, too many steps from the result`);
      return false;
    }
    this.seen.set(node, keys.add(key));
    this.found.path.add(node);
    return true;
  }

  end(node: Node, { fields }: Want): void {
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

  /** A method that is called on a record gives out that record's fields. */
  private visitField(node: Node, want: Want): void {
    this.visitOutside(node, want);
    const owner = node.closest(isClass);
    const frame = framesOf(want.frame).find(
      ({ call, fn }) =>
        owner?.contains(fn) && call.receiver && !/^(this|self|cls|super\b.*)$/.test(call.receiver.text),
    );
    if (frame?.call.receiver && !want.isOwner)
      this.visit(frame.call.receiver, { ...want, frame: frame.caller });
  }

  private visitEntries(node: Node, want: Want): void {
    const [wanted, ...rest] = isConversion(want.fields[0]) ? [] : want.fields;
    const entries = entriesForModel(node) ?? [];
    for (const { key, computedKey, value } of entries) {
      if (key === undefined && !computedKey) this.visit(value, want);
      else if (wanted === undefined || [ONE_ITEM, EVERY_ITEM, key].includes(wanted))
        this.visit(value, { ...want, fields: rest });
    }
    // A class may work a field out from those that it is given.
    const isGiven =
      wanted === undefined || entries.some(({ key }) => [ONE_ITEM, EVERY_ITEM, key].includes(wanted));
    if (!isGiven && asCall(node)) this.end(asCall(node)?.callee ?? node, want);
  }

  behind(limit: Node, walk: (walker: Walker) => void): Findings {
    const tracer = new Tracer(this.trace, [...this.limiting, limit]);
    if (!this.limiting.includes(limit)) walk(tracer);
    return tracer.found;
  }

  private visitName(name: Node, outer: Want): void {
    const binding = bindingOf(name);
    if (isBuiltIn(name)) return;
    if (!binding) return this.endAtName(name, outer);
    // A variable of an enclosing function is the same one, whichever callback reads it.
    const want = { ...outer, frame: framesOf(outer.frame).find(({ fn }) => fn.contains(binding.scope)) };
    const guard = lengthGuardBefore(name, binding, want.frame);
    if (guard && !this.limiting.includes(guard)) {
      const guarded = this.behind(guard, (tracer) => tracer.visit(name, outer));
      this.found.addLimited(guarded, false);
      if (guarded.hasData || guarded.ends.length > 0)
        this.found.addEnd(guard, "a test that turns a long result away");
      return;
    }
    const changes = changesTo(binding);
    if (binding.scope.is("root") && want.fields.length > 0) this.found.hasData = true;
    if (binding.scope.is("root") && changes.length > 0) this.end(name, want);
    for (const definition of reachingDefinitions(name, binding))
      if (!isRuledOut(definition.name, want.frame)) this.visitDefinition(definition, name, want);
    for (const use of changes) this.visitChange(use, want);
    if (!binding.scope.is("root") && startsEmpty(binding)) this.visitFillers(binding, want);
  }

  /** The functions that an empty list is handed to, as in `walk(folder, found)`. */
  private visitFillers(binding: Binding, want: Want): void {
    for (const { call, position } of handedOut(binding)) {
      const frames = framesOf(want.frame);
      const fn = functionIn(call.callee, want.frame);
      if (frames.some((frame) => frame.fn === fn)) continue;
      const name = fn && passedParametersOf(fn)[position]?.pattern;
      const parameter = name && bindingOf(name);
      if (!parameter || frames.length >= MAX_CALL_DEPTH) this.end(call.callee, want);
      else {
        const inner = { ...want, frame: enter(call, fn, want.frame) };
        for (const use of changesTo(parameter)) this.visitChange(use, inner);
        this.visitFillers(parameter, inner);
      }
    }
  }

  /** `rows.push(row)` or `result.text = body`, also further in, as in `result["rows"].append(row)`. */
  private visitChange(use: Node, want: Want): void {
    const change = changeAt(use);
    if (!change || isError(change.node)) return;
    const isWanted = change.keys.every((key, at) => {
      const wanted = want.fields[at];
      return key === undefined || wanted === undefined || [key, EVERY_ITEM].includes(wanted);
    });
    if (!isWanted) return;
    const fields = want.fields.slice(change.keys.length);
    const repeated = change.keys.some((key, at) => key === undefined && want.fields[at] !== ONE_ITEM);
    visitGathered(this, use, change.values, { ...want, fields, repeated: repeated || want.repeated });
  }

  private visitDefinition(definition: Definition, use: Node, want: Want): void {
    switch (definition.kind) {
      case "value":
        if (isError(definition.value)) return;
        if (addsToItself(definition.name, definition.value))
          return visitGathered(this, definition.name, [definition.value], want);
        return this.visit(definition.value, { ...want, fields: [...definition.fields, ...want.fields] });
      case "addition":
        return visitGathered(this, definition.name, [definition.value], { ...want, repeated: true });
      case "element":
        // A position, as in `for key, value in`, may be one that `items()` or `enumerate()` made.
        return this.visitItemOf(definition.value, {
          ...want,
          fields: [...definition.fields.filter((it) => !it.startsWith("#")), ...want.fields],
        });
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

  visitItemOf(list: Node, want: Want): void {
    this.visit(list, {
      ...want,
      fields: want.repeated ? [EVERY_ITEM] : [ONE_ITEM, ...want.fields],
      repeated: false,
      isOwner: want.isOwner && !want.repeated,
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
    const followsError =
      parameter.position > 0 && /^_?e(rr(or)?)?$/.test(parametersOf(parameter.fn)[0]?.pattern.text ?? "");
    if (host && (sourceKindOf(host) ?? (followsError && !CALLS.iterates.test(host.name))))
      this.visitCall(host, inner);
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
      return visitSlice(this, slice, want, to ? effectOf(slice, want.frame) : "cuts");
    }
    if (!fn) {
      const choices = functionsBehind(callee, want.frame);
      for (const choice of choices) this.visitFunction(choice, call, want);
      if (choices.length === 0 && !visitNamesakes(this, call, want))
        visitLibraryCall(this, operationOf(call), want);
      return;
    }

    const { found } = this;
    const progress = (): number => found.readCount + found.limitCount + found.cuts.size;
    const [before, ends] = [progress(), found.ends.length];
    this.visitFunction(fn, call, want);
    const isOpaque = found.ends.length > ends && progress() === before;
    // Where a client's code leads nowhere, its method is judged like a library's.
    const kind = isOpaque && fn.closest(isClass) && (sourceKindOf(call) ?? kindByName(call, want.frame));
    if (kind && (kind !== "list" || isAsync(fn))) visitRead(this, kind, call, want);
  }

  visitFunction(fn: Node, call: Call, want: Want): void {
    const frames = framesOf(want.frame);
    if (frames.some((frame) => frame.call.node === call.node)) return;
    const [returned, yielded] = [returnedBy(fn), yieldsOf(fn)];
    // With no result of its own, it is abstract.
    if (frames.length >= MAX_CALL_DEPTH || returned.length + yielded.length === 0)
      return this.end(call.callee, want);
    const inner = { ...want, frame: enter(call, fn, want.frame) };
    const reached = returned.filter((node) => !isRuledOut(node, inner.frame));
    this.visitResults(reached, inner);
    this.visitResults(yielded, { ...inner, fields: want.fields.slice(1), repeated: true });
  }
}

function quoted({ text }: Node): string {
  const line = text.replace(/\s+/g, " ");
  return `\`${line.length > 60 ? `…${line.slice(-59)}` : line}\``;
}
