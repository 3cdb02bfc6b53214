// Finds the expression that holds the model's arguments at a branch of a dispatch.
import { Refusal } from "../../handler";
import { bindingOf, type Definition } from "../../syntax/bindings";
import { resolve, resolveFunction } from "../../syntax/constants";
import {
  asBinary,
  asCall,
  asConditional,
  asMember,
  isName,
  outermost,
  unwrap,
} from "../../syntax/expressions";
import { enclosingFunction, ownNodes, parametersOf, returnTypeOf } from "../../syntax/functions";
import type { Node } from "../../syntax/tree";
import type { Branch } from "./branches";
import { callsOf } from "./journey";
import { callHandlersIn } from "./mcp";

export interface Arguments {
  /** An expression that gives them as an object or a dictionary. */
  text: string;
  /** The declared type. "any" where nothing is checked, and undefined where it is not written in this file. */
  type: string | undefined;
  mayBeMissing: boolean;
}

const FIELD = /^(input|arguments|args)$/;
const PARAMETER =
  /(^|_)(kw)?(args?|arguments|inputs?|params|parameters|payload)(_dict|_data)?$|(Args|Arguments|Input|Params)$/;
const MCP_ARGUMENTS = "Record<string, unknown>";
const PARSER = /^(JSON\.parse|\w*json\.loads)$/;

/** JSON's parser, or a function that only wraps it. */
function isParsing(node: Node): boolean {
  const call = asCall(node);
  if (!call || PARSER.test(call.callee.text)) return call !== undefined;
  const fn = /pars|load|decode|arg/i.test(call.name) ? resolveFunction(call.callee) : undefined;
  if (!fn) return /json/i.test(call.name) && /pars|load/i.test(call.name) && !/model_|_raw/.test(call.name);
  const inner = fn.descendants().flatMap((it) => asCall(it)?.callee.text ?? []);
  return (
    inner.some((name) => PARSER.test(name)) &&
    !inner.some((name) => !PARSER.test(name) && /parse|valid/i.test(name))
  );
}

/** Whether an expression is the arguments as the model sent them, parsed or not. A validator's copy is not. */
export function holdsArguments(expression: Node, steps = 6): boolean {
  const node = unwrap(expression);
  const holds = (inner: Node | undefined): boolean =>
    inner !== undefined && steps > 0 && holdsArguments(inner, steps - 1);
  const member = asMember(node);
  if (member)
    return (
      FIELD.test(member.name ?? "") && !["this", "self"].includes(member.object.text) && !holds(member.object)
    );
  const call = asCall(node);
  if (call)
    return isParsing(node) || call.name === "dict"
      ? holds(call.args[0])
      : call.name === "cast" && holds(call.args[1]);
  const binary = asBinary(node);
  if (binary) return ["??", "||", "or"].includes(binary.operator) && holds(binary.left);
  const conditional = asConditional(node);
  if (conditional) return holds(conditional.whenTrue);
  return (isName(node) ? (bindingOf(node)?.definitions ?? []) : []).some((definition) => {
    if (definition.kind !== "parameter" && definition.kind !== "value") return false;
    const field = definition.fields.at(-1);
    if (field !== undefined)
      return FIELD.test(field) && !(definition.kind === "value" && holds(definition.value));
    return definition.kind === "value"
      ? holds(definition.value)
      : PARAMETER.test(node.text) && !isSomethingElse(node);
  });
}

/** `user_input` is a prompt, and the `params` of `params.arguments` is the whole call. */
function isSomethingElse(parameter: Node): boolean {
  const reads = (bindingOf(parameter)?.references ?? []).flatMap((read) => {
    const holder = outermost(read).parent;
    const pattern = holder?.child("name");
    if (pattern?.is("object_pattern")) return pattern.children.map((it) => (it.child("key") ?? it).text);
    // The second is Python's `params.get("arguments")`.
    return [holder, holder?.parent].flatMap((it) => (it && asMember(it)?.name) ?? []);
  });
  return (
    /user|prompt/i.test(parameter.text) ||
    reads.includes("arguments") ||
    (reads.includes("name") && reads.includes("input"))
  );
}

/** A parameter holds the arguments only where the tool's name comes in beside it. */
function comesWithName(node: Node, { subject }: Branch): boolean {
  const [definition] = bindingOf(resolve(node))?.definitions ?? [];
  if (definition?.kind !== "parameter" || callHandlersIn(node.file).includes(definition.fn)) return true;
  const names = subject ? [subject, resolve(subject)].flatMap((it) => it.descendants()) : [];
  return names.some((name) => {
    const [source] = bindingOf(name)?.definitions ?? [];
    return source?.kind === "parameter" && source.fn === definition.fn && source !== definition;
  });
}

/** The arguments, in terms of names that have their values at `offset`. */
export function argumentsAt(branch: Branch, offset: number): Arguments {
  const scope = enclosingFunction(branch.clause) ?? branch.clause.file.root;
  const isReady = (node: Node): boolean =>
    node.descendants().every((name) => {
      const binding = bindingOf(name);
      if (!binding) return true;
      const isSet = (definition: Definition): boolean => isSetAt(definition, offset, branch.clause);
      return (
        binding.scope.contains({ start: offset, end: offset }) &&
        (!scope.contains(binding.scope) || binding.definitions.some(isSet))
      );
    });
  const isCandidate = (node: Node): boolean =>
    (isName(node) || asMember(node) !== undefined || isParsing(node)) &&
    !["property", "attribute"].includes(node.field ?? "") &&
    holdsArguments(node) &&
    comesWithName(node, branch) &&
    isReady(node) &&
    !isJsonText(node, scope) &&
    !isProtected(node, offset);
  const before = ownNodes(scope.children).filter(({ end }) => end <= offset);
  const used = ownNodes(branch.code).find(isCandidate);
  const found = used ?? before.findLast((node) => isName(node) && isCandidate(node));
  if (found) return describe(found, used !== undefined);
  const owner = branch.subject && asMember(resolve(branch.subject))?.object;
  if (owner && /(^|\.)params$/.test(owner.text) && callHandlersIn(owner.file).length > 0)
    return { text: `${owner.text}.arguments`, type: MCP_ARGUMENTS, mayBeMissing: true };
  const elsewhere = ownNodes([branch.head]).find(isCandidate);
  if (elsewhere) return describe(elsewhere, false);
  throw new Refusal("the dispatch does not have the tool's arguments at hand as an object");
}

/** Not if it is set in a branch that may not have run, unless that is one side of an `if` and its `else`. */
function isSetAt({ kind, name }: Definition, offset: number, clause: Node): boolean {
  const choice = name.closest((node) => node.is("if_statement", "elif_clause", "case_clause", "switch_case"));
  const side = choice && name.closest((node) => node.parent === choice);
  const isCertain =
    !choice ||
    side?.contains({ start: offset, end: offset }) === true ||
    choice === clause ||
    (choice.end <= clause.start &&
      choice.child("alternative")?.is("else_clause") === true &&
      !choice.text.includes("else if"));
  return kind !== "empty" && name.end <= offset && isCertain;
}

/** Parsing that a `try` looks after must not be repeated outside it. */
function isProtected(node: Node, offset: number): boolean {
  const attempt = asCall(node) && node.closest((it) => it.is("try_statement"));
  return attempt !== undefined && !attempt.contains({ start: offset, end: offset });
}

/** OpenAI sends the arguments as text. */
function isJsonText(node: Node, scope: Node): boolean {
  const resolved = resolve(node);
  if (isParsing(resolved)) return false;
  const definitions = bindingOf(node)?.definitions ?? [];
  if (definitions.some((it) => it.kind === "value" && it.value.descendants().some(isParsing))) return false;
  if (/^(str|string)$/.test(declaredType(node) ?? "")) return true;
  const uses = scope.descendants().filter((it) => it.type === node.type && it.text === node.text);
  const isParsed = (use: Node): boolean => {
    const call = use.closest((it) => asCall(it) !== undefined);
    return (
      call !== undefined &&
      isParsing(call) &&
      outermost(use).field !== "object" &&
      outermost(use).field !== "value"
    );
  };
  if (uses.some(isParsed)) return true;
  const isOpened = uses
    .map(outermost)
    .some((use) => use.field === "object" || use.parent?.is("subscript", "dictionary_splat"));
  const [first] = definitions;
  const sources =
    first?.kind === "parameter"
      ? callsOf(first.fn).flatMap((call) => asCall(call)?.args.map((it) => resolve(it)) ?? [])
      : [resolved];
  const isRaw = (source: Node): boolean =>
    asMember(source)?.name === "arguments" &&
    callHandlersIn(node.file).length === 0 &&
    !source.text.includes("params");
  return !isOpened && sources.some(isRaw);
}

function declaredType(node: Node): string | undefined {
  const [definition] = bindingOf(node)?.definitions ?? [];
  if (definition?.kind === "parameter") {
    const parameter = parametersOf(definition.fn)[definition.position];
    if (parameter?.gathers) return "dict";
    const isOptional =
      parameter?.node.is("optional_parameter") === true || parameter?.default?.is("none") === true;
    const type = definition.fields.length === 0 ? parameter?.type?.text : undefined;
    return type && isOptional ? `${type} | ${node.file.dialect.nothing}` : type;
  }
  const annotation = definition?.name.parent?.child("type");
  if (annotation) return annotation.text.replace(/^:\s*/, "");
  const value = definition?.kind === "value" && definition.fields.length === 0 ? definition.value : undefined;
  const parser = value && resolveFunction(asCall(value)?.callee ?? value);
  return value?.is("as_expression") ? value.children[1]?.text : parser && returnTypeOf(parser)?.text;
}

/** `isUsed`: the branch reads them, so they are there. A tool with no arguments may be sent none. */
function describe(node: Node, isUsed: boolean): Arguments {
  const value = resolve(node);
  const isParsed = PARSER.test(asCall(value)?.callee.text ?? "");
  const [definition] = bindingOf(node)?.definitions ?? [];
  const field =
    asMember(value)?.name ?? (definition && "fields" in definition ? definition.fields.at(-1) : undefined);
  const isFromMcp =
    field === "arguments" && !node.file.isPython && callHandlersIn(node.file).some((fn) => fn.contains(node));
  const type =
    declaredType(node) ??
    (isParsed
      ? "any"
      : isFromMcp && !definition?.name.parent?.parent?.parent?.child("value")?.is("as_expression")
        ? MCP_ARGUMENTS
        : undefined);
  const hasDefault = definition?.name.parent?.is("assignment_pattern", "object_assignment_pattern") === true;
  const mayBeMissing =
    /None|Optional|undefined|null/.test(type ?? "") ||
    (!hasDefault && (field === "arguments" || field === "args")) ||
    (!isUsed && !isParsed && field !== "input" && (!node.file.isPython || !type));
  if (node.file.isPython && type && !/dict|mapping|any/i.test(type))
    throw new Refusal(`its arguments are a ${type}, which has no place for page_ref`);
  return { text: node.text, type, mayBeMissing };
}
