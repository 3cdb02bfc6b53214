// LangChain and LangGraph in Python.
import type { Body, Writer } from "../handler";
import { nameFrom } from "../routes/library-import";
import { resolveFunction } from "../syntax/constants";
import { replace } from "../syntax/edits";
import { asMember, type Call } from "../syntax/expressions";
import { isAsync, parametersOf } from "../syntax/functions";
import type { Node, SourceFile } from "../syntax/tree";
import { bodyFor } from "./body";
import { callsIn, type Declaration, nameIn, option, refuse } from "./declared/declaration";
import { acceptParameter, readerFunction, readerOptions } from "./declared/python";
import { listBeside, type ListedReader } from "./declared/readers";
import { langChainObstacle } from "./langchain";
import { TWO_VERSIONS } from "./python/classes";
import { isExportOf, type Library } from "./python/library";

const MODULES = /^lang(chain|graph)|^deepagents\b/;

export const langChainPython: Library = {
  id: "langchain",
  modules: MODULES,
  makers: ["tool", "StructuredTool", "StructuredTool.from_function"],
  takesFunctions: true,
  classes: { bases: /^BaseTool$/, methods: ["_run", "_arun"] },
  readyMade: ({ node, callee, args }) =>
    isExportOf(MODULES, callee, ["create_retriever_tool"]) ? (option(node, "name") ?? args[1]) : undefined,
  others: (file) => callsIn(file).flatMap(singleInput),
  schemaOption: "args_schema",
  obstacle: ({ field }) => (field("func") && field("coroutine") ? TWO_VERSIONS : langChainObstacle(field)),
  accept({ field }, fn, writer) {
    const inputs = parametersOf(fn).filter(({ pattern }) => !["self", "run_manager"].includes(pattern.text));
    if (inputs.length === 1 && /\binitialize_agent\b|\bAgentType\.\w*REACT/.test(fn.file.text))
      refuse("the older agents of LangChain take only tools with one input");
    return acceptParameter(fn, writer, field("args_schema"));
  },
  reader,
  adapt(declaration, { site }) {
    const isRenamable = site?.maker.text.includes("StructuredTool") || site?.options?.args[0]?.is("string");
    return site && declaration.body.kind === "shared" && !isRenamable
      ? { ...declaration, obstacle: "other code uses its function too" }
      : declaration;
  },
};

/** The plain `Tool`, whose function takes one string. */
function singleInput({ node, callee, args }: Call): Declaration[] {
  if (!isExportOf(MODULES, callee, ["Tool", "Tool.from_function"])) return [];
  const [first, second] = asMember(callee)?.name === "from_function" ? [args[1], args[0]] : args;
  const name = nameIn(option(node, "name") ?? first);
  const code = [option(node, "func") ?? second, option(node, "coroutine")].filter(
    (it) => it && !it.is("none"),
  );
  if (!name || !code[0]) return [];
  return [
    {
      node,
      name,
      body: singleInputBody(code[0]),
      obstacle: code[1] ? TWO_VERSIONS : langChainObstacle((...keys) => option(node, ...keys)),
      accept: () => refuse("a plain Tool takes only one input"),
      addReader: (writer, readers) => listBeside(node, readers, () => reader(node.file, writer)),
    },
  ];
}

function singleInputBody(code: Node): Body {
  const body = bodyFor(code);
  const fn = resolveFunction(code);
  const isSync = code.parent?.child("name")?.text !== "coroutine" && !(fn && isAsync(fn));
  if (body.kind === "own" || fn || !isSync || !code.is("identifier", "attribute")) return body;
  return { ...body, forward: () => [replace(code, `lambda tool_input: ${code.text}(tool_input)`)] };
}

function reader(file: SourceFile, writer: Writer): ListedReader {
  const { name, edits } = nameFrom(file, MODULES, "langchain_core.tools", "tool");
  return { code: readerFunction(file, writer, `${name}(${readerOptions(file, writer, "")})`), edits };
}
