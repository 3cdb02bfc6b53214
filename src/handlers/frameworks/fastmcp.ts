// Python's FastMCP, which is MCPServer from version 2 of `mcp`, and the npm package of the same name.
import { importsOf } from "../syntax/bindings";
import { resolve } from "../syntax/constants";
import { asMember } from "../syntax/expressions";
import type { Node, SourceFile } from "../syntax/tree";
import { bodyFor } from "./body";
import { callsIn, type Declaration, declared, nameIn, option, refuse } from "./declared/declaration";
import { acceptWithSchema, registeredReader } from "./declared/javascript";
import { readerFunction, readerOptions } from "./declared/python";
import { registerBeside } from "./declared/readers";
import { ownerOf } from "./python/tool-owner";
import type { Library } from "./python/library";

export const fastMcpPython: Library = {
  id: "mcp",
  modules: /^(fast)?mcp\b/,
  makers: ["tool", "mcp_tool", "Tool.from_function", "FunctionTool.from_function"],
  registers: (method, server) => /^(add_)?tool$/.test(method) && ownerOf(server) === "mcp",
  editsImported: true,
  adapt: (declaration, { node, site }) => ({
    ...declaration,
    server: site?.maker.text.endsWith("from_function") ? undefined : site && asMember(site.maker)?.object,
    addReader(writer, readers) {
      const member = site && asMember(site.maker);
      if (!member || member.name === "from_function") refuse("it is added to its server elsewhere");
      return registerBeside(node, member.object, readers, () =>
        readerFunction(node.file, writer, `${member.object.text}.tool(${readerOptions(node.file, writer)})`),
      );
    },
  }),
};

export const fastMcpNpm = declared({
  id: "mcp",
  hint: /\.addTool\s*[(<]|["']fastmcp["']/,
  shape: "text",
  javascript,
});

function javascript(file: SourceFile): Declaration[] {
  const isImported = importsOf(file).some(({ module }) => module === "fastmcp");
  const added = callsIn(file).flatMap(({ node, name, receiver, args: [options] }) =>
    name === "addTool" && receiver && options && (isImported || /server|mcp/i.test(receiver.text))
      ? [{ node, options, server: receiver }]
      : [],
  );
  const addedElsewhere = (isImported ? file.nodesOfType("object") : []).filter(
    (node) => !added.some(({ options }) => resolve(options) === node),
  );
  return [
    ...added.flatMap(({ node, options, server }) => declaration(node, options, server)),
    ...addedElsewhere.flatMap((node) => declaration(node, node)),
  ];
}

function declaration(node: Node, options: Node, server?: Node): Declaration[] {
  const code = option(options, "execute");
  const name = code && nameIn(option(options, "name"));
  if (!name) return [];
  return [
    {
      node,
      name,
      options,
      server,
      body: bodyFor(code, true),
      accept: (fn, writer) => acceptWithSchema(fn, writer, { node, schema: option(options, "parameters") }),
      addReader: server
        ? registeredReader(node, server, (parts) => {
            const reader = {
              name: parts.name,
              description: parts.description,
              parameters: parts.zodObject(),
            };
            return `${server.text}.addTool(${parts.object({ ...reader, execute: parts.handler() })})`;
          })
        : () => refuse("it is added to its server elsewhere"),
    },
  ];
}
