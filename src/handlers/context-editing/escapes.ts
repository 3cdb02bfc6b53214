// Whether a reply, or a block of one, can reach another file. It goes by names and errs towards yes.
import { bindingOf } from "../syntax/bindings";
import { importOf, resolveFunction } from "../syntax/constants";
import { asCall, asMember, isName, unwrap, type Call } from "../syntax/expressions";
import { enclosingFunction, isFunction, nameNodeOf, parametersOf, returnedBy } from "../syntax/functions";
import type { Node, SourceFile } from "../syntax/tree";
import { SDK_MODULE, type MessagesCall } from "./calls";

/** Fields whose type is the same in both namespaces. */
const PLAIN_FIELD = /^(text|text_stream|id|name|input|role|thinking|partial_json|length|\w+_tokens)$/;
const PLAIN_RESULT =
  /^(str|repr|len|print|isinstance|hasattr|any|all|join|stringify|dumps|some|every|log|error)$/;
const PLAIN_NODES = ["template_string", "string", "comparison_operator", "type_annotation"];
const ADDS = /^(push|unshift|splice|append|extend|insert|add|set)$/;

export function replyEscapes(file: SourceFile, calls: MessagesCall[]): boolean {
  const sources = new Set(calls.map(({ node }) => node));
  const holders = new Set<unknown>();
  let escapes = false;

  const carries = (expression: Node): boolean =>
    expression
      .descendants(isPlain)
      .some((node) => sources.has(node) || (isName(node) && holders.has(bindingOf(node))));

  function hold(pattern: Node): void {
    const names = pattern.descendants().filter((node) => bindingOf(node));
    for (const name of names) holders.add(bindingOf(name));
    escapes ||= names.some(isVisibleOutside);
  }

  /** What a list or a field is put into may belong to someone else. */
  function store(target: Node): void {
    let root = unwrap(target);
    for (let member = asMember(root); member; member = asMember(root)) root = unwrap(member.object);
    const definitions = bindingOf(root)?.definitions ?? [];
    const isOwn = definitions.every(
      (it) =>
        it.kind === "empty" ||
        (it.kind === "value" && unwrap(it.value).is("array", "list", "object", "dictionary")),
    );
    escapes ||= definitions.length === 0 || !isOwn;
    hold(root);
  }

  function follow(call: Call): void {
    const { node, receiver, args, keywords, name } = call;
    if (sources.has(node) || PLAIN_RESULT.test(name)) return;
    for (const callback of receiver && carries(receiver) ? args : []) {
      const fn = resolveFunction(callback);
      if (fn) holdParameters(fn);
      else escapes ||= importOf(callback) !== undefined;
    }
    if (![...args.filter((it) => !isFunction(it)), ...keywords.map(({ value }) => value)].some(carries))
      return;
    const fn = resolveFunction(call.callee);
    if (fn) holdParameters(fn);
    else if (receiver && ADDS.test(name)) store(receiver);
    else if (receiver ?? bindingOf(call.callee)) escapes = true;
  }

  function holdParameters(fn: Node): void {
    for (const { pattern } of parametersOf(fn)) hold(pattern);
  }

  for (let known = -1; known < holders.size;) {
    known = holders.size;
    for (const node of file.root.descendants()) {
      const call = asCall(node);
      if (call) follow(call);
      const [target, value] = sidesOf(node);
      if (target && value && carries(value)) (asMember(target) ? store : hold)(target);
      if (node.is("yield", "yield_expression", "jsx_expression") && carries(node)) escapes = true;
      if (!isFunction(node) || !returnedBy(node).some(carries)) continue;
      const name = nameNodeOf(node);
      if (name && bindingOf(name) && !file.dialect.declaresByAssigning) hold(name);
      else if (!node.parent?.is("arguments", "argument_list")) escapes = true;
    }
  }
  return escapes;
}

function isPlain(node: Node): boolean {
  const isComparison = node.is("binary_expression") && /^[=!<>]/.test(node.child("operator")?.text ?? "");
  if (isComparison || node.is(...PLAIN_NODES)) return true;
  return PLAIN_FIELD.test(asMember(node)?.name ?? "") || PLAIN_RESULT.test(asCall(node)?.name ?? "");
}

function sidesOf(node: Node): Array<Node | undefined> {
  if (node.is("as_pattern")) return [node.child("alias"), node.children[0]];
  if (node.is("variable_declarator", "named_expression")) return [node.child("name"), node.child("value")];
  return /assignment|^for_/.test(node.type) ? [node.child("left"), node.child("right")] : [];
}

/** It is exported, or its declared type comes from another file. */
function isVisibleOutside(name: Node): boolean {
  const binding = bindingOf(name);
  const declared = binding?.definitions.map((definition) => definition.name) ?? [];
  const types = declared.flatMap(({ parent }) => parent?.child("type")?.descendants() ?? []);
  const isForeign = (node: Node): boolean => {
    const module = importOf(node)?.module;
    return module !== undefined && module !== "typing" && !SDK_MODULE.test(module);
  };
  const listed =
    binding?.references.filter((it) => !it.closest(({ field }) => field === "declaration")) ?? [];
  return types.some(isForeign) || [...declared, ...listed].some(isExported);
}

/** It stands in an export, and outside the code of any function there. */
export function isExported(node: Node): boolean {
  const isInCode = node.closest(
    (it) => it.is("arguments") || (it.field === "body" && enclosingFunction(it) === it.parent),
  );
  return !isInCode && node.closest((it) => it.is("export_statement")) !== undefined;
}
