// The high-level server of MCP's TypeScript SDK: `registerTool`, and version 1's older `tool`.
import { PAGE_PARAMETER, type Writer } from "../handler";
import { acceptInArguments } from "../routes/signature";
import { isPrivate } from "../routes/uses";
import { zodIn } from "../routes/zod";
import { resolve } from "../syntax/constants";
import { addItem, type Edit } from "../syntax/edits";
import { asBinary, type Call, entriesOf, isStringLiteral } from "../syntax/expressions";
import { parametersOf } from "../syntax/functions";
import type { Node, SourceFile } from "../syntax/tree";
import { bodyFor } from "./body";
import { callsIn, type Declaration, declared, nameIn, option, refuse } from "./declared/declaration";
import { acceptWithSchema, type ReaderParts, registeredReader } from "./declared/javascript";

export const mcp = declared({
  id: "mcp",
  hint: /\.(registerTool(Task)?|tool)\s*[(<]/,
  shape: "envelope",
  javascript: (file) => callsIn(file).flatMap(registration),
});

function registration({ node, args, name: method, receiver: server }: Call): Declaration[] {
  const code = args.at(-1);
  if (!server || !code || args.length < 2 || !["registerTool", "registerToolTask", "tool"].includes(method))
    return [];
  const isServer =
    /server|mcp/i.test(server.text) ||
    /@modelcontextprotocol\/|McpServer|mcp-(handler|adapter)/.test(node.file.text);
  const name = nameIn(args[0]);
  const isCurrent = method !== "tool";
  if (!name || resolve(name.anchor).is("object") || (isCurrent && args.length !== 3)) return [];
  if (!isServer && !(isCurrent && option(args[1], "inputSchema"))) return [];

  const between = args.slice(1, -1).filter((it, at, all) => at > 0 || !isDescription(it, all[1]));
  const options = isCurrent ? args[1] : between.find(isAnnotations);
  const schema = isCurrent ? option(options, "inputSchema") : between.find((it) => it !== options);
  return [
    {
      node,
      name,
      options,
      server,
      body: bodyFor(option(code, "getTaskResult") ?? code, true),
      obstacle: method === "registerToolTask" ? "it runs as a task, whose result is stored first" : undefined,
      accept(fn, writer) {
        if (isCurrent && (!options || !isPlainObject(options)))
          refuse("its options are shared, or in another file");
        if (schema) return acceptWithSchema(fn, writer, { node, schema, isShape: !isCurrent });
        return addFirstSchema(fn, writer, isCurrent ? options : undefined, options ?? code);
      },
      addReader: registeredReader(node, server, (parts) => reader(parts, server, isCurrent)),
    },
  ];
}

function isPlainObject(options: Node): boolean {
  const entries = isPrivate(options) ? entriesOf(resolve(options)) : undefined;
  const last = entries?.findLast(({ key }) => key === undefined || key === "inputSchema");
  return entries !== undefined && (!last || last.key !== undefined);
}

function isDescription(argument: Node, next: Node | undefined): boolean {
  const node = resolve(argument);
  if (isStringLiteral(node) || asBinary(node)) return true;
  if (node.is("object")) return false;
  return /desc|\.(join|trim)\(|^dedent/i.test(node.text) || (next !== undefined && !isAnnotations(next));
}

function isAnnotations(argument: Node): boolean {
  const entries = entriesOf(resolve(argument));
  if (!entries) return /annotation|read_?only|hints/i.test(argument.text);
  return entries.some(({ key, value }) =>
    key === "title" ? isStringLiteral(value) : key?.endsWith("Hint") && value.is("true", "false"),
  );
}

/** Version 2 wants `z.object(…)`, where every release of version 1 takes the bare fields. */
function isVersionTwo(file: SourceFile): boolean {
  return file.text.includes("@modelcontextprotocol/server");
}

/** With no schema, the handler's first parameter is the request's context, and a schema would move it. */
function addFirstSchema(fn: Node, writer: Writer, config: Node | undefined, next: Node): Edit[] {
  if (parametersOf(fn).length > 0) refuse("it has no schema, and adding one would move its parameters");
  const { z, edits } = zodIn(fn.file);
  const shape = `{ ${PAGE_PARAMETER}: ${z}.string().optional().describe(${writer.helper("PAGE_REF")}) }`;
  const schema = config
    ? addItem(resolve(config), `inputSchema: ${isVersionTwo(fn.file) ? `${z}.object(${shape})` : shape}`)
    : addItem(next.parent ?? next, shape, next);
  return [...edits, ...schema, ...acceptInArguments(fn, writer, { isAlwaysPassed: true, isInferred: true })];
}

function reader(parts: ReaderParts, server: Node, isCurrent: boolean): string {
  const { name, description } = parts;
  if (!isCurrent)
    return parts.call(`${server.text}.tool`, name, description, parts.shape(), parts.envelopeHandler());
  const inputSchema = isVersionTwo(server.file) ? parts.zodObject() : parts.shape();
  const config = parts.object({ description, inputSchema, annotations: "{ readOnlyHint: true }" });
  return parts.call(`${server.text}.registerTool`, name, config, parts.envelopeHandler());
}
