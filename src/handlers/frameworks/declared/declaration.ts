// What the frameworks with declared tools have in common. Each one's module only says how its tools look.
import { basename } from "node:path";
import {
  type Body,
  fileOf,
  type Framework,
  type Handler,
  READER_TOOL,
  Refusal,
  USE_SERVER,
  type ResultShape,
  type Writer,
} from "../../handler";
import { outputSchemaIn } from "../../routes/output-schema";
import { bindingOf } from "../../syntax/bindings";
import { importOf, resolve } from "../../syntax/constants";
import type { Edit } from "../../syntax/edits";
import { asCall, type Call, entryValue } from "../../syntax/expressions";
import { perNode, type Node, type SourceFile } from "../../syntax/tree";
import { blocked } from "../body";
import { extendAllowLists } from "./allow-lists";
import { nameIn, type ToolName } from "./names";
import { callerObstacle } from "./tool-uses";

export { nameIn, type ToolName };

export interface Declaration {
  /** The call, object, class or decorated function that makes the tool. */
  node: Node;
  name: ToolName;
  calledAs?: string;
  body: Body;
  /** Its code is in another file, and `accept` makes sure that it serves this tool alone. */
  checksFarCode?: boolean;
  server?: Node | undefined;
  /** Where it differs from tool to tool. */
  shape?: ResultShape;
  /** Where its options cannot tell. */
  hasOutputSchema?: boolean;
  /** The object, or the Python call, that holds its options. */
  options?: Node | undefined;
  obstacle?: string | undefined;
  /** Adds `page_ref` to the schema and to `fn`. */
  accept(fn: Node, writer: Writer): Edit[];
  /** `readers` are the declarations of our `read_page` that the file has already. */
  addReader(writer: Writer, readers: Declaration[]): Edit[];
}

export interface FrameworkSpec {
  id: string;
  hint: Framework["hint"];
  shape: ResultShape;
  javascript?(file: SourceFile): Declaration[];
  python?(file: SourceFile): Declaration[];
}

export function declared(spec: FrameworkSpec): Framework {
  const handlersIn = (file: SourceFile, varies: boolean): Handler[] =>
    handlersOf(spec, spec[file.dialect.name]?.(file) ?? [], varies);
  return {
    hint: spec.hint,
    find: (file) => handlersIn(file, false),
    templates: (file) => handlersIn(file, true),
  };
}

export function handlersOf(
  spec: Pick<FrameworkSpec, "id" | "shape">,
  all: Declaration[],
  varies: boolean,
): Handler[] {
  return all.filter(({ name }) => (name.varies ?? false) === varies).map((it) => toHandler(spec, it, all));
}

function toHandler(
  spec: Pick<FrameworkSpec, "id" | "shape">,
  declaration: Declaration,
  all: Declaration[],
): Handler {
  const { node, name, options } = declaration;
  const obstacle = declaration.obstacle ?? farCodeObstacle(declaration) ?? callerObstacle(node);
  const body = obstacle === undefined ? declaration.body : blocked(declaration.body, obstacle);
  return {
    tool: name.text,
    calledAs: declaration.calledAs,
    framework: spec.id,
    anchor: name.anchor,
    extent: node,
    body,
    server: declaration.server,
    shape: declaration.shape ?? spec.shape,
    hasOutputSchema:
      declaration.hasOutputSchema ?? isSet(options, "outputSchema", "output_schema", "toModelOutput"),
    outputSchema: options && outputSchemaIn(options),
    isGated:
      isSet(options, "needsApproval", "requireApproval", "needs_approval", "requires_approval") ||
      saysItWrites(options),
    acceptPageRef(writer) {
      if (name.isUnknown)
        refuse("the name that the model knows it by is in another file, or set at run time");
      return body.kind === "own" && body.fn
        ? declaration.accept(body.fn, writer)
        : refuse("its code is shared");
    },
    addReader(writer) {
      const readers = all.filter((other) => other.name.text === READER_TOOL);
      if (!readers.every(isOurReader)) refuse(`another tool is already called ${READER_TOOL}`);
      return [...declaration.addReader(writer, readers), ...extendAllowLists(node.file, name.text)];
    },
  };
}

/** Code that a declaration only inherits or borrows may serve other tools. */
function farCodeObstacle({ body, name, checksFarCode }: Declaration): string | undefined {
  const { path } = fileOf(body) ?? name.anchor.file;
  if (checksFarCode || path === name.anchor.file.path) return undefined;
  return `its code is in ${basename(path)}, apart from its name. ${USE_SERVER}`;
}

/** Ours is described by the helper's own text. */
function isOurReader({ node, name }: Declaration): boolean {
  return node.descendants().some((it) => !name.anchor.contains(it) && importOf(it)?.name === "READ_PAGE");
}

export function refuse(reason: string): never {
  throw new Refusal(reason);
}

export function option(options: Node | undefined, ...keys: string[]): Node | undefined {
  return options && entryValue(resolve(options), ...keys);
}

export function isSet(options: Node | undefined, ...keys: string[]): boolean {
  const value = option(options, ...keys);
  return value !== undefined && !/^(false|False|None|null|undefined)$/.test(resolve(value).text);
}

function saysItWrites(options: Node | undefined): boolean {
  const annotations = option(options, "annotations") ?? options;
  const readOnly = option(annotations, "readOnlyHint");
  return isSet(annotations, "destructiveHint") || /^false$/i.test(readOnly?.text ?? "");
}

const callsUnder = perNode(({ file }) =>
  file.nodesOfType("call", "call_expression", "new_expression").flatMap((node) => asCall(node) ?? []),
);

export const callsIn = (file: SourceFile): Call[] => callsUnder(file.root);

export function isFrom(expression: Node, modules: RegExp, ...names: string[]): boolean {
  const source = importOf(expression);
  if (source) return names.includes(source.name) && modules.test(source.module);
  const isStarred = ({ parent }: Node): boolean => modules.test(parent?.child("module_name")?.text ?? "");
  return (
    expression.file.nodesOfType("wildcard_import").some(isStarred) &&
    names.includes(expression.text) &&
    !bindingOf(expression)
  );
}

/** The calls of what these modules export under these names, whatever the file calls it. */
export function callsOf(file: SourceFile, modules: RegExp, ...names: string[]): Call[] {
  return callsIn(file).filter(({ callee }) => isFrom(callee, modules, ...names));
}
