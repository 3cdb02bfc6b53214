import type { Writer } from "../handler";
import { nameFrom } from "../routes/library-import";
import { resolve, resolveFunction } from "../syntax/constants";
import { type Edit, replace } from "../syntax/edits";
import { asCall, asMember } from "../syntax/expressions";
import { parametersOf } from "../syntax/functions";
import type { Node, SourceFile } from "../syntax/tree";
import { type Declaration, refuse } from "./declared/declaration";
import { acceptParameter, bodyByDefinition, readerFunction, readerOptions } from "./declared/python";
import { type ListedReader, readerVariable, registerBeside } from "./declared/readers";
import { ownerOf } from "./python/tool-owner";
import { isExportOf, type Library } from "./python/library";

const MODULES = /^pydantic_ai\b/;

export const pydanticAi: Library = {
  id: "pydantic-ai",
  modules: MODULES,
  makers: ["Tool"],
  registers: (method, agent) =>
    method === "tool_plain" || (/^(tool|add_function)$/.test(method) && ownerOf(agent) === "pydantic-ai"),
  takesFunctions: true,
  accept: (_tool, fn, writer) => accept(fn, writer),
  reader: listedReader,
  adapt(declaration, { node, site }) {
    if (site?.node !== node) return declaration;
    if (site.maker === site.code) return resolveFunction(node) ? withPassThrough(declaration) : declaration;
    const agent = isExportOf(MODULES, site.maker, ["Tool"]) ? undefined : asMember(site.maker)?.object;
    return agent ? onAgent(declaration, agent) : declaration;
  },
};

/** A listed function that other code uses too stays as it is, and a `Tool` of its name takes its place. */
function withPassThrough(declaration: Declaration): Declaration {
  const { node } = declaration;
  const body = bodyByDefinition(node, (definition, tool) => {
    const made = nameFrom(node.file, MODULES, "pydantic_ai", "Tool");
    return [...made.edits, replace(node, `${made.name}(${definition}, name=${tool})`)];
  });
  return { ...declaration, body };
}

function onAgent(declaration: Declaration, agent: Node): Declaration {
  const { node } = declaration;
  return {
    ...declaration,
    addReader(writer, readers) {
      if (asCall(resolve(agent))?.callee.text.includes("Toolset"))
        refuse("its toolset may be joined with another that has a reader too");
      return registerBeside(node, agent, readers, () =>
        readerFunction(node.file, writer, `${agent.text}.tool_plain(${readerOptions(node.file, writer)})`),
      );
    },
  };
}

const PLAIN_TYPE =
  /^(Annotated\[|Optional\[)?\s*(str|int|float|bool|bytes|Path|[lL]ist|Literal|date|datetime)\b/;

function accept(fn: Node, writer: Writer): Edit[] {
  const [only, second] = parametersOf(fn).filter(
    ({ pattern, type }) => pattern.text !== "self" && !type?.text.includes("RunContext"),
  );
  if (only?.type && !second && !PLAIN_TYPE.test(only.type.text))
    refuse("the fields of its one parameter are its schema, which a second parameter would change");
  return acceptParameter(fn, writer);
}

function listedReader(file: SourceFile, writer: Writer): ListedReader {
  const { name, edits } = nameFrom(file, MODULES, "pydantic_ai", "Tool");
  const item = `${name}(${readerVariable(file)}, ${readerOptions(file, writer)})`;
  return { code: readerFunction(file, writer), item, edits };
}
