import type { Basis, Block, Thread } from "../model/transcript";
import { addCosts, type BlockCost } from "./block-costs";
import { promptCount } from "./composition";
import { mcpServerOf } from "./tool-names";

export interface DefinitionProfile {
  tool: string;
  /** The MCP server, where the tool's name gives one. */
  server: string | null;
  /** Its latest block. Null for a deferred definition that was never loaded. */
  blockId: number | null;
  /** What it adds to each prompt that holds it. */
  tokens: number;
  basis: Basis;
  prompts: number;
  carriedTokens: number;
  cost: number | null;
  calls: number;
  deferred: boolean;
}

/** Heaviest first. Empty where the file logs no definitions. */
export function profileDefinitions(thread: Thread, costOf: BlockCost): DefinitionProfile[] {
  const definitions = new Map(thread.deferredTools.map((tool) => [tool, unloaded(tool, true)]));
  for (const block of thread.blocks) {
    if (block.kind !== "tools") continue;
    const before = definitions.get(block.label) ?? unloaded(block.label, false);
    definitions.set(block.label, {
      ...before,
      blockId: block.id,
      tokens: block.tokens,
      basis: block.basis,
      prompts: before.prompts + promptCount(block),
      carriedTokens: before.carriedTokens + block.tokens * promptCount(block),
      cost: addCosts(before.blockId === null ? null : before.cost, costOf(block)),
    });
  }
  const isOfItsCall = (result: Block["result"], tool: string): boolean =>
    !!result && (thread.blocks[result.callBlockId ?? -1]?.label ?? tool) === tool;
  for (const { kind, label, originId, result } of thread.blocks) {
    // A tool that the provider runs, or that a script calls, may show only as its result.
    const isCall = kind === "toolCalls" || (kind === "toolResults" && !isOfItsCall(result, label));
    const definition = isCall && originId === undefined ? definitions.get(label) : undefined;
    if (!definition) continue;
    definition.calls++;
    // It was loaded, in a way that the file does not show.
    if (definition.blockId === null) definition.cost = null;
  }
  return [...definitions.values()].sort((a, b) => b.carriedTokens - a.carriedTokens);
}

function unloaded(tool: string, deferred: boolean): DefinitionProfile {
  const server = mcpServerOf(tool);
  const sizes = { tokens: 0, prompts: 0, carriedTokens: 0, cost: deferred ? 0 : null, calls: 0 };
  return { tool, server, blockId: null, basis: "counted", deferred, ...sizes };
}
