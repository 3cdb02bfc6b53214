// Tools that the user's own code dispatches: a plain list of definitions, or a low-level MCP server.
import { READER_TOOL, Refusal, USE_SERVER, type Framework, type Handler } from "../../handler";
import { entryValue } from "../../syntax/expressions";
import type { SourceFile } from "../../syntax/tree";
import { onlyTool, toolsInBranches } from "./by-branch";
import { carriedTools, namesakeTools, toolsInTables } from "./by-function";
import { definitionsIn, type ToolDefinition } from "./definitions";
import { toHandler, type Dispatched } from "./dispatched";
import { definedElsewhere, dispatchedElsewhere, notDispatchedElsewhere, requireOnePair } from "./split";

const hint =
  /input_?schema|tool_?(use|call|result|name)|function_?(call|declaration)|(call|execute|run|handle|dispatch)_?tool|tools\/call|type["']?\s*[:=]\s*["']function["']|\bparameters["']?\s*[:=]\s*\{/i;

export const dispatch: Framework = {
  hint,

  find(file) {
    const definitions = likelyDefinitions(file);
    const found = new Map<string, Dispatched>();
    const add = (tools: Dispatched[]): void => {
      for (const tool of tools) if (!found.has(tool.tool)) found.set(tool.tool, tool);
    };
    add(toolsInBranches(file, definitions));
    add(toolsInTables(file, definitions));
    add(carriedTools(definitions));
    const missing = definitions.filter(({ tool }) => !found.has(tool));
    add(namesakeTools(file, missing, "looked-up"));
    const [only, another] = definitions.filter(({ tool }) => tool !== READER_TOOL);
    const alone = only && !another && found.size === 0 ? onlyTool(file, only) : undefined;
    add(alone ? [alone] : notDispatchedElsewhere(file, namesakeTools(file, missing, "any"), definitions));

    const defined = new Set(definitions.map(({ tool }) => tool));
    const strangers = [...found.values()].filter(({ tool }) => !defined.has(tool));
    for (const tool of definedElsewhere(file, strangers)) found.delete(tool);
    return [...found.values()].map((tool) => toHandler(tool, definitions));
  },
};

/** The definitions that are left when every other framework has looked, with their code from another file. */
export const splitDispatch: Framework = {
  hint,

  find(file, taken) {
    const all = likelyDefinitions(file);
    const definitions = all.filter(({ tool }) => !taken?.has(tool));
    const byName = new Map(definitions.map((definition) => [definition.tool, definition]));
    return dispatchedElsewhere(file, definitions).flatMap((found) => {
      const own = byName.get(found.tool);
      if (!own) return [];
      const check = (): void => {
        requireOnePair(own, found);
        found.check?.([own]);
      };
      const listed = [own, ...all.filter(({ tool }) => tool === READER_TOOL && tool !== own.tool)];
      return { ...toHandler({ ...found, check }, listed), anchor: own.nameNode, extent: own.node };
    });
  },
};

function likelyDefinitions(file: SourceFile): ToolDefinition[] {
  const all = definitionsIn(file);
  return /tool|function_?(call|declaration)/i.test(file.text)
    ? all
    : all.filter(({ isCertain }) => isCertain);
}

/** The definitions for which no code was found. They are listed all the same, since silence would stand for "fine". */
export function toolsWithoutCode(file: SourceFile, taken: ReadonlySet<string>): Handler[] {
  const definitions = hint.test(file.text) ? definitionsIn(file) : [];
  return definitions.filter((it) => isOwnTool(it) && !taken.has(it.tool)).map(withoutCode);
}

/** An agent has a name and a description too, and a provider's own tool has no code. */
const isOwnTool = ({ isCertain, schema, node, tool }: ToolDefinition): boolean =>
  isCertain && schema !== undefined && entryValue(node, "description") !== undefined && tool !== READER_TOOL;

function withoutCode(definition: ToolDefinition): Handler {
  const { tool, nameNode: anchor, node: extent } = definition;
  const refuse = (): never => {
    throw new Refusal(`its code was not found. ${USE_SERVER}`);
  };
  const body = { kind: "shared", reference: anchor, forward: refuse } as const;
  return toHandler(
    { tool, anchor, extent, body, exits: [], guard: refuse, hasReader: false, route: refuse },
    [definition],
  );
}
