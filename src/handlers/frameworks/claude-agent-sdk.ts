import { PAGE_PARAMETER, READER_TOOL, type Writer } from "../handler";
import { addPageProperty, isJsonSchema, objectLiteral } from "../routes/schema";
import { acceptInArguments } from "../routes/signature";
import { isPrivate, requireFreeName } from "../routes/uses";
import { resolve } from "../syntax/constants";
import { type Edit, hang, indentOf, replace, styleOf } from "../syntax/edits";
import { entriesOf } from "../syntax/expressions";
import type { Node, SourceFile } from "../syntax/tree";
import { bodyFor } from "./body";
import { callsOf, type Declaration, declared, isFrom, nameIn, option, refuse } from "./declared/declaration";
import { acceptWithSchema, listedReader } from "./declared/javascript";
import { bodyOfSite, nameOf, sitesOf } from "./declared/python";
import { listBeside, readerVariable } from "./declared/readers";

/** It was the Claude Code SDK before. */
const MODULES = /@anthropic-ai\/claude-(agent-sdk|code)|\bclaude_(agent|code)_sdk\b/;

export const claudeAgentSdk = declared({
  id: "claude-agent-sdk",
  hint: MODULES,
  shape: "envelope",
  javascript,
  python,
});

function javascript(file: SourceFile): Declaration[] {
  return callsOf(file, MODULES, "tool").flatMap(({ node, callee, args }): Declaration[] => {
    const [given, , schema, code, options] = args;
    const name = nameIn(given);
    if (!name || !code) return [];
    return [
      {
        node,
        name,
        options,
        body: bodyFor(code, true),
        accept: (fn, writer) => acceptWithSchema(fn, writer, { node, schema, isShape: true }),
        addReader: listedReader(node, (parts) =>
          parts.call(callee.text, parts.name, parts.description, parts.shape(), parts.envelopeHandler()),
        ),
      },
    ];
  });
}

function python(file: SourceFile): Declaration[] {
  return sitesOf(file, (callee) => isFrom(callee, MODULES, "tool")).flatMap((site): Declaration[] => {
    const { node, maker, options } = site;
    const name = nameOf(site);
    const schema = option(options?.node, "input_schema") ?? options?.args[2];
    if (!name || !schema || options?.node === node) return [];
    return [
      {
        node,
        name,
        options: options?.node,
        body: bodyOfSite(site),
        accept: (fn, writer) => [...extendSchema(schema, writer), ...acceptInArguments(fn, writer)],
        addReader: (writer, readers) => listBeside(node, readers, () => ({ code: reader(maker, writer) })),
      },
    ];
  });
}

const JSON_TYPES: Record<string, string> = {
  str: "string",
  int: "integer",
  float: "number",
  bool: "boolean",
};

/** The short form `{"path": str}` requires every key, so it is spelled out as the JSON Schema that it stands for. */
function extendSchema(schema: Node, writer: Writer): Edit[] {
  const { file } = schema;
  const short = resolve(schema);
  if (isJsonSchema(short)) return addPageProperty(schema, writer);
  requireFreeName(short);
  if (!short.is("dictionary") || !isPrivate(schema) || short.text.includes("#"))
    refuse("its schema cannot take an optional argument");
  const style = styleOf(file);
  const fields = (entriesOf(short) ?? []).map(({ key, value }) => {
    const type = JSON_TYPES[value.text];
    if (key === undefined || !type) refuse("its schema cannot take an optional argument");
    return { key: style.quote(key), schema: objectLiteral(file, { type: style.quote(type) }) };
  });
  const page = objectLiteral(file, { type: style.quote("string"), description: writer.helper("PAGE_REF") });
  const block = (items: string[]): string =>
    `{${hang(items.map((item) => `\n${item},`).join(""), style.indent)}\n}`;
  const properties = [...fields, { key: style.quote(PAGE_PARAMETER), schema: page }];
  const text = block([
    `${style.quote("type")}: ${style.quote("object")}`,
    `${style.quote("properties")}: ${block(properties.map((field) => `${field.key}: ${field.schema}`))}`,
    `${style.quote("required")}: [${fields.map(({ key }) => key).join(", ")}]`,
  ]);
  return [replace(short, hang(text, indentOf(short)))];
}

function reader({ file, text: decorator }: Node, writer: Writer): string {
  const style = styleOf(file);
  const key = style.quote(PAGE_PARAMETER);
  const block = objectLiteral(file, {
    type: style.quote("text"),
    text: `${writer.helper("readPage")}(args[${key}])`,
  });
  return [
    `@${decorator}(${style.quote(READER_TOOL)}, ${writer.helper("READ_PAGE")}, {${key}: str})`,
    `async def ${readerVariable(file)}(args: dict[str, str]) -> dict[str, object]:`,
    `${style.indent}return ${objectLiteral(file, { content: `[${block}]` })}`,
  ].join("\n");
}
