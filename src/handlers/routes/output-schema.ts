// Whether a result still matches its output schema once the pager has shortened its lists and its long texts.
import { Refusal, type Handler } from "../handler";
import { resolve, stringValue } from "../syntax/constants";
import { asCall, asMember, elementsOf, entriesOf, entryValue, isName } from "../syntax/expressions";
import type { Node } from "../syntax/tree";
import { CONVERTERS, isJsonSchema } from "./schema";

/** Of a tool's options, or of each of its definitions. */
export function outputSchemaIn(...holders: Node[]): Handler["outputSchema"] {
  const found = holders.flatMap((holder): Array<Node | "unknown"> => {
    const node = resolve(holder);
    const own = entryValue(node, "outputSchema", "output_schema");
    if (own) return /^(None|null|undefined)$/.test(own.text) ? [] : [own];
    const spreads = entriesOf(node)?.filter(({ key, computedKey }) => key === undefined && !computedKey);
    const isSpreadIn = ({ value }: { value: Node }): boolean =>
      resolve(value) === node || !!outputSchemaIn(value);
    return !spreads || spreads.some(isSpreadIn) ? ["unknown"] : [];
  });
  return found.length > 1 ? "unknown" : found[0];
}

/** Every node of a schema, and of the schemas in this file that it names. */
export function partsOf(schema: Node, parts = new Set<Node>()): Node[] {
  for (const node of schema.descendants()) {
    if (parts.has(node)) continue;
    parts.add(node);
    if (isName(node) || asMember(node)) partsOf(resolve(node), parts);
  }
  return [...parts];
}

const words = (list: string): Set<string> => new Set(list.split(" "));

// Anything that is not listed may refuse a shortened value. The formats are of texts too short to be cut.
const ZOD_VALUES = words(
  "string number int boolean null literal enum nativeEnum any unknown uuid date datetime time " +
    "positive negative nonnegative nonpositive finite gt gte lt lte multipleOf " +
    "describe meta default optional nullable nullish readonly strict strip passthrough loose pick omit partial required",
);
const ZOD_CONTAINERS = words(
  "object strictObject looseObject array record union discriminatedUnion or extend merge catchall",
);
const JSON_VALUES = words(
  "$schema type title description examples default required enum const nullable " +
    "minimum maximum exclusiveMinimum exclusiveMaximum multipleOf maxItems maxProperties",
);

export function requireShortenable(schema: Node, seen = new Set<Node>()): void {
  const node = resolve(schema);
  if (seen.has(node)) return;
  seen.add(node);
  const call = asCall(node);
  if (call?.args[0] && CONVERTERS.test(call.name)) return requireShortenable(call.args[0], seen);
  if (node.file.isPython || isJsonSchema(node)) return requireOfJson(node, seen);

  const member = asMember(node);
  let inner = entriesOf(node)?.map(({ value }) => value) ?? elementsOf(node);
  if (member?.name === "shape") inner = [member.object];
  else if (call?.receiver) {
    const { name, receiver, args } = call;
    const base = baseOf(receiver);
    const isHarmlessLimit = /^(min|max) (number|int)$|^max array$/.test(`${name} ${base}`);
    if (!ZOD_VALUES.has(name) && !ZOD_CONTAINERS.has(name) && !isHarmlessLimit) refuseRule(node, `${name}()`);
    const held = ZOD_CONTAINERS.has(name) ? args.filter((arg) => stringValue(arg) === undefined) : [];
    inner = /^(z|zod)(\.iso|\.coerce)?$/.test(receiver.text) ? held : [receiver, ...held];
  }
  for (const part of inner ?? refuseUnseen()) requireShortenable(part, seen);
}

/** What a chain of Zod calls describes: "number" for `z.number().int()`. */
function baseOf(schema: Node): string {
  const call = asCall(resolve(schema));
  if (!call?.receiver) return "";
  return call.name === "array" || !asCall(resolve(call.receiver)) ? call.name : baseOf(call.receiver);
}

function requireOfJson(schema: Node, seen: Set<Node>): void {
  if (schema.is("true", "false")) return;
  if (!schema.is("object", "dictionary")) refuseUnseen();
  for (const { key = refuseUnseen(), value, node } of entriesOf(schema) ?? []) {
    const held = resolve(value);
    let inner: Node[] | undefined = [];
    if (key === "properties") inner = asCall(held) ? undefined : entriesOf(held)?.map((it) => it.value);
    else if (key === "anyOf") inner = elementsOf(held);
    else if (/^(items|additionalProperties)$/.test(key) && !elementsOf(held)) inner = [held];
    else if (
      !JSON_VALUES.has(key) &&
      !(key === "format" && /^(date|time|uuid)/.test(stringValue(held) ?? ""))
    )
      refuseRule(node, key);
    for (const part of (inner ?? refuseUnseen()).map((it) => resolve(it)))
      if (!seen.has(part)) requireOfJson(part, seen.add(part));
  }
}

function refuseRule({ file, end }: Node, rule: string): never {
  throw new Refusal(`a shortened value might break ${rule} on line ${file.lineAt(end)}`);
}

function refuseUnseen(): never {
  throw new Refusal("a part of its schema is in another file, or is built at run time");
}
