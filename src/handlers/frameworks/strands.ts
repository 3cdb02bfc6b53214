// Strands Agents: decorated functions and methods, and modules that hold a TOOL_SPEC beside a function.
import { PAGE_PARAMETER, type Writer } from "../handler";
import { guardText, prepend } from "../routes/guard";
import { nameFrom } from "../routes/library-import";
import { addPageProperty, objectLiteral } from "../routes/schema";
import { requireFreeName } from "../routes/uses";
import { topBinding } from "../syntax/bindings";
import { resolve, resolveFunction, stringValue } from "../syntax/constants";
import { styleOf } from "../syntax/edits";
import { asCall, elementsOf, entryValue } from "../syntax/expressions";
import { decoratorsOf, parametersOf, returnTypeOf } from "../syntax/functions";
import type { Node, SourceFile } from "../syntax/tree";
import { ownBody } from "./body";
import { type Declaration, nameIn, option, refuse } from "./declared/declaration";
import { acceptParameter, readerFunction, readerOptions } from "./declared/python";
import { requireOnlyUses } from "./python/borrowers";
import type { Library } from "./python/library";

const MODULES = /^strands\b/;

export const strands: Library = {
  id: "strands",
  modules: MODULES,
  makers: ["tool"],
  others: moduleTool,
  accept({ field }, fn, writer) {
    // Its arguments are checked against the signature, and offered as this says.
    const schema = field("inputSchema");
    return acceptParameter(fn, writer, schema && (option(schema, "json") ?? schema));
  },
  reader(file, writer) {
    const { name, edits } = nameFrom(file, MODULES, "strands", "tool");
    return { code: readerFunction(file, writer, `${name}(${readerOptions(file, writer)})`), edits };
  },
  adapt: (declaration) => withEnvelopes(declaration),
};

function moduleTool(file: SourceFile): Declaration[] {
  const declared = (name: string): Node | undefined => topBinding(file, name)?.definitions[0]?.name;
  const spec = declared("TOOL_SPEC");
  const name = nameIn(option(spec, "name"));
  const anchor = name && declared(name.text);
  const fn = anchor && resolveFunction(anchor);
  const decorators = fn ? decoratorsOf(fn).map((it) => (asCall(it)?.callee ?? it).text) : [];
  if (!fn || decorators.some((it) => /\btool$/.test(it))) return [];
  const wrapper = decorators.find((it) => !/\bdeprecated$/.test(it));
  const use = parametersOf(fn)[0]?.pattern.text;
  const { quote } = styleOf(file);
  const declaration: Declaration = {
    node: fn,
    name: { text: name.text, anchor },
    body: ownBody(fn, wrapper && `its result goes through @${wrapper} first`),
    accept(code, writer) {
      const schema = option(option(spec, "inputSchema"), "json") ?? refuse("its schema is built at run time");
      const passesAll = code.descendants().some((it) => it.is("dictionary_splat") && it.text !== "**kwargs");
      if (!use || passesAll) refuse("it may pass all of its arguments on");
      requireFreeName(code);
      requireOnlyUses(code, []);
      const [input, key] = [`${use}[${quote("input")}]`, quote(PAGE_PARAMETER)];
      const guard = guardText(file, writer, `${input}.get(${key})`, `${input}[${key}]`);
      return [...addPageProperty(schema, writer), ...prepend(code, guard)];
    },
    addReader: () => refuse("a module holds one tool"),
  };
  return [withEnvelopes(declaration, { toolUseId: `${use}[${quote("toolUseId")}]` })];
}

/** A result with `status` and `content` goes to the model as its blocks, so only the text in them may be paged. */
function withEnvelopes(declaration: Declaration, required?: Record<string, string>): Declaration {
  const { body, node } = declaration;
  const { file } = node;
  if (body.kind !== "own") return declaration;
  const type = (body.fn && returnTypeOf(body.fn)?.text) ?? "";
  const mayBuildOne = /["']status["']/.test(file.text) && /["']content["']/.test(file.text);
  if (!required && (type === "str" || !(mayBuildOne || type.includes("ToolResult")))) return declaration;

  const texts = body.results.filter((it) => !isError(it)).map(textIn);
  const results = texts.filter((it) => it !== undefined);
  if (results.length < texts.length)
    return { ...declaration, obstacle: declaration.obstacle ?? "its result is not always one block of text" };
  const reply: Writer["reply"] = (text) =>
    objectLiteral(file, {
      ...required,
      status: styleOf(file).quote("success"),
      content: `[${objectLiteral(file, { text })}]`,
    });
  return {
    ...declaration,
    body: { ...body, results },
    accept: (fn, writer) => declaration.accept(fn, { ...writer, reply }),
  };
}

function isError(result: Node): boolean {
  const status = entryValue(resolve(result), "status");
  return status !== undefined && stringValue(status) === "error";
}

function textIn(result: Node): Node | undefined {
  const content = entryValue(result, "status") && entryValue(result, "content");
  const [only, another] = (content && elementsOf(content)) ?? [];
  return only && !another ? entryValue(only, "text") : undefined;
}
