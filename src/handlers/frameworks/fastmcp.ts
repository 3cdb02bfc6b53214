// Python's FastMCP, which is MCPServer from version 2 of `mcp`, and the npm package of the same name.
import { importsOf } from "../syntax/bindings";
import { resolve } from "../syntax/constants";
import { asMember } from "../syntax/expressions";
import type { Node, SourceFile } from "../syntax/tree";
import { bodyFor } from "./body";
import { callsIn, type Declaration, declared, isFrom, nameIn, option, refuse } from "./declared/declaration";
import { acceptWithSchema, registeredReader } from "./declared/javascript";
import {
  acceptParameter,
  bodyOfSite,
  nameOf,
  readerFunction,
  readerOptions,
  sitesOf,
} from "./declared/python";
import { registerBeside } from "./declared/readers";
import { ownerOf } from "./declared/tool-owner";

export const fastMcpPython = declared({
  id: "mcp",
  hint: /@[\w.]+\.tool\b|\.(add_)?tool\(|\bfastmcp\b/,
  shape: "json",
  python,
});

export const fastMcpNpm = declared({
  id: "mcp",
  hint: /\.addTool\s*[(<]|["']fastmcp["']/,
  shape: "text",
  javascript,
});

function isMaker(callee: Node): boolean {
  const member = asMember(callee);
  if (isFrom(callee, /^fastmcp\.tools\b/, "tool")) return true;
  if (member?.name === "from_function") return isFrom(member.object, /^(fast)?mcp\b/, "Tool", "FunctionTool");
  return (member?.name === "tool" || member?.name === "add_tool") && ownerOf(member.object) === "mcp";
}

function python(file: SourceFile): Declaration[] {
  return sitesOf(file, isMaker).flatMap((site): Declaration[] => {
    const { node, maker } = site;
    const name = nameOf(site);
    if (!name) return [];
    return [
      {
        node,
        name,
        options: site.options?.node,
        body: bodyOfSite(site),
        accept: (fn, writer) => acceptParameter(fn, writer),
        addReader(writer, readers) {
          const member = asMember(maker);
          if (!member || member.name === "from_function") refuse("it is added to its server elsewhere");
          return registerBeside(node, member.object, readers, () =>
            readerFunction(file, writer, `${member.object.text}.tool(${readerOptions(file, writer)})`),
          );
        },
      },
    ];
  });
}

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
