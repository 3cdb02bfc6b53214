// Zod schemas, and the plain objects of Zod fields that MCP calls shapes.
import { PAGE_PARAMETER, Refusal, type Writer } from "../handler";
import { packageFolderOf } from "../project/files";
import { follow } from "../project/follow";
import { importsOf } from "../syntax/bindings";
import { resolve } from "../syntax/constants";
import { addItem, type Edit, insert, replace, within } from "../syntax/edits";
import { asCall, asMember } from "../syntax/expressions";
import { statementOf } from "../syntax/functions";
import type { Node, SourceFile } from "../syntax/tree";
import { importedForThisUse } from "./far-uses";
import { addImport } from "./library-import";
import { isPrivate, isRetyped, requireFreeName } from "./uses";

const ZOD_MODULE = /^(npm:)?zod\b(?!-)/;
const OBJECTS = ["object", "strictObject", "looseObject"];
/** Methods that give an object schema with every field of the one they are called on. */
const KEEP_FIELDS = ["describe", "meta", "strict", "strip", "passthrough", "catchall", "extend", "merge"];
const REFINEMENTS = ["refine", "superRefine", "check"];
const RESHAPE = ["pick", "omit", "partial", "required"];

function zodImportIn(file: SourceFile): { name: Node; module: string } | undefined {
  const imports = importsOf(file);
  if (imports.some(({ module }) => /^zod.*mini|^(valibot|arktype)$|typebox$/.test(module)))
    throw new Refusal("its schema is written with a library other than Zod");
  return imports.find(
    ({ module, imported, name }) =>
      name.text === "z" || (ZOD_MODULE.test(module) && ["z", "*", "default"].includes(imported)),
  );
}

/** The file's name for Zod, with the import to add if it has none. */
export function zodIn(file: SourceFile, module = "zod"): { z: string; edits: Edit[] } {
  const own = zodImportIn(file);
  const from = own && statementOf(own.name);
  if (own && from && !/^import\s+type\b|\btype\s+z\b/.test(from.text)) return { z: own.name.text, edits: [] };
  return { z: "z", edits: [addImport(file, module, "z")] };
}

/** The Zod that wrote `value`, for use in `file`: fields from two versions do not mix. */
function zodOf(value: Node, file: SourceFile): { z: string; edits: Edit[] } {
  const chain = chainOf(value);
  const origin = chain.at(-1)?.receiver.file ?? value.file;
  const [own, theirs] = [zodImportIn(file)?.module, zodImportIn(origin)?.module];
  const isSame =
    origin.path === file.path
      ? own !== undefined || value.text === "{}"
      : theirs === undefined
        ? own !== undefined && chain.length === 0
        : packageFolderOf(origin) === packageFolderOf(file) &&
          ZOD_MODULE.test(theirs) &&
          (own ?? theirs) === theirs;
  if (!isSame) throw new Refusal("its schema is made elsewhere, perhaps with another version of Zod");
  return zodIn(file, theirs);
}

/** The calls of `z.object(…).a().b()`, from the last to `object`. Empty if it is something else. */
function chainOf(expression: Node, steps = 12): Array<{ name: string; receiver: Node; args: Node[] }> {
  const call = asCall(follow(expression));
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

/** An optional string to add to a schema. Its description is code for the file that it goes into. */
export interface Field {
  name: string;
  description: (file: SourceFile) => string;
}

export const pageRefField = (writer: Writer): Field => ({
  name: PAGE_PARAMETER,
  description: (file) => writer.helper("PAGE_REF", file),
});

/** A schema that others read is extended where the tool names it, so that they see no change. `isShape`: the framework takes nothing else. */
export function addZodField(schema: Node, field: Field, isNullable: boolean, isShape = false): Edit[] {
  const owner = ownerOfShape(schema);
  const declared = importedForThisUse(owner ?? schema, checksByTable);
  if (!declared) return within(schema.file, addFieldAt(schema, field, isNullable, isShape));
  return within(declared.file, addFieldAt(declared, field, isNullable, isShape && !owner));
}

/** The `Schema` of `Schema.shape`. */
function ownerOfShape(node: Node): Node | undefined {
  const member = asMember(node);
  return member?.name === "shape" ? member.object : undefined;
}

/** A table of schemas checks arguments ahead of the tool's code, so it has to know the field too. */
function checksByTable(reads: Node[]): boolean {
  const isRow = ({ parent }: Node): boolean =>
    parent?.is("pair") === true &&
    !/schema|param|arg|input|output|shape/i.test(parent.child("key")?.text ?? "");
  const parses = ({ parent }: Node): boolean =>
    /^(safeP|p)arse/.test((parent && asMember(parent)?.name) ?? "");
  return reads.filter(isRow).length === 1 && reads.every((read) => isRow(read) || parses(read));
}

function addFieldAt(
  schema: Node,
  { name, description }: Field,
  isNullable: boolean,
  isShape: boolean,
): Edit[] {
  const node = follow(schema);
  requireFreeName(node, name);
  const { z, edits } = zodOf(follow(ownerOfShape(node) ?? node), schema.file);
  const optional = isNullable ? "nullish" : "optional";
  const field = `${name}: ${z}.string().${optional}().describe(${description(schema.file)})`;
  const shape = privateShape(schema);
  if (shape) return [...edits, ...addItem(shape, field)];

  const isShorthand = schema.is("shorthand_property_identifier");
  const key = isShorthand ? `${schema.text}: ` : "";
  if (isShape || node.is("object") || ownerOfShape(node))
    return [...edits, replace(schema, `${key}{ ...${schema.text}, ${field} }`)];
  const chain = chainOf(schema);
  const extensible = [...OBJECTS, ...KEEP_FIELDS, ...RESHAPE];
  if (chain.length === 0 || isRetyped(schema) || !chain.every((link) => extensible.includes(link.name)))
    throw new Refusal("its schema is not a plain object schema, or is out of sight");
  return [...edits, insert(schema.start, key), insert(schema.end, `.extend({ ${field} })`)];
}
