// Finds the calls that create a server, or an agent that has tools.
import { callsIn } from "../frameworks/declared/declaration";
import { helperExportOf } from "../helper-names";
import { resolve } from "../syntax/constants";
import { asCall, entriesOf, outermost, unwrap, type Call, type Entry } from "../syntax/expressions";
import { enclosingFunction } from "../syntax/functions";
import type { Node, SourceFile } from "../syntax/tree";
import type { CreationInfo } from "../types";
import { BINDER_OPTIONS, dialectOf } from "./makers";
import { originOf, type Origin } from "./origins";
import { gainsToolsElsewhere, mountedBy, mountingFile } from "./surroundings";

export interface Creation extends Origin {
  call: Call;
  /** The object or the keywords that it is given. Undefined where they are out of sight. */
  options: { list: Node; entries: Entry[] } | undefined;
  /** What it is assigned to, such as `server` or `self.mcp`. */
  variable: Node | undefined;
  /** The file whose server mounts this one. */
  mountedIn: string | undefined;
}

export function findCreations(file: SourceFile): Creation[] {
  const found: Creation[] = [];
  for (const call of callsIn(file)) {
    const origin = originOf(call.callee);
    if (!origin) continue;
    const variable = variableOf(call.node);
    const mountedIn = origin.maker.isMountable && variable ? mountingFile(call.node) : undefined;
    found.push({ ...origin, call, options: optionsOf(call), variable, mountedIn });
  }
  return found.filter((creation) => hasTools(creation) && !isMounted(creation, found));
}

function optionsOf({ node, args: [first], keywords }: Call): Creation["options"] {
  if (dialectOf(node.file).takesKeywords) return { list: node.child("arguments") ?? node, entries: keywords };
  const list = first && resolve(first);
  const entries = list && entriesOf(list);
  return entries && { list, entries };
}

function variableOf(node: Node): Node | undefined {
  const holder = outermost(node).parent;
  const wrapper = holder?.parent && asCall(holder.parent);
  if (wrapper && helperExportOf(wrapper.callee)) return variableOf(wrapper.node);
  return holder?.is("variable_declarator", "assignment", "assignment_expression")
    ? (holder.child("name") ?? holder.child("left"))
    : undefined;
}

export function optionOf({ options }: Creation, ...keys: string[]): Entry | undefined {
  return options?.entries.findLast(({ key }) => key !== undefined && keys.includes(key));
}

/** The calls that can see the creation's variable. */
export function callsAround({ call, variable }: Creation): Call[] {
  if (!variable) return [];
  const scope = variable.is("identifier") ? enclosingFunction(call.node) : undefined;
  return callsIn(call.node.file).filter(({ node }) => scope?.contains(node) ?? true);
}

function hasTools(creation: Creation): boolean {
  const { maker, call, options, subclasses, variable } = creation;
  if (!maker.toolOptions || !options || subclasses.length > 0) return true;
  if (options.entries.some(({ key }) => key === undefined)) return true;
  // The second argument of Python's `create_agent`.
  const byPosition = maker.binder === "pagingMiddleware" ? call.args.slice(1, 2) : [];
  const given = [...maker.toolOptions.flatMap((key) => optionOf(creation, key)?.value ?? []), ...byPosition];
  if (given.some(({ text }) => !/^(\[\s*]|\{\s*}|None|undefined)$/.test(text))) return true;
  if (!variable) return false;
  return (
    call.node.file.text.includes(`${variable.text}.tool`) ||
    (!!maker.gainsTools && gainsToolsElsewhere(variable))
  );
}

/** Its parent pages its tools, and would give a second reader a prefix that no page names. */
function isMounted(creation: Creation, all: Creation[]): boolean {
  const isChild = (node: Node): boolean => node.text === creation.variable?.text;
  return callsAround(creation).some(
    (call) =>
      mountedBy(call).some(isChild) && all.some(({ variable }) => variable?.text === call.receiver?.text),
  );
}

export function isBound(creation: Creation): boolean {
  const { maker, call, variable } = creation;
  const isBinder = (node: Node): boolean => {
    const callee = asCall(node)?.callee;
    return callee !== undefined && helperExportOf(callee) === maker.binder;
  };
  const holdsBinder = (node: Node): boolean =>
    node.descendants().some((part) => isBinder(part) || (part !== node && isBinder(resolve(part))));
  const option = BINDER_OPTIONS[maker.binder];
  if (creation.subclasses.some((owner) => owner.descendants().some(isBinder))) return true;
  if (option) {
    const value = optionOf(creation, option)?.value;
    return value !== undefined && (holdsBinder(resolve(value)) || spreadsOf(value).some(holdsBinder));
  }
  const wrapper = outermost(call.node).parent?.parent;
  return (
    (wrapper != null && isBinder(wrapper)) ||
    callsAround(creation).some(
      ({ node, args: [first] }) => first && unwrap(first).text === variable?.text && isBinder(node),
    )
  );
}

const spreadsOf = (list: Node): Node[] =>
  resolve(list).children.flatMap((item) =>
    item.is("spread_element", "list_splat") ? item.children.map((inner) => resolve(inner)) : [],
  );

export function infoOf(creation: Creation): CreationInfo {
  const { maker, call, variable } = creation;
  return {
    subject: maker.subject,
    frameworks: maker.frameworks,
    line: call.node.file.lineAt(call.node.start),
    anchor: { start: (variable ?? call.node).start, end: call.callee.end + 1 },
    isBound: isBound(creation),
  };
}
