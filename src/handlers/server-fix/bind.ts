// The edits that make one creation page its tools, and what stands in their way.
import { dirname, relative } from "node:path";
import { READER_TOOL, Refusal } from "../handler";
import { resolve, stringValue } from "../syntax/constants";
import { addItem, insert, replace, styleOf, type Edit } from "../syntax/edits";
import { asCall, asConditional, asMember, entriesOf, isName, unwrap } from "../syntax/expressions";
import { isFunction } from "../syntax/functions";
import type { Node } from "../syntax/tree";
import { callsAround, optionOf, type Creation } from "./creations";
import { dialectOf, type Binder, type Dialect } from "./makers";
import { versionInUse } from "./surroundings";

/** What to write: the binder's name in this file, and its options, which may be empty. */
export interface Binding {
  name: string;
  options: string;
}

export function bind(creation: Creation, binding: Binding): Edit[] {
  const { node } = creation.call;
  if (node.file.errors.some(({ start, end }) => start <= node.end && node.start <= end))
    throw new Refusal("its code has a syntax error");
  const { packages = [], version = "0" } = creation.maker.since ?? {};
  for (const name of packages) {
    const inUse = versionInUse(node.file, name);
    if (inUse && inUse.localeCompare(version, "en", { numeric: true }) < 0)
      throw new Refusal(`it needs ${name} ${version} or later, and the project has ${inUse}`);
  }
  if (creation.mountedIn) {
    const parent = relative(dirname(node.file.path), creation.mountedIn);
    throw new Refusal(`${parent} mounts it in another server. Run the fix on that file`);
  }
  return BINDERS[creation.maker.binder](creation, binding);
}

const BINDERS: Record<Binder, typeof bind> = {
  boundServer(creation, binding) {
    const filter =
      optionOf(creation, "include_tags")?.node ??
      callsAround(creation).find(
        ({ name, receiver, keywords }) =>
          name === "enable" &&
          receiver?.text === creation.variable?.text &&
          keywords.some(({ key, value }) => key === "only" && value.text !== "False"),
      )?.node;
    if (filter) throw new Refusal(`${lineOf(filter)} allows only some tools, and would hide ${READER_TOOL}`);
    return wrap(creation.call.node, binding);
  },

  boundAgent(creation, binding) {
    const behaviour = optionOf(creation, "toolUseBehavior", "tool_use_behavior");
    // The tools that it names pass whole, and the others can still be paged.
    if (behaviour && !/run_llm_again|stop_?at_?tool/i.test(resolve(behaviour.value).text))
      throw new Refusal(
        `${behaviour.key} can make any tool's result the final output, which must stay whole`,
      );
    return wrap(creation.call.node, binding);
  },

  boundTools(creation, binding) {
    const tools = visibleOption(creation, "tools");
    if (!tools) throw new Refusal("its tools are given out of sight");
    return [...wrapTools(tools, binding), ...activeListsOf(creation).flatMap(allowReader)];
  },

  pagingMiddleware(creation, binding) {
    const { file } = creation.call.node;
    // A selector that came after it could drop the reader.
    const place = /ToolSelector/.test(file.text) ? "last" : dialectOf(file).middlewarePlace;
    return addToOption(creation, "middleware", binding, place);
  },

  pagingCapability: (creation, binding) => addToOption(creation, "capabilities", binding, "last"),
};

type Place = Dialect["middlewarePlace"];

function addToOption(creation: Creation, key: string, { name, options }: Binding, place: Place): Edit[] {
  const { node } = creation.call;
  const item = `${name}(${options})`;
  const given = visibleOption(creation, key);
  if (given) return addToList(given, item, place);
  return addItem(creation.options?.list ?? node, dialectOf(node.file).entry(key, `[${item}]`));
}

function addToList(list: Node, item: string, place: Place): Edit[] {
  const dialect = dialectOf(list.file);
  const choice = asConditional(list);
  if (choice) return [choice.whenTrue, choice.whenFalse].flatMap((arm) => addToList(arm, item, place));
  if (isList(list)) return addItem(list, item, place === "first" ? list.children[0] : undefined);
  if (list.is("none", "undefined")) return [replace(list, `[${item}]`)];
  const atom = isAtom(list) ? "\0" : "(\0)";
  const rest = dialect.spread(isList(resolve(list)) ? atom : dialect.orEmpty(atom));
  return surround(list, place === "first" ? `[${item}, ${rest}]` : `[${rest}, ${item}]`);
}

const lineOf = ({ file, start }: Node): string => `line ${file.lineAt(start)}`;
const isList = (node: Node): boolean => node.is("array", "list");
const isAtom = (node: Node): boolean => isName(node) || (asMember(node) ?? asCall(node)) !== undefined;

/** `template` has a NUL where the expression stays. */
function surround(node: Node, template: string): Edit[] {
  const [before = "", after = ""] = template.split("\0");
  const key = node.is("shorthand_property_identifier") ? `${node.text}: ` : "";
  return [insert(node.start, key + before), insert(node.end, after)];
}

function wrap(node: Node, { name, options }: Binding): Edit[] {
  return surround(node, `${name}(\0${options && `, ${options}`})`);
}

function wrapTools(tools: Node, binding: Binding): Edit[] {
  const choice = asConditional(unwrap(tools));
  if (choice) return [choice.whenTrue, choice.whenFalse].flatMap((arm) => wrapTools(arm, binding));
  return tools.is("undefined") ? [] : wrap(tools, binding);
}

/** An option's value, or undefined if it is surely not given. */
function visibleOption(creation: Creation, key: string): Node | undefined {
  const { options, call } = creation;
  if (creation.subclasses.length > 0)
    throw new Refusal(`${call.name} is a subclass, which may not take ${key}`);
  if (!options) throw new Refusal("its options are built elsewhere");
  const at = options.entries.findLastIndex((entry) => entry.key === key);
  // Python refuses a keyword that is given twice, so there a spread cannot replace it.
  const rivals = at >= 0 && dialectOf(call.node.file).takesKeywords ? [] : options.entries.slice(at + 1);
  const spread = rivals.find((entry) => entry.key === undefined && mayHold(entry.value, key));
  if (spread) throw new Refusal(`the options spread on ${lineOf(spread.node)} may hold its ${key}`);
  return options.entries[at]?.value;
}

function mayHold(spread: Node, wanted: string): boolean {
  const node = unwrap(spread);
  const choice = asConditional(node);
  if (choice) return mayHold(choice.whenTrue, wanted) || mayHold(choice.whenFalse, wanted);
  const guarded = node.child("operator")?.type === "&&" ? node.child("right") : undefined;
  if (guarded) return mayHold(guarded, wanted);
  const entries = node.is("object", "dictionary") ? entriesOf(node) : undefined;
  return entries?.some(({ key }) => key === undefined || key === wanted) ?? true;
}

const ACTIVE_TOOLS = /^(experimental_)?activeTools$/;
const PREPARES = /^(experimental_)?prepare(Step|Call)$/;

/** The AI SDK's lists of the tools that the model may call: for the run, and for each step. */
function activeListsOf({ options }: Creation): Node[] {
  const entries = options?.entries ?? [];
  const steps = entries
    .filter(({ key }) => PREPARES.test(key ?? ""))
    .flatMap(({ key, value }) => {
      const fn = resolve(value);
      if (!isFunction(fn)) throw new Refusal(`its ${key} is out of sight, and may leave out ${READER_TOOL}`);
      return fn.descendants().flatMap((node) => (node.is("object") ? (entriesOf(node) ?? []) : []));
    });
  return [...entries, ...steps].filter(({ key }) => ACTIVE_TOOLS.test(key ?? "")).map(({ value }) => value);
}

function allowReader(list: Node): Edit[] {
  const node = unwrap(list);
  const reader = styleOf(node.file).quote(READER_TOOL);
  const choice = asConditional(node);
  if (choice) return [...allowReader(choice.whenTrue), ...allowReader(choice.whenFalse)];
  const value = resolve(node);
  // An empty list turns tools off on purpose.
  if (node.is("undefined") || (isList(node) && node.children.length === 0)) return [];
  if (isList(value) && value.children.some((item) => stringValue(item) === READER_TOOL)) return [];
  // A cast would not admit the new name.
  if (isList(list)) return addItem(list, reader);
  if (isList(value)) return surround(list, `[...${isAtom(list) ? "\0" : "(\0)"}, ${reader}]`);
  if (isName(list)) return surround(list, `\0 && [...${list.text}, ${reader}]`);
  throw new Refusal(
    `the active tools on ${lineOf(list)} are chosen at run time, and would leave out ${READER_TOOL}`,
  );
}
