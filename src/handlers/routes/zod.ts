// Zod schemas, and the plain objects of Zod fields that MCP calls shapes.
import { PAGE_PARAMETER, Refusal, type Writer } from "../handler";
import { importsOf } from "../syntax/bindings";
import { resolve } from "../syntax/constants";
import { addItem, type Edit, insert, replace } from "../syntax/edits";
import { asCall, asMember } from "../syntax/expressions";
import { statementOf } from "../syntax/functions";
import type { Node, SourceFile } from "../syntax/tree";
import { addImport } from "./library-import";
import { isPrivate, isRetyped, requireFreeName } from "./uses";

const OBJECTS = ["object", "strictObject", "looseObject"];
/** Methods that give an object schema with every field of the one they are called on. */
const KEEP_FIELDS = ["describe", "meta", "strict", "strip", "passthrough", "catchall", "extend", "merge"];
const REFINEMENTS = ["refine", "superRefine", "check"];
const RESHAPE = ["pick", "omit", "partial", "required"];

/** The file's name for Zod, with the import to add if it has none. */
export function zodIn(file: SourceFile): { z: string; edits: Edit[] } {
  const imports = importsOf(file);
  if (imports.some(({ module }) => /^zod.*mini|^(valibot|arktype)$|typebox$/.test(module)))
    throw new Refusal("its schema is written with a library other than Zod");
  const own = imports.find(
    ({ module, imported, name }) =>
      name.text === "z" || (/^(npm:)?zod\b(?!-)/.test(module) && ["z", "*", "default"].includes(imported)),
  );
  const from = own && statementOf(own.name);
  if (own && from && !/^import\s+type\b|\btype\s+z\b/.test(from.text)) return { z: own.name.text, edits: [] };
  return { z: "z", edits: [addImport(file, "zod", "z")] };
}

/** The calls of `z.object(…).a().b()`, from the last to `object`. Empty if it is something else. */
function chainOf(expression: Node, steps = 12): Array<{ name: string; receiver: Node; args: Node[] }> {
  const call = asCall(resolve(expression));
  if (!call?.receiver || steps === 0) return [];
  const link = { name: call.name, receiver: call.receiver, args: call.args };
  if (OBJECTS.includes(call.name)) return [link];
  const rest = chainOf(call.receiver, steps - 1);
  return rest.length > 0 ? [link, ...rest] : [];
}

export function isZodObject(expression: Node): boolean {
  return chainOf(expression).length > 0;
}

/** The object literal that holds a schema's fields, if nothing else reads it. */
export function privateShape(schema: Node): Node | undefined {
  if (!isPrivate(schema)) return undefined;
  const node = resolve(schema);
  if (node.is("object")) return node;
  const call = asCall(node);
  if (!call?.receiver || !isZodObject(node)) return undefined;
  if ([...OBJECTS, "extend"].includes(call.name)) return call.args[0] && privateShape(call.args[0]);
  return [...KEEP_FIELDS, ...REFINEMENTS].includes(call.name) ? privateShape(call.receiver) : undefined;
}

/** An optional string to add to a schema. Its description is code. */
export interface Field {
  name: string;
  description: string;
}

export const pageRefField = (writer: Writer): Field => ({
  name: PAGE_PARAMETER,
  description: writer.helper("PAGE_REF"),
});

/** A schema that others read is extended where the tool names it, so that they see no change. `isShape`: the framework takes nothing else. */
export function addZodField(
  schema: Node,
  { name, description }: Field,
  isNullable: boolean,
  isShape = false,
): Edit[] {
  const node = resolve(schema);
  requireFreeName(node, name);
  const { z, edits } = zodIn(schema.file);
  // Fields from two versions of Zod do not mix.
  if (edits.length > 0 && node.text !== "{}") throw new Refusal("its schema is in another file");
  const optional = isNullable ? "nullish" : "optional";
  const field = `${name}: ${z}.string().${optional}().describe(${description})`;
  const shape = privateShape(schema);
  if (shape) return [...edits, ...addItem(shape, field)];

  const isShorthand = schema.is("shorthand_property_identifier");
  const key = isShorthand ? `${schema.text}: ` : "";
  if (isShape || node.is("object") || asMember(node)?.name === "shape")
    return [...edits, replace(schema, `${key}{ ...${schema.text}, ${field} }`)];
  const chain = chainOf(schema);
  const extensible = [...OBJECTS, ...KEEP_FIELDS, ...RESHAPE];
  if (chain.length === 0 || isRetyped(schema) || !chain.every((link) => extensible.includes(link.name)))
    throw new Refusal("its schema is in another file, or is not a plain object schema");
  return [...edits, insert(schema.start, key), insert(schema.end, `.extend({ ${field} })`)];
}
