// What the project's own styles share: the usual words for a tool's parts, and when such a tool can be rewritten.
import { isText } from "../../flow/kinds";
import type { Body, ResultShape } from "../../handler";
import { readsOf } from "../../routes/uses";
import { resolve } from "../../syntax/constants";
import { asMember } from "../../syntax/expressions";
import { parametersOf } from "../../syntax/functions";
import type { Node } from "../../syntax/tree";
import { type Declaration, refuse } from "../declared/declaration";
import { acceptWithSchema } from "../declared/javascript";
import { shapeOf } from "../dispatch/dispatched";

export const NAME_KEYS = ["toolName", "tool_name", "name"];
export const SCHEMA_KEY =
  /^((input|args?|arguments|params?|parameters?|zod)_?(schema|shape)?|inputs|schema)$/i;
/** The member that holds the name, the description and the schema, where they are kept apart from the code. */
export const DEFINITION_KEYS = ["definition", "schema", "spec", "metadata", "tool", "config", "declaration"];

const USE_SERVER = "Page every tool instead, with --as server";

export type Parts = Pick<Declaration, "node" | "name" | "body" | "options" | "obstacle"> & {
  schema: Node | undefined;
};

export function toDeclaration({ schema, ...parts }: Parts): Declaration {
  const { node, body } = parts;
  const shape = sureShape(body);
  const unsure = shape
    ? undefined
    : `what the project's own code expects of its result is not sure. ${USE_SERVER}`;
  return {
    ...parts,
    shape: shape ?? "own",
    obstacle: parts.obstacle ?? unsure,
    accept(fn, writer) {
      if (node.file.isPython || schema?.file !== node.file || !takesArguments(fn, schema))
        refuse(`it is not plain how the project's own code passes its arguments. ${USE_SERVER}`);
      // As the node, the schema says that no framework is known to derive the arguments' type.
      return acceptWithSchema(fn, writer, { node: schema, schema });
    },
    addReader: () => refuse(`the project's own code registers its tools. ${USE_SERVER}`),
  };
}

export function returnsEnvelope(body: Body): boolean {
  return body.kind === "own" && shapeOf(body.results, undefined) === "envelope";
}

function sureShape(body: Body): ResultShape | undefined {
  if (body.kind !== "own" || body.results.length === 0) return undefined;
  if (returnsEnvelope(body)) return "envelope";
  return body.results.every((result) => isText(result)) ? "own" : undefined;
}

/** Whether the first parameter is the model's arguments: all that is taken from it is in the schema. */
function takesArguments(fn: Node, schema: Node): boolean {
  const first = parametersOf(fn)[0]?.pattern;
  const keysOf = (pattern: Node): string[] => pattern.children.map((it) => (it.children[0] ?? it).text);
  const taken = first?.is("object_pattern")
    ? keysOf(first)
    : (first ? readsOf(first) : []).flatMap(({ parent }) => {
        const pattern = parent?.child("name");
        return pattern?.is("object_pattern") ? keysOf(pattern) : ((parent && asMember(parent)?.name) ?? []);
      });
  const keys = resolve(schema)
    .descendants()
    .filter((it) => it.field === "key" || it.is("shorthand_property_identifier"))
    .map(({ text }) => text.replace(/["']/g, ""));
  return taken.length > 0 && taken.every((key) => keys.includes(key));
}
