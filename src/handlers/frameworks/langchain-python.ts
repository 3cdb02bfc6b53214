// LangChain and LangGraph in Python.
import type { Body, Writer } from "../handler";
import { nameFrom } from "../routes/library-import";
import { classMember, resolveFunction } from "../syntax/constants";
import { type Edit, replace } from "../syntax/edits";
import { asMember, type Call } from "../syntax/expressions";
import { isAsync, parametersOf, returnedBy } from "../syntax/functions";
import type { Node, SourceFile } from "../syntax/tree";
import { bodyFor, ownBody } from "./body";
import { callsIn, type Declaration, declared, isFrom, nameIn, option, refuse } from "./declared/declaration";
import {
  acceptParameter,
  bodyOfSite,
  nameOf,
  readerFunction,
  readerOptions,
  sitesOf,
} from "./declared/python";
import { listBeside } from "./declared/readers";
import { fieldOf, subclassesOf } from "./declared/subclasses";
import { langChainObstacle } from "./langchain";

const MODULES = /^lang(chain|graph)/;
const TWO_VERSIONS = "it has separate code for sync and async calls";

export const langChainPython = declared({
  id: "langchain",
  hint: /\b(from|import) lang(chain|graph)/,
  shape: "json",
  python: (file) => [...functions(file), ...callsIn(file).flatMap(singleInput), ...subclasses(file)],
});

/** `Class(…)` or `Class.from_function(…)`. */
function makes(callee: Node, name: string): boolean {
  const member = asMember(callee);
  return isFrom(member?.name === "from_function" ? member.object : callee, MODULES, name);
}

function functions(file: SourceFile): Declaration[] {
  const isMaker = (callee: Node): boolean =>
    isFrom(callee, MODULES, "tool") || makes(callee, "StructuredTool");
  return sitesOf(file, isMaker).flatMap((site): Declaration[] => {
    const { node, maker } = site;
    const field = (...keys: string[]): Node | undefined => option(site.options?.node, ...keys);
    const name = nameOf(site);
    if (!name) return [];
    const isRenamable = makes(maker, "StructuredTool") || site.options?.args[0]?.is("string");
    const body = bodyOfSite(site);
    return [
      {
        node,
        name,
        body,
        obstacle:
          field("func") && field("coroutine")
            ? TWO_VERSIONS
            : body.kind === "shared" && !isRenamable
              ? "other code uses its function too"
              : langChainObstacle(field),
        accept: (fn, writer) => accept(fn, writer, field("args_schema")),
        addReader: listedReader(node),
      },
    ];
  });
}

function accept(fn: Node, writer: Writer, schema: Node | undefined): Edit[] {
  const inputs = parametersOf(fn).filter(({ pattern }) => !["self", "run_manager"].includes(pattern.text));
  if (inputs.length === 1 && /\binitialize_agent\b|\bAgentType\.\w*REACT/.test(fn.file.text))
    refuse("the older agents of LangChain take only tools with one input");
  return acceptParameter(fn, writer, schema);
}

/** The plain `Tool`, whose function takes one string. */
function singleInput({ node, callee, args }: Call): Declaration[] {
  if (!makes(callee, "Tool")) return [];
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
      addReader: listedReader(node),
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

function subclasses(file: SourceFile): Declaration[] {
  return subclassesOf(file, (base) => isFrom(base, MODULES, "BaseTool")).flatMap((node): Declaration[] => {
    const name = nameIn(fieldOf(node, "name"));
    const methods = ["_run", "_arun"].flatMap((method) => classMember(node, method) ?? []);
    const working = methods.filter((method) => returnedBy(method).length > 0);
    const own = working.filter((method) => !/\bself\._a?run\b/.test(method.text));
    const code = own[0] ?? working[0];
    if (!name || !code) return [];
    const schema = fieldOf(node, "args_schema");
    return [
      {
        node,
        name,
        body: ownBody(code),
        obstacle: own.length > 1 ? TWO_VERSIONS : langChainObstacle((_, key = "") => fieldOf(node, key)),
        accept(fn, writer) {
          // Without a schema, the arguments are read from `_run`.
          if (working.length > 1 || (!schema && fn !== methods[0])) refuse(TWO_VERSIONS);
          return accept(fn, writer, schema);
        },
        addReader: listedReader(node),
      },
    ];
  });
}

function listedReader(node: Node): Declaration["addReader"] {
  const { file } = node;
  return (writer, readers) =>
    listBeside(node, readers, () => {
      const { name, edits } = nameFrom(file, MODULES, "langchain_core.tools", "tool");
      return { code: readerFunction(file, writer, `${name}(${readerOptions(file, writer, "")})`), edits };
    });
}
