// `page_ref` in a JavaScript or TypeScript handler, whose arguments come as one object.
import { PAGE_PARAMETER, Refusal, type Writer } from "../handler";
import { bindingOf } from "../syntax/bindings";
import { resolve } from "../syntax/constants";
import { addItem, type Edit, indentOf, insert, replace, startsLine, styleOf } from "../syntax/edits";
import { asCall, outermost } from "../syntax/expressions";
import type { Parameter } from "../syntax/functions";
import type { Node } from "../syntax/tree";
import { guardText, prepend } from "./guard";
import { wholesaleReads } from "./uses";

export interface ArgumentTyping {
  /** The framework always passes an object. */
  isAlwaysPassed?: boolean;
  /** The framework types the parameter from the schema. */
  isInferred?: boolean;
  /** The declared type is derived from the schema, and has gained `page_ref` with it. */
  followsSchema?: boolean;
  isNullable?: boolean;
}

export function acceptInObject(
  fn: Node,
  parameter: Parameter | undefined,
  writer: Writer,
  typing: ArgumentTyping,
): Edit[] {
  const { file } = fn;
  const isTyped = file.language === "typescript";
  // `undefined` is spelled out for projects with exactOptionalPropertyTypes.
  const member = `${PAGE_PARAMETER}?: string${typing.isNullable ? " | null" : ""} | undefined`;
  const guard = (condition: string, reference = condition): Edit[] =>
    prepend(fn, guardText(file, writer, condition, reference));

  if (!parameter) {
    const list = fn.child("parameters");
    if (!list || list.children.length > 0) throw new Refusal("it has no parameter for its arguments");
    const type = isTyped && !typing.isInferred ? `: { ${member} }` : "";
    const fallback = typing.isAlwaysPassed ? "" : " = {}";
    return [...addItem(list, `{ ${PAGE_PARAMETER} }${type}${fallback}`), ...guard(PAGE_PARAMETER)];
  }

  const { pattern, type } = parameter;
  const kind = isTyped ? kindOf(type, typing) : "open";
  if (kind === "opaque") return acceptByCast(fn, parameter, writer, member);
  const typeEdits = kind === "closed" && type ? addMember(type, member) : [];
  const asText = (value: string): string => (kind === "record" ? `String(${value})` : value);
  if (pattern.is("object_pattern")) {
    const rest = pattern.children.find((child) => child.is("rest_pattern"));
    const edits = addItem(pattern, PAGE_PARAMETER, rest);
    return [...edits, ...typeEdits, ...guard(PAGE_PARAMETER, asText(PAGE_PARAMETER))];
  }
  if (!pattern.is("identifier")) throw new Refusal("its arguments are not an object");

  const isOptional = parameter.node.is("optional_parameter") || /\b(undefined|null)$/.test(type?.text ?? "");
  if (wholesaleReads(pattern).length === 0) {
    const access = isOptional || !typing.isAlwaysPassed ? "?." : ".";
    const value = `${pattern.text}.${PAGE_PARAMETER}`;
    return [...typeEdits, ...guard(pattern.text + access + PAGE_PARAMETER, asText(value))];
  }
  // Taking the key out keeps it from whatever the arguments are passed on to.
  if (isOptional) throw new Refusal("it passes on arguments that may be absent");
  const split = `{ ${PAGE_PARAMETER}, ...${pattern.text} }`;
  const canDefault = !typing.isAlwaysPassed && !parameter.default && (!isTyped || type?.text === "any");
  const fallback = canDefault ? " = {}" : "";
  const edits = fn.child("parameter")
    ? [replace(pattern, `(${split}${fallback})`)]
    : [replace(pattern, split), ...typeEdits, insert(parameter.node.end, fallback)];
  return [...edits, ...guard(PAGE_PARAMETER, asText(PAGE_PARAMETER))];
}

/** What reading `page_ref` gives: a string ("open"), `unknown` ("record"), or an error, with a type to extend or none. */
function kindOf(type: Node | undefined, typing: ArgumentTyping): "open" | "record" | "closed" | "opaque" {
  if (!type) return typing.isInferred ? "open" : "opaque";
  if (typing.followsSchema) return "open";
  const declared = resolve(type);
  const text = (declared.is("type_alias_declaration") ? declared.child("value") : type)?.text ?? "";
  if (text === "any") return "open";
  if (/^(Record<string,|\{\s*\[\w+: string\]:)/.test(text)) return "record";
  return /^(unknown|object|string|never)$/.test(text) ? "opaque" : "closed";
}

function addMember(type: Node, member: string): Edit[] {
  const last = type.children.at(-1);
  if (type.is("object_type")) {
    if (!last) return [replace(type, `{ ${member} }`)];
    const separator = /^\s*[;,]/.exec(type.file.text.slice(last.end, type.end))?.[0].trim();
    return startsLine(last)
      ? [
          insert(
            type.start + type.text.slice(0, -1).trimEnd().length,
            `\n${indentOf(last)}${member}${separator ?? ""}`,
          ),
        ]
      : [insert(last.end, `; ${member}`)];
  }
  return type.is("union_type", "conditional_type")
    ? [insert(type.start, "("), insert(type.end, `) & { ${member} }`)]
    : [insert(type.end, ` & { ${member} }`)];
}

/** The parameter's type is not ours to extend. */
function acceptByCast(fn: Node, { pattern, type }: Parameter, writer: Writer, member: string): Edit[] {
  const { end } = styleOf(fn.file);
  const isNamed = pattern.is("identifier");
  const name = isNamed ? pattern.text : "toolInput";
  const isValidation = (read: Node): boolean =>
    /^(safeP|p)arse(Async)?$/.test(asCall(outermost(read).parent?.parent ?? read)?.name ?? "");
  const leaks = isNamed
    ? !wholesaleReads(pattern).every(isValidation)
    : pattern.children.some((child) => child.is("rest_pattern"));
  if (leaks || type?.text === "string" || (!isNamed && fn.text.includes(name)))
    throw new Refusal("it passes on arguments whose type cannot gain a property");
  const lines = [
    `const ${PAGE_PARAMETER} = (${name} as { ${member} } | undefined)?.${PAGE_PARAMETER}${end}`,
    guardText(fn.file, writer, PAGE_PARAMETER),
    ...(isNamed ? [] : [`${isReassigned(pattern) ? "let" : "const"} ${pattern.text} = ${name}${end}`]),
  ];
  return [...(isNamed ? [] : [replace(pattern, name)]), ...prepend(fn, lines.join("\n"))];
}

function isReassigned(pattern: Node): boolean {
  return pattern.descendants().some((name) => {
    const binding = bindingOf(name);
    return (
      (binding?.definitions.length ?? 0) > 1 ||
      binding?.references.some(({ parent }) => parent?.is("update_expression"))
    );
  });
}
