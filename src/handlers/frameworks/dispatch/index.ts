// Tools that the user's own code dispatches: a plain list of definitions, or a low-level MCP server.
import { READER_TOOL, type Framework } from "../../handler";
import { onlyTool, toolsInBranches } from "./by-branch";
import { carriedTools, namesakeTools, toolsInTables } from "./by-function";
import { definitionsIn } from "./definitions";
import { toHandler, type Dispatched } from "./dispatched";

export const dispatch: Framework = {
  hint: /input_?schema|tool_?(use|call|result|name)|function_?(call|declaration)|(call|execute|run|handle|dispatch)_?tool|tools\/call|type["']?\s*[:=]\s*["']function["']|\bparameters["']?\s*[:=]\s*\{/i,

  find(file) {
    const all = definitionsIn(file);
    const definitions = /tool|function_?(call|declaration)/i.test(file.text)
      ? all
      : all.filter(({ isCertain }) => isCertain);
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
    add(alone ? [alone] : namesakeTools(file, missing, "any"));
    return [...found.values()].map((tool) => toHandler(tool, definitions));
  },
};
