// Python's FastMCP, which is MCPServer from version 2 of `mcp`, and the npm package of the same name.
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

export const fastMcpNpm = declared({ id: "mcp", hint: /\.addTool\s*[(<]/, shape: "text", javascript });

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
  return callsIn(file).flatMap(({ node, name: method, receiver, args: [options] }): Declaration[] => {
    if (method !== "addTool" || !receiver) return [];
    const name = nameIn(option(options, "name"));
    const code = option(options, "execute");
    if (!name || !code || !(/fastmcp/i.test(file.text) || /server|mcp/i.test(receiver.text))) return [];
    return [
      {
        node,
        name,
        options,
        body: bodyFor(code, true),
        accept: (fn, writer) => acceptWithSchema(fn, writer, { node, schema: option(options, "parameters") }),
        addReader: registeredReader(node, receiver, (parts) => {
          const reader = { name: parts.name, description: parts.description, parameters: parts.zodObject() };
          return `${receiver.text}.addTool(${parts.object({ ...reader, execute: parts.handler() })})`;
        }),
      },
    ];
  });
}
