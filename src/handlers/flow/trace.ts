// Walks backwards from a result to the reads and the cuts that it comes from.
import { helperExportOf } from "../helper-names";
import { bindingOf, type Definition } from "../syntax/bindings";
import { resolveFunction } from "../syntax/constants";
import {
  asBinary,
  asCall,
  asConditional,
  asMember,
  elementsOf,
  interpolationsOf,
  isName,
  isStringLiteral,
  unwrap,
  type Call,
} from "../syntax/expressions";
import { returnedBy } from "../syntax/functions";
import type { Node } from "../syntax/tree";
import { CALLS } from "./calls";
import { argumentFor, assignmentInto, changesTo, loopAround, methodCallOn, type Frame } from "./frames";
import { isRecord, resolvedValues } from "./kinds";
import { besideError, entriesForModel, isError, isMedia } from "./outcomes";
import { reachingDefinitions } from "./reaching";
import { asSlice, effectOf, replacesItsBase, type Slice } from "./slices";
import {
  isLimited,
  RESPONSE_BODY,
  sourceKindByUse,
  sourceKindOf,
  staysBulky,
  type SourceKind,
} from "./sources";

export interface Cut {
  slice: Slice;
  frame: Frame | undefined;
}

export interface Flow {
  /** Reads that reach the result whole. */
  unbounded: Array<{ kind: SourceKind; node: Node }>;
  cuts: Cut[];
  /** Caps on each item of a list, which keep several items in view. */
  snippets: Slice[];
  /** It passes through the paging helper. */
  isPaged: boolean;
  /** It holds something other than constants and the model's own arguments. */
  carriesData: boolean;
  /** Every expression on the way. */
  path: Set<Node>;
}

export function traceResults(results: Node[]): Flow {
  const tracer = new Tracer();
  tracer.visitResults(results, WHOLE);
  return tracer.flow();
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

function runsForEachItem(node: Node, { loops, frame }: Want): boolean {
  const places = [node];
  for (let caller = frame; caller; caller = caller.caller) places.push(caller.call.node);
  return loops.some((loop) => places.some((place) => loop.contains(place)));
}

const WHOLE: Want = { fields: [], repeated: false, loops: [], frame: undefined };
const ONE_ITEM = "[]";
const EVERY_ITEM = "*";
const MAX_STEPS = 4000;
const MAX_FIELDS = 6;

class Tracer {
  private readonly reads = new Map<Node, SourceKind>();
  private readonly limitedReads = new Set<Node>();
  private readonly cuts = new Map<Node, Cut>();
  private readonly snippets = new Set<Slice>();
  private readonly seen = new Map<Node, Set<string>>();
  private readCount = 0;
  private dataCount = 0;
  private isPaged = false;
  private modelPages = false;

  /** `slicing` lists the slices whose bases are being traced, since `text = text[:n]` leads back to itself. */
  constructor(
    private readonly slicing: Node[] = [],
    private readonly budget = { steps: MAX_STEPS },
  ) {}

  flow(): Flow {
    const quiet = this.isPaged || this.modelPages;
    const unbounded = [...this.reads].filter(([node]) => !this.limitedReads.has(node));
    return {
      unbounded: quiet ? [] : unbounded.map(([node, kind]) => ({ kind, node })),
      cuts: quiet ? [] : [...this.cuts.values()],
      snippets: [...this.snippets],
      isPaged: this.isPaged,
      carriesData: this.dataCount > 0,
      path: new Set(this.seen.keys()),
    };
  }

  visit(expression: Node, want: Want): void {
    const node = unwrap(expression);
    if (!this.isNew(node, want) || isMedia(node)) return;
    const whole = { ...want, fields: [] };
    const slice = asSlice(node);
    if (slice) return this.visitSlice(slice, want);
    if (isName(node)) return this.visitName(node, want);
    if (isStringLiteral(node)) return this.visitAll(interpolationsOf(node), whole);

    const call = asCall(node);
    const member = asMember(node);
    if (member && !(call && sourceKindOf(call))) {
      if (/^(this|self)$/.test(member.object.text)) this.dataCount++;
      return this.visit(member.object, { ...want, fields: [member.name ?? ONE_ITEM, ...want.fields] });
    }
    if (isRecord(node) && !(call && sourceKindOf(call))) return this.visitEntries(node, want);
    if (call) return this.visitCall(call, want);

    const conditional = asConditional(node);
    if (conditional) return this.visitResults([conditional.whenTrue, conditional.whenFalse], want);
    const binary = asBinary(node);
    if (binary && /^(\+|%|\||\|\||\?\?|&&|or|and)$/.test(binary.operator))
      return this.visitAll([binary.left, binary.right], want);
    const body = /comprehension|generator_expression/.test(node.type) ? node.child("body") : undefined;
    if (body) {
      const item = (body.is("pair") && body.child("value")) || body;
      return this.visit(item, { ...inLoop(whole, body), repeated: true });
    }

    const elements = elementsOf(node);
    const position = /^#(\d+)$/.exec(want.fields[0] ?? "")?.[1];
    const chosen =
      position === undefined ? elements : elements?.slice(Number(position), Number(position) + 1);
    if (chosen) this.visitAll(chosen, { ...want, fields: want.fields.slice(1) });
    else if (node.is("spread_element", "list_splat")) this.visitAll(node.children, want);
  }

  private visitAll(nodes: Node[], want: Want): void {
    for (const node of nodes) this.visit(node, want);
  }

  visitResults(nodes: Node[], want: Want): void {
    for (const node of nodes) {
      if (!isError(node)) this.visit(node, want);
      else if (want.fields.length === 0) this.visitAll(besideError(node), want);
    }
  }

  private isNew(node: Node, { fields, repeated, frame }: Want): boolean {
    const key = `${fields.join()} ${Number(repeated)} ${frame?.call.node.start ?? ""}`;
    const keys = this.seen.get(node) ?? new Set();
    if (keys.has(key) || fields.length > MAX_FIELDS || --this.budget.steps < 0) return false;
    this.seen.set(node, keys.add(key));
    return true;
  }

  private visitEntries(node: Node, want: Want): void {
    const [wanted, ...rest] = want.fields;
    for (const { key, computedKey, value } of entriesForModel(node) ?? []) {
      if (key === undefined && !computedKey) this.visit(value, want);
      else if (wanted === undefined || [ONE_ITEM, EVERY_ITEM, key].includes(wanted))
        this.visit(value, { ...want, fields: rest });
    }
  }

  private visitSlice(slice: Slice, want: Want, effect = effectOf(slice, want.frame)): void {
    if (effect === "trims") return this.visit(slice.base, want);
    if (this.slicing.includes(slice.node)) return;
    // A tracer of its own tells what this slice alone is made from.
    const base = new Tracer([...this.slicing, slice.node], this.budget);
    base.visit(slice.base, want);
    this.absorb(base, effect !== "bounds" || replacesItsBase(slice));

    if (effect === "pages" && base.dataCount > 0) this.modelPages = true;
    const isCut =
      effect === "cuts" ? base.dataCount > 0 : effect === "shortens" && base.readCount > 0 && !want.repeated;
    if (!isCut || !staysBulky(want.fields)) return;
    if (runsForEachItem(slice.node, want)) this.snippets.add(slice);
    else this.cuts.set(slice.node, { slice, frame: want.frame });
  }

  private absorb(inner: Tracer, limitsEverywhere: boolean): void {
    if (limitsEverywhere) for (const node of inner.reads.keys()) this.limitedReads.add(node);
    for (const node of inner.limitedReads) this.limitedReads.add(node);
    for (const node of inner.seen.keys()) if (!this.seen.has(node)) this.seen.set(node, new Set());
    for (const [node, cut] of inner.cuts) this.cuts.set(node, cut);
    for (const slice of inner.snippets) this.snippets.add(slice);
    this.dataCount += inner.dataCount;
    this.readCount += inner.readCount;
    this.isPaged ||= inner.isPaged;
    this.modelPages ||= inner.modelPages;
  }

  private visitName(name: Node, want: Want): void {
    const binding = bindingOf(name);
    if (!binding) return;
    if (binding.scope.is("root") && want.fields.length > 0) this.dataCount++;
    for (const definition of reachingDefinitions(name, binding)) this.visitDefinition(definition, want);
    for (const use of changesTo(binding)) {
      const [call, assignment] = [methodCallOn(use), assignmentInto(use)];
      const [wanted, ...rest] = want.fields;
      const gathered = inLoop(want, loopAround(use));
      if (call && CALLS.gathers.test(call.name) && !isError(call.node)) {
        this.visitAll(call.args, { ...gathered, fields: rest, repeated: wanted !== ONE_ITEM });
      } else if (
        assignment &&
        (wanted === undefined || [EVERY_ITEM, assignment.key ?? wanted].includes(wanted))
      ) {
        this.visit(assignment.value, {
          ...gathered,
          fields: rest,
          repeated: want.repeated || assignment.key === undefined,
        });
      }
    }
  }

  private visitDefinition(definition: Definition, want: Want): void {
    switch (definition.kind) {
      case "value":
        if (isError(definition.value)) return;
        return this.visit(definition.value, { ...want, fields: [...definition.fields, ...want.fields] });
      case "addition":
        return this.visit(definition.value, { ...inLoop(want, loopAround(definition.name)), repeated: true });
      case "element":
        return this.visitItemOf(definition.value, want);
      case "parameter":
        return this.visitParameter(definition, want);
      case "import":
        this.dataCount++;
        return;
      case "declaration":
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

  private visitParameter(parameter: Extract<Definition, { kind: "parameter" }>, want: Want): void {
    const fields = [...parameter.fields, ...want.fields];
    const argument = argumentFor(parameter, want.frame);
    if (argument) return this.visit(argument.node, { ...want, fields, frame: argument.frame });
    const host = argument === undefined && parameter.fn.parent?.parent && asCall(parameter.fn.parent.parent);
    if (!host) return;
    // A callback gets what the call that it is passed to produces.
    if (sourceKindOf(host)) this.visitCall(host, { ...want, fields });
    else if (host.receiver && CALLS.iterates.test(host.name))
      this.visitItemOf(host.receiver, { ...want, fields });
    else if (host.receiver && CALLS.delivers.test(host.name)) this.visit(host.receiver, { ...want, fields });
  }

  private visitCall(call: Call, want: Want): void {
    const { name, receiver, args, callee, node } = call;
    if (helperExportOf(callee)) {
      this.isPaged = true;
      return;
    }
    const fn = resolveFunction(callee);
    if (fn) return this.visitFunction(fn, call, want);
    if (receiver && args.length === 0 && /^(json|text)$/.test(name)) {
      return this.visit(receiver, { ...want, fields: [RESPONSE_BODY, ...want.fields] });
    }
    const kind = sourceKindOf(call) ?? (CALLS.passesOn.test(name) ? undefined : sourceKindByUse(want.fields));
    if (kind) return this.noteRead(kind, call, want);
    // Python's `find` gives a part of an HTML page as often as a position.
    if (CALLS.reduces.test(name) || (name === "find" && !node.file.isPython)) return;

    if (receiver && name === "readline") return this.visitItemOf(receiver, want);

    const [first] = args;
    const callback = first && resolveFunction(first);
    if (name === "Promise") return this.visitResults(resolvedValues(call), want);
    if (callback && receiver && /^(map|flatMap|reduce|then)$/.test(name)) {
      const repeated = want.repeated || name !== "then";
      const inner = { ...want, repeated, fields: name === "then" ? want.fields : [] };
      if (!first.contains(callback)) this.visit(receiver, inner);
      return this.visitAll(returnedBy(callback), inLoop(inner, name === "then" ? undefined : callback));
    }
    if (callback && CALLS.runs.test(name))
      return this.visitFunction(callback, { ...call, args: args.slice(1), receiver: undefined }, want);
    if (first && CALLS.truncates.test(name)) {
      return this.visitSlice({ node, base: first, from: undefined, to: undefined }, want, "cuts");
    }

    if (CALLS.passesOn.test(name) && !CALLS.asksModel.test(callee.text))
      this.visitAll([...args, ...call.keywords.map(({ value }) => value)], want);
    else this.dataCount++;
    if (receiver) this.visit(receiver, want);
    else if (isName(callee)) this.visit(callee, want);
  }

  private visitFunction(fn: Node, call: Call, want: Want): void {
    for (let frame = want.frame; frame; frame = frame.caller) if (frame.fn === fn) return;
    this.visitResults(returnedBy(fn), { ...want, frame: { call, fn, caller: want.frame } });
  }

  private noteRead(kind: SourceKind, call: Call, want: Want): void {
    this.dataCount++;
    if (!staysBulky(want.fields, kind) || isLimited(kind, call, want.frame)) return;
    this.readCount++;
    this.reads.set(call.node, kind);
  }
}
