// Puts the `read_page` tool where the model will be offered it: on the tool's server, or in the tool's lists.
import { READER_TOOL } from "../../handler";
import { headerOf } from "../../helper/header";
import { neighboursHolding } from "../../project/files";
import { follow } from "../../project/follow";
import { isExported, readsOf, requireOpenKeys } from "../../routes/uses";
import { bindingOf, declares } from "../../syntax/bindings";
import { resolve } from "../../syntax/constants";
import {
  addItem,
  type Edit,
  hang,
  indentOf,
  insertAfter,
  insertBefore,
  startsLine,
  styleOf,
} from "../../syntax/edits";
import { asCall, asMember, outermost } from "../../syntax/expressions";
import { isFunction, statementOf } from "../../syntax/functions";
import type { Node, SourceFile } from "../../syntax/tree";
import { type Declaration, refuse } from "./declaration";
import { usesOf, variableOf } from "./tool-uses";

const OUT_OF_REACH = "the list of tools that it belongs to is exported or is not in this file";
const REPLACED_REGISTRATION = /\.(addTool|add_tool|registerTool)\s*=(?!=)/;
const BRANCHES = /^(if|for|for_in|while|switch|match)_statement$/;

export function readerVariable(file: SourceFile): string {
  return file.dialect.cased("readPageTool");
}

/** The server or agent that a declaration such as `server.tool(…)` or `@agent.tool` registers on. */
function serverOf(node: Node): Node | undefined {
  const decorators = node.is("decorated_definition") ? node.children.filter((it) => it.is("decorator")) : [];
  const sites = decorators.length > 0 ? decorators.flatMap(({ children }) => children) : [node];
  return sites.flatMap((site) => {
    let callee = site;
    for (let call = asCall(callee); call; call = asCall(callee)) callee = call.callee;
    return asMember(callee)?.object ?? [];
  })[0];
}

/** For a tool that is registered on `server`. `code` is the reader's own registration. */
export function registerBeside(node: Node, server: Node, readers: Declaration[], code: () => string): Edit[] {
  const made = resolve(server);
  if ([node.file, follow(server).file].some(({ text }) => REPLACED_REGISTRATION.test(text)))
    refuse(`${server.text} registers tools through the project's own code, which may drop ${READER_TOOL}`);
  const existing = readers.find((reader) => resolve(serverOf(reader.node) ?? reader.node) === made);
  if (existing) {
    const branch = existing.node.closest(({ type }) => BRANCHES.test(type));
    return !branch || branch.contains(node)
      ? []
      : refuse(`${READER_TOOL} is registered only under a condition`);
  }
  const isBorrowed = !asCall(made) || /^(get|[a-z]*Tool$|tool$)/.test(asCall(made)?.name ?? "");
  const others = otherReaders(node.file);
  if (isBorrowed && others.some((text) => !text.includes(ALREADY_THERE)))
    refuse(`${server.text} is made in another file, and its package has a ${READER_TOOL} already`);
  const statement = statementOf(node);
  if (node.closest(isFunction) !== statement.closest(isFunction) || statement.is("return_statement"))
    refuse("it is not registered by a statement of its own");
  if (BRANCHES.test(statement.type) || node.closest(({ type }) => /^(for|while)_/.test(type)))
    refuse("it is registered in a loop, or only under a condition");
  // A second registration is an error in JavaScript, and a warning in Python.
  const mayBeSecond = isBorrowed || others.some((text) => text.includes(ALREADY_THERE));
  if (node.file.isPython || !mayBeSecond) return [define(statement, code(), "after")];
  const block = (inner: string): string => `{${hang(`\n${inner}`, styleOf(node.file).indent)}\n}`;
  return [define(statement, `try ${block(code())} catch ${block(ALREADY_THERE)}`, "after")];
}

const ALREADY_THERE = `// Another file has registered ${READER_TOOL}.`;
const READER_NAME = /\bREAD_PAGE\b|(?<!\bpaginate\w*\(.*)["'`]read_page["'`]|\bdef read_page\(/;

/** The texts of the package's other files that may register a tool by the reader's name. */
function otherReaders(file: SourceFile): string[] {
  return neighboursHolding(file, READER_TOOL).filter((text) => !headerOf(text) && READER_NAME.test(text));
}

function define(statement: Node, code: string, side: "before" | "after"): Edit {
  const { file } = statement;
  if (
    file.dialect.indentsBlocks &&
    (!startsLine(statement) || statement.parent?.parent?.is("class_definition"))
  )
    refuse(`there is no place beside it for ${READER_TOOL}`);
  if (code.includes(readerVariable(file)) && declares(file, readerVariable(file)))
    refuse(`the name ${readerVariable(file)} is taken`);
  const gap = file.dialect.indentsBlocks && indentOf(statement) === "" ? "\n\n" : "\n";
  return side === "after" ? insertAfter(statement, gap + code) : insertBefore(statement, code + gap);
}

/** Defines something that `node`'s statement needs. */
export function defineBefore(node: Node, code: string): Edit {
  return define(statementOf(node), code, "before");
}

export interface ListedReader {
  /** In JavaScript an expression; in Python a function named by `readerVariable`. */
  code: string;
  /** What a list holds, if that is not the reader's variable. */
  item?: string;
  /** Imports that the code needs. */
  edits?: Edit[];
}

/** For a tool that is a value in lists, or with `isKeyed` in objects whose keys name the tools. */
export function listBeside(
  node: Node,
  readers: Declaration[],
  write: () => ListedReader,
  isKeyed = false,
): Edit[] {
  const { file } = node;
  const taken = readers.flatMap((reader) => usesOf(reader.node).uses);
  const lists = listsOf(node, isKeyed).filter((list) => !taken.some((use) => holderOf(use) === list));
  const add = (item: string): Edit[] =>
    lists.flatMap((list) => addItem(list, isKeyed ? `${READER_TOOL}: ${item}` : item));
  if (lists.length === 0) return [];
  if (isKeyed) lists.forEach(requireOpenKeys);
  if (
    !isKeyed &&
    readers.length > 0 &&
    [...lists, ...taken.flatMap((use) => holderOf(use) ?? [])].some(isJoined)
  )
    refuse(`its list is joined with another, so ${READER_TOOL} could be in it twice`);

  const existing = readers.flatMap((reader) => variableOf(reader.node) ?? [])[0];
  if (existing) {
    const scope = bindingOf(existing)?.scope;
    const isVisible = lists.every((list) => scope?.contains(list) && existing.end < list.start);
    return isVisible
      ? add(existing.text + (existing.parent?.is("class_definition") ? "()" : ""))
      : refuse(`${READER_TOOL} is defined after its list, or out of its sight`);
  }
  const { code, item = readerVariable(file), edits = [] } = write();
  const hasVariable = variableOf(node) !== undefined;
  if (!file.isPython && !hasVariable) return [...edits, ...add(code)];
  const definition = file.dialect.declaresByAssigning
    ? code
    : `const ${readerVariable(file)} = ${code}${styleOf(file).end}`;
  return [...edits, define(statementOf(node), definition, hasVariable ? "after" : "before"), ...add(item)];
}

function holderOf(use: Node): Node | undefined {
  return (use.parent?.is("pair") ? use.parent.parent : use.parent) ?? undefined;
}

function listsOf(node: Node, isKeyed: boolean): Node[] {
  const { uses, variables } = usesOf(node);
  if (variables.some(isExported)) refuse("it is exported, so other files may list it");
  const lists = uses
    .filter(({ parent }) => !/^(name|description|args)$/.test((parent && asMember(parent)?.name) ?? ""))
    .map((use) => {
      const list = holderOf(use);
      const isList = isKeyed
        ? list?.is("object") && !isModuleExports(list)
        : list?.is("array", "list", "tuple");
      return list && isList && (isKeyed || isUsedHere(list)) ? list : refuse(OUT_OF_REACH);
    });
  return lists.length > 0 ? [...new Set(lists)] : refuse(OUT_OF_REACH);
}

export function isModuleExports(object: Node): boolean {
  return object.parent?.child("left")?.text === "module.exports";
}

/** A list that leaves the file may be joined with another that has a reader too, and names must be unique. */
function isUsedHere(list: Node): boolean {
  const { uses, variables } = usesOf(list);
  const leaves = (use: Node): boolean => {
    const statement = statementOf(use);
    const call = use.closest((holder) => asCall(holder) !== undefined);
    if (call && statement.contains(call)) return false;
    return (
      statement.is("return_statement", "export_statement") || /^(module\.)?exports\b/.test(statement.text)
    );
  };
  return uses.length > 0 && !variables.some(isExported) && !uses.some(leaves);
}

function isJoined(list: Node): boolean {
  const variable = variableOf(list);
  const joins = (node: Node): boolean =>
    node.is("spread_element", "list_splat", "binary_operator", "augmented_assignment");
  return (
    list.children.some(joins) ||
    (variable ? readsOf(variable) : [outermost(list)]).some(
      (use) =>
        (use.parent && joins(use.parent)) || /\b(concat|extend)\(/.test(use.parent?.parent?.text ?? ""),
    )
  );
}
