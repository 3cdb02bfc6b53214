// What the project's own styles share: the usual words for a tool's parts, and when such a tool can be rewritten.
import { isText } from "../../flow/kinds";
import { USE_SERVER, type Body, type ResultShape } from "../../handler";
import { follow, lineageOf, memberOf } from "../../project/follow";
import { addPageProperty } from "../../routes/schema";
import { acceptInArguments } from "../../routes/signature";
import { takesArguments } from "../../routes/takes-arguments";
import { classMember } from "../../syntax/constants";
import { isFunction, returnedBy } from "../../syntax/functions";
import type { Node } from "../../syntax/tree";
import { resultsBehind } from "../body";
import { type Declaration, refuse } from "../declared/declaration";
import { acceptWithSchema } from "../declared/javascript";
import { shapeOf } from "../dispatch/dispatched";

export const NAME_KEYS = ["toolName", "tool_name", "name"];
export const SCHEMA_KEY =
  /^((input|args?|arguments|params?|parameters?|zod)_?(schema|shape)?|inputs|schema)$/i;
/** The member that holds the name, the description and the schema, where they are kept apart from the code. */
export const DEFINITION_KEYS = ["definition", "schema", "spec", "metadata", "tool", "config", "declaration"];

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
      if (schema?.file !== node.file || !takesArguments(fn, schema))
        refuse(`it is not plain how the project's own code passes its arguments. ${USE_SERVER}`);
      if (fn.file.dialect.takesKeywords)
        return [...addPageProperty(schema, writer), ...acceptInArguments(fn, writer)];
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
  if (body.kind === "own" && body.results.length > 0 && body.results.every((it) => isText(it))) return "own";
  const results = resultsBehind(body);
  const shape = shapeOf(results, undefined);
  return shape !== "own" || (results.length > 0 && results.every((it) => isText(it))) ? shape : undefined;
}

/** The likelier first. */
const RUN_METHODS = [
  /^_?(execute|run|call|invoke|handle|handler|forward|apply)$/,
  /^(__call__|_?a(run|call)|(execute|run|handle|call)(_|[A-Z])\w*|do(Execute|Run)|createInvocation)$/,
];

export function membersOf(owner: Node): string[] {
  return (owner.child("body")?.children ?? []).flatMap((it) => {
    const member = it.child("definition") ?? (it.is("expression_statement") ? it.children[0] : it);
    return (member?.child("name") ?? member?.child("left"))?.text ?? [];
  });
}

/** The method that runs a tool's class. */
export function runOf(owner: Node): Node | undefined {
  for (const type of lineageOf(owner)) {
    const members = membersOf(type);
    for (const key of RUN_METHODS.flatMap((pattern) => members.filter((it) => pattern.test(it)))) {
      const member = classMember(type, key);
      const fn = member && follow(member);
      if (!fn || !isFunction(fn)) continue;
      // The method may make an object for each call, which does the work.
      const [made] = key === "createInvocation" ? returnedBy(fn) : [];
      return (made && memberOf(made, "execute")) ?? fn;
    }
  }
  return undefined;
}
