// Adds an optional string, such as `page_ref`, to a tool's schema, in whichever form that is written.
import { Refusal, type Writer } from "../handler";
import { packageFolderOf } from "../project/files";
import { follow } from "../project/follow";
import { classMember, resolve, stringValue } from "../syntax/constants";
import { addItem, type Edit, insertAfter, startsLine, styleOf, within } from "../syntax/edits";
import { asCall, elementsOf, entriesOf, entryValue } from "../syntax/expressions";
import type { Node, SourceFile } from "../syntax/tree";
import { importedForThisUse, readsElsewhere } from "./far-uses";
import { isPrivate, readsOf, requireFreeName } from "./uses";
import { addZodField, pageRefField, type Field } from "./zod";

/** Functions that turn the schema in their first argument into another kind of schema. */
export const CONVERTERS = /^(zodToJsonSchema|toJSONSchema|toJsonSchema|jsonSchema|zodSchema|fromJsonSchema)$/;
const MODEL_SCHEMA = /^(model_json_schema|schema)$/;
const SHARED = "its schema is used by other code too";

/** `isStrict`: OpenAI's strict mode, where every property is required and an absent one is null. */
export function addPageProperty(schema: Node, writer: Writer, isStrict = saysStrict(schema)): Edit[] {
  return addProperty(schema, pageRefField(writer), isStrict);
}

export function addProperty(schema: Node, field: Field, isStrict: boolean): Edit[] {
  const node = follow(schema);
  if (node.is("class_definition")) return within(node.file, addModelField(node, field, schema.file));
  const call = asCall(node);
  const inner = schema.file.isPython
    ? MODEL_SCHEMA.test(call?.name ?? "") && call?.receiver
    : CONVERTERS.test(call?.name ?? "") && call?.args[0];
  if ((inner || isJsonSchema(node)) && !isPrivate(schema) && !importedForThisUse(schema))
    throw new Refusal(SHARED);
  if (inner) return addProperty(inner, field, isStrict);
  if (isJsonSchema(node)) return within(node.file, addJsonProperty(node, field, isStrict));
  if (schema.file.isPython) throw new Refusal("its schema is out of sight, or is built at run time");
  return addZodField(schema, field, isStrict);
}

export function isJsonSchema(node: Node): boolean {
  const type = node.is("object", "dictionary") ? entryValue(node, "type") : undefined;
  return type !== undefined && /^object$|\.OBJECT$/i.test(stringValue(type) ?? type.text);
}

function saysStrict(schema: Node): boolean {
  const holder = schema.closest((node) => entriesOf(node) !== undefined);
  return /^true\b/i.test((holder && entryValue(holder, "strict"))?.text ?? "");
}

/** An object or a dictionary on one line. The values are code. */
export function objectLiteral(file: SourceFile, entries: Record<string, string>): string {
  const style = styleOf(file);
  const items = Object.entries(entries).map(
    ([key, value]) => `${file.dialect.quotesKeys ? style.quote(key) : key}: ${value}`,
  );
  return file.dialect.dictionary(items);
}

function addJsonProperty(schema: Node, field: Field, isStrict: boolean): Edit[] {
  const { file } = schema;
  requireFreeName(schema, field.name);
  const style = styleOf(file);
  const key = (name: string): string => (file.dialect.quotesKeys ? style.quote(name) : name);
  const part = (name: string): Node | undefined => {
    const value = entryValue(schema, name);
    if (value && !isPrivate(value)) throw new Refusal(SHARED);
    return value && resolve(value);
  };
  // Gemini writes "OBJECT" or `Type.OBJECT`.
  const objectType = entryValue(schema, "type")?.text ?? "";
  const stringType = objectType.includes("OBJECT")
    ? objectType.replace("OBJECT", "STRING")
    : style.quote("string") + (objectType.endsWith(" as const") ? " as const" : "");
  const property = objectLiteral(file, {
    type: isStrict ? `[${style.quote("string")}, ${style.quote("null")}]` : stringType,
    description: field.description(file),
  });

  const properties = part("properties");
  const required = isStrict ? part("required") : undefined;
  const hasSpread = entriesOf(schema)?.some((entry) => entry.key === undefined);
  if (hasSpread || (properties && !properties.is("object", "dictionary")))
    throw new Refusal("its schema is built at run time");
  if (required && !(required.is("array", "list") && elementsOf(required)))
    throw new Refusal("its list of required properties is built at run time");

  const name = style.quote(field.name);
  const missing = [
    ...(properties ? [] : [`${key("properties")}: ${objectLiteral(file, { [field.name]: property })}`]),
    ...(isStrict && !required ? [`${key("required")}: [${name}]`] : []),
  ];
  return [
    ...(properties ? addItem(properties, `${key(field.name)}: ${property}`) : []),
    ...(required ? addItem(required, name) : []),
    ...(missing.length > 0 ? addItem(schema, missing.join(", ")) : []),
  ];
}

/** `user` is the file that gives it to the tool. */
function addModelField(model: Node, field: Field, user: SourceFile): Edit[] {
  const { file } = model;
  const name = model.child("name");
  const members = model.child("body")?.children ?? [];
  const last = members.findLast((node) => node.is("expression_statement", "pass_statement"));
  if (!name || !last || !startsLine(last) || !model.child("superclasses")?.text.includes("BaseModel"))
    throw new Refusal("its schema is not a plain Pydantic model");
  if (classMember(model, field.name)) throw new Refusal(`it already uses the name ${field.name}`);

  const elsewhere = file.path === user.path ? [] : readsElsewhere(name);
  if (!elsewhere || packageFolderOf(file) !== packageFolderOf(user)) throw new Refusal(SHARED);
  const reads = [...readsOf(name), ...elsewhere];
  // Building an instance, or naming the class as a type, is not another schema.
  const asSchema = reads.filter(
    (node) =>
      !node.closest((holder) => holder.is("type")) &&
      !/^(\(|\.(model_validate|parse_obj)\b)/.test(node.file.text.slice(node.end, node.end + 20)),
  );
  if (asSchema.length > 1) throw new Refusal(SHARED);
  const dumps = (node: Node): boolean =>
    /\.(model_dump|model_dump_json|dict)\(|\b__dict__\b/.test(node.file.text);
  if (reads.length > 1 && [model, ...reads].some(dumps))
    throw new Refusal("the fields of its Pydantic model may be passed on as a whole");

  const empty = styleOf(file).quote("");
  const value = /\bField\(/.test(model.text) && !/\.Field\(/.test(model.text);
  const initial = value ? `Field(default=${empty}, description=${field.description(file)})` : empty;
  return [insertAfter(last, `${field.name}: str = ${initial}`)];
}
