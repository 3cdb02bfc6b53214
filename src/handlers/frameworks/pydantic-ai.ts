import type { Writer } from "../handler";
import { nameFrom } from "../routes/library-import";
import { resolve, resolveFunction } from "../syntax/constants";
import { type Edit, replace } from "../syntax/edits";
import { asCall, asMember, elementsOf } from "../syntax/expressions";
import { parametersOf } from "../syntax/functions";
import type { Node, SourceFile } from "../syntax/tree";
import { callsIn, type Declaration, declared, isFrom, option, refuse } from "./declared/declaration";
import {
  acceptParameter,
  bodyByDefinition,
  bodyOfSite,
  nameOf,
  readerFunction,
  readerOptions,
  type Site,
  sitesOf,
} from "./declared/python";
import { listBeside, type ListedReader, readerVariable, registerBeside } from "./declared/readers";
import { ownerOf } from "./declared/tool-owner";

const MODULES = /^pydantic_ai\b/;

export const pydanticAi = declared({
  id: "pydantic-ai",
  hint: /\bpydantic_ai\b|@[\w.]+\.tool(_plain)?\b/,
  shape: "json",
  python: (file) => [...sitesOf(file, isMaker), ...listedFunctions(file)].flatMap(declaration),
});

function isMaker(callee: Node): boolean {
  const member = asMember(callee);
  if (isFrom(withoutTypes(callee), MODULES, "Tool") || member?.name === "tool_plain") return true;
  return (
    (member?.name === "tool" || member?.name === "add_function") && ownerOf(member.object) === "pydantic-ai"
  );
}

/** `Agent` for `Agent[Deps, str]`. */
function withoutTypes(callee: Node): Node {
  return (callee.is("subscript") ? callee.child("value") : undefined) ?? callee;
}

/** The plain functions in `Agent(tools=[…])`. Each is its own maker. */
function listedFunctions(file: SourceFile): Site[] {
  const items = callsIn(file).flatMap(({ node, callee, args }) => {
    const owner = withoutTypes(callee);
    const first = isFrom(owner, MODULES, "FunctionToolset") ? args[0] : undefined;
    const list = isFrom(owner, MODULES, "Agent", "FunctionToolset") && (option(node, "tools") ?? first);
    return list ? (elementsOf(resolve(list)) ?? []) : [];
  });
  return [...new Set(items)]
    .filter((code) => resolveFunction(code))
    .map((code) => ({ node: code, maker: code, options: undefined, code }));
}

function declaration(site: Site): Declaration[] {
  const { node, maker, code } = site;
  const { file } = node;
  const name = nameOf(site);
  if (!name) return [];
  const agent =
    maker === code || isFrom(withoutTypes(maker), MODULES, "Tool") ? undefined : asMember(maker)?.object;
  const asTool = (definition: string, tool: string): Edit[] => {
    const made = nameFrom(file, MODULES, "pydantic_ai", "Tool");
    return [...made.edits, replace(code, `${made.name}(${definition}, name=${tool})`)];
  };
  return [
    {
      node,
      name,
      options: site.options?.node,
      body: maker === code ? bodyByDefinition(code, asTool) : bodyOfSite(site),
      accept,
      addReader(writer, readers) {
        if (!agent) return listBeside(node, readers, () => listedReader(file, writer));
        if (asCall(resolve(agent))?.callee.text.includes("Toolset"))
          refuse("its toolset may be joined with another that has a reader too");
        return registerBeside(node, agent, readers, () =>
          readerFunction(file, writer, `${agent.text}.tool_plain(${readerOptions(file, writer)})`),
        );
      },
    },
  ];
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
