// Whether the server that runs a tool pages its results, where another file creates that server.
import { callsIn } from "../frameworks/declared/declaration";
import type { Handler } from "../handler";
import { helperExportOf } from "../helper-names";
import { follow, followFunction } from "../project/follow";
import { isTestFrom } from "../project/layout";
import { areJoined, readsEverywhere } from "../routes/far-uses";
import { bindingOf } from "../syntax/bindings";
import { isClass } from "../syntax/constants";
import { asCall, asMember, entryValue, type Call } from "../syntax/expressions";
import { nameNodeOf, parametersOf, passedParametersOf, returnedBy } from "../syntax/functions";
import type { Node, PickWords, SourceFile } from "../syntax/tree";
import { findCreations, isBound, type Creation } from "./creations";
import { originOf } from "./origins";

/** "untraced" is a parameter whose callers are out of sight. "other" is any value but a bound server. */
type Origin = "bound" | "other" | "untraced";

const MAX_STEPS = 8;

const serverWords: PickWords = (text) => [
  ...(/\b(boundServer|bound_server)\(/.test(text) && !/(function|def) bound_?server/i.test(text)
    ? ["binds"]
    : []),
  ...(/(Server|MCP)\w*(\.\w+)?([<[].{0,200}[>\]])?\(|create_proxy\(/.test(text) ? ["creates"] : []),
];

/** Answers for the tools of one file. Nothing more is parsed unless some file of its package binds a server. */
export function servedPagedIn(file: SourceFile): (handler: Handler) => boolean {
  const filesThat = (word: string): SourceFile[] => [
    ...(serverWords(file.text, file.path).includes(word) ? [file] : []),
    ...file.project.naming(file, serverWords, new Set([word])),
  ];
  let mayBeBound: boolean | undefined;
  let areAllBound: boolean | undefined;
  const known = new Map<Node, Origin[]>();

  const allInProgramAreBound = (): boolean => {
    const servers = filesThat("creates")
      .flatMap(serversIn)
      .filter(({ call }) => areJoined(file, call.node.file));
    return servers.length > 0 && servers.every(isPaging);
  };

  return ({ server, framework, shape }) => {
    const speaksMcp =
      framework.startsWith("mcp") || (framework === "custom" && /^(envelope|blocks)$/.test(shape));
    if (!speaksMcp || !(mayBeBound ??= filesThat("binds").length > 0)) return false;
    const key = server && (bindingOf(server)?.definitions[0]?.name ?? server);
    const origins = key ? (known.get(key) ?? originsOf(server)) : ["untraced" as const];
    if (key) known.set(key, origins);
    if (origins.includes("other")) return false;
    return !origins.includes("untraced") || (areAllBound ??= allInProgramAreBound());
  };
}

const serversIn = (file: SourceFile): Creation[] =>
  findCreations(file).filter(({ maker }) => maker.subject === "server");

/** A mounted server is paged by its parent. */
function isPaging(creation: Creation): boolean {
  const parent = creation.mountedIn && creation.call.node.file.project.file(creation.mountedIn);
  return isBound(creation) || (!!parent && serversIn(parent).some(isBound));
}

/** Every value that an expression may have, back through imports, factories, fields and parameters. */
function originsOf(expression: Node, steps = MAX_STEPS): Origin[] {
  const node = follow(expression);
  const back = (values: Array<Node | undefined>): Origin[] =>
    values.length === 0 || steps === 0
      ? ["untraced"]
      : values.flatMap((value) => (value ? originsOf(value, steps - 1) : "untraced"));

  const call = asCall(node);
  if (call && helperExportOf(call.callee) === "boundServer") return ["bound"];
  if (call && originOf(call.callee)) {
    const servers = serversIn(node.file);
    // One that is not among them is mounted in one of them.
    const own = servers.filter((it) => it.call.node.start === node.start);
    return [servers.length > 0 && (own.length > 0 ? own : servers).every(isPaging) ? "bound" : "other"];
  }
  if (call) {
    const factory = followFunction(call.callee);
    return factory ? back(returnedBy(factory)) : ["other"];
  }
  if (asMember(node)) return ["untraced"];
  const [definition, another] = bindingOf(node)?.definitions ?? [];
  if (definition?.kind !== "parameter" || another)
    return [definition?.kind === "import" ? "other" : "untraced"];
  const { fn, position, fields } = definition;
  // A library hands its callback a server of its own making.
  if (fn.parent?.is("arguments", "argument_list")) return ["other"];
  const passed = position - (parametersOf(fn).length - passedParametersOf(fn).length);
  const keyword = parametersOf(fn)[position]?.pattern.text ?? "";
  return back(
    callersOf(fn).map((caller) =>
      fields.reduce(
        (owner, key) => owner && entryValue(follow(owner), key),
        caller && (entryValue(caller.node, keyword) ?? caller.args[passed]),
      ),
    ),
  );
}

/** Tests apart. A use that is no call, such as a place in a list, is undefined. */
function callersOf(fn: Node): Array<Call | undefined> {
  const own = nameNodeOf(fn);
  const name = /^(constructor|__init__)$/.test(own?.text ?? "") ? fn.closest(isClass)?.child("name") : own;
  const isAtTop = name && bindingOf(name)?.scope === fn.file.root;
  return ((isAtTop && readsEverywhere(name)) || [])
    .filter(({ file }) => !isTestFrom(fn.file.path, file.path))
    .map((read) => callsIn(read.file).find(({ callee }) => callee === read));
}
