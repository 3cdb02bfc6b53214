// The tool runner of Anthropic's SDKs.
import { PAGE_PARAMETER } from "../handler";
import { importOf } from "../syntax/constants";
import { type Call, entryValue } from "../syntax/expressions";
import type { Node, SourceFile } from "../syntax/tree";
import { bodyFor } from "./body";
import { callsOf, type Declaration, declared, isFrom, nameIn, option } from "./declared/declaration";
import { acceptWithSchema, listedReader, type ReaderParts } from "./declared/javascript";
import {
  acceptParameter,
  bodyOfSite,
  nameOf,
  readerFunction,
  readerOptions,
  sitesOf,
} from "./declared/python";
import { listBeside } from "./declared/readers";

export const anthropic = declared({
  id: "anthropic",
  hint: /\bbeta(Zod)?Tool\b|\bbeta_(async_)?tool\b|\btoolRunner\b|RunnableTool\b/,
  shape: "text",
  javascript: (file) => [
    ...callsOf(file, /@anthropic-ai\/sdk/, "betaZodTool", "betaTool").flatMap((call) =>
      runnable(call.node, call.args[0], call),
    ),
    ...file
      .nodesOfType("object")
      .flatMap((node) =>
        entryValue(node, "input_schema") && !node.parent?.is("arguments") ? runnable(node, node) : [],
      ),
  ],
  python,
});

function runnable(node: Node, options: Node | undefined, call?: Call): Declaration[] {
  const name = nameIn(option(options, "name"));
  const code = option(options, "run");
  if (!name || !code) return [];
  const schema = option(options, "inputSchema", "input_schema");
  return [
    {
      node,
      name,
      options,
      body: bodyFor(code, true),
      accept: (fn, writer) => acceptWithSchema(fn, writer, { node, schema, typesJsonSchema: true }),
      addReader: listedReader(node, (parts) => reader(parts, call)),
    },
  ];
}

function reader(parts: ReaderParts, call: Call | undefined): string {
  const { name, description } = parts;
  if (!call) {
    const parse = `(input${parts.typed(": unknown")}) => input${parts.typed(` as { ${PAGE_PARAMETER}: string }`)}`;
    return parts.object({
      name,
      description,
      input_schema: parts.jsonSchema(),
      parse,
      run: parts.handler(false),
    });
  }
  const inputSchema = importOf(call.callee)?.name === "betaZodTool" ? parts.zodObject() : parts.jsonSchema();
  return `${call.callee.text}(${parts.object({ name, description, inputSchema, run: parts.handler() })})`;
}

function python(file: SourceFile): Declaration[] {
  const sites = sitesOf(file, (callee) => isFrom(callee, /^anthropic\b/, "beta_tool", "beta_async_tool"));
  return sites.flatMap((site): Declaration[] => {
    const { node, maker } = site;
    const name = nameOf(site);
    if (!name) return [];
    const isCoroutine = importOf(maker)?.name === "beta_async_tool";
    return [
      {
        node,
        name,
        body: bodyOfSite(site),
        accept: (fn, writer) => acceptParameter(fn, writer, option(site.options?.node, "input_schema")),
        addReader: (writer, readers) =>
          listBeside(node, readers, () => ({
            code: readerFunction(file, writer, `${maker.text}(${readerOptions(file, writer)})`, isCoroutine),
          })),
      },
    ];
  });
}
