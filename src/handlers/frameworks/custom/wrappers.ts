// Calls of the project's own function that declares a tool under the name it is given: `register(server, "read", …)`.
import type { Handler } from "../../handler";
import { follow, followFunction } from "../../project/follow";
import { bindingOf } from "../../syntax/bindings";
import { resolve, resolveFunction } from "../../syntax/constants";
import { asMember, type Call, entryValue, isStringLiteral, literalText } from "../../syntax/expressions";
import { isFunction, parametersOf, passedParametersOf } from "../../syntax/functions";
import type { Node, SourceFile } from "../../syntax/tree";
import { bodyFor, ownBody } from "../body";
import { callsIn, type Declaration } from "../declared/declaration";
import { fixedText, nameIn, TOOL_NAME } from "../declared/names";
import { fieldsOf, nameAt } from "./objects";
import { toDeclaration } from "./parts";

const SAYS_IT_DECLARES = /^(define|register|add|create|make)_?\w*tool$/i;

export interface Slot {
  fn: Node;
  position: number;
  /** The way from the argument to the value. */
  fields: string[];
}

export function wrapperCalls(file: SourceFile, templatesIn: (file: SourceFile) => Handler[]): Declaration[] {
  const known = new Map<SourceFile, Handler[]>();
  const templateOf = (fn: Node): Handler | undefined => {
    const templates = known.get(fn.file) ?? templatesIn(fn.file);
    known.set(fn.file, templates);
    return templates.find(({ anchor }) => slotOf(anchor)?.fn === fn);
  };
  return callsIn(file)
    .filter(mayDeclare)
    .flatMap((call) => {
      const fn = followFunction(call.callee);
      const template = fn && templateOf(fn);
      return (template ? throughTemplate(call, template) : (asDecorator(call) ?? byItsLooks(call))) ?? [];
    });
}

/** Following a callee may parse a file, so most calls are ruled out first. */
function mayDeclare({ name, args, keywords }: Call): boolean {
  if (/tool|register/i.test(name)) return args.length + keywords.length > 0;
  return args.slice(0, 2).some(isStringLiteral) && (args.length > 2 || args.some(isFunction));
}

/** The parameter, or the part of one, that an expression reads. */
export function slotOf(expression: Node): Slot | undefined {
  const node = resolve(expression);
  const member = asMember(node);
  if (member) {
    const owner = slotOf(member.object);
    return owner && member.name ? { ...owner, fields: [...owner.fields, member.name] } : undefined;
  }
  const [definition] = bindingOf(node)?.definitions ?? [];
  if (definition?.kind === "parameter") return definition;
  const owner =
    definition?.kind === "value" && definition.fields.length > 0 ? slotOf(definition.value) : undefined;
  return owner && definition?.kind === "value"
    ? { ...owner, fields: [...owner.fields, ...definition.fields] }
    : undefined;
}

function argumentFor({ fn, position, fields }: Slot, call: Call): Node | undefined {
  const parameters = parametersOf(fn);
  const skipped = parameters.length - passedParametersOf(fn).length;
  const argument =
    entryValue(call.node, parameters[position]?.pattern.text ?? "") ?? call.args[position - skipped];
  return fields.reduce((owner, key) => owner && fieldsOf(owner).get(key), argument);
}

function throughTemplate(call: Call, template: Handler): Declaration | undefined {
  const slot = slotOf(template.anchor);
  const given = slot && argumentFor(slot, call);
  // An object with a name of its own, written elsewhere, is listed there.
  const isPassedOn = slot?.fields.length !== 0 && given && !call.node.contains(given);
  const name = given && !isPassedOn ? nameAt(given, call.node) : undefined;
  if (!name || !slot) return undefined;

  const inner = template.body.kind === "shared" ? [template.body.reference] : template.body.code;
  const passedCode = inner
    .flatMap((it) => it.descendants())
    .filter((it) => it.field === "function" || inner.includes(it))
    .flatMap((it) => slotOf(it) ?? [])
    .flatMap((it) => (it.fn === slot.fn && argumentFor(it, call)) || [])
    .find((it) => !isStringLiteral(it));
  const code = decoratedBy(call) ?? passedCode ?? call.args.findLast((it) => resolveFunction(it));
  if (code)
    return toDeclaration({ node: call.node, name, body: bodyFor(code, true), schema: schemaIn(call) });
  const obstacle = `its code is in ${call.name}(), which other tools may use too. Page every tool instead, with --as server`;
  return toDeclaration({ node: call.node, name, body: template.body, schema: undefined, obstacle });
}

function decoratedBy({ node }: Call): Node | undefined {
  const holder = node.parent?.is("decorator") ? node.parent.parent : undefined;
  if (holder && isFunction(holder)) return holder;
  const next = holder?.children.find((it) => it.start >= node.end && !it.is("decorator"));
  return next && isFunction(next) ? next : undefined;
}

/** `@Tool({ name, description })` or `@register_tool("read")` over a function. */
function asDecorator(call: Call): Declaration | undefined {
  const fn =
    /tool$/i.test(call.name) || /tool\w*\.register$/i.test(call.callee.text) ? decoratedBy(call) : undefined;
  if (!fn) return undefined;
  const [first] = call.args;
  const options = first && !call.node.file.isPython ? first : call.node;
  const written = first && TOOL_NAME.test(fixedText(first) ?? "") ? first : fieldsOf(options).get("name");
  const name = written && nameAt(written, fn);
  return name && toDeclaration({ node: call.node, name, body: ownBody(fn), schema: undefined, options });
}

/** A wrapper that is out of sight, or that keeps its tools for later. */
function byItsLooks(call: Call): Declaration | undefined {
  const [given, ...rest] = call.args.slice(
    call.args.length > 3 && /server|mcp/i.test(call.args[0]?.text.replace(/^["'`].*/s, "") ?? "") ? 1 : 0,
  );
  const isDeclaring =
    SAYS_IT_DECLARES.test(call.name) || (call.name === "register" && /tool/i.test(call.callee.text));
  const code = isDeclaring && rest.length > 1 ? rest.findLast((it) => followFunction(it)) : undefined;
  const name = code && nameIn(given);
  if (!name || name.isUnknown || !TOOL_NAME.test(name.text)) return undefined;
  return toDeclaration({ node: call.node, name, body: bodyFor(code, true), schema: schemaIn(call) });
}

/** The only argument that is made of Zod fields. */
function schemaIn({ args }: Call): Node | undefined {
  const [only, another] = args.filter((it) => {
    const node = follow(it);
    return (
      !isFunction(node) &&
      literalText(node) === undefined &&
      /^(z\.object\(\s*)?\{\s*\w+: z\s*\./.test(node.text) &&
      !/\binputSchema\b/.test(node.text)
    );
  });
  return another ? undefined : only;
}
