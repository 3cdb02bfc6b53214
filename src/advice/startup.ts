// What loads before the first message, and so is in every prompt.
import { codingAgent } from "../analysis/agents";
import { groupBy } from "../analysis/rules/group-by";
import { safeName, SHORTER_INSTRUCTIONS } from "../analysis/rules/remedies";
import { isInstructionFile, isSkillList, LONG_STANDING_TOKENS } from "../analysis/standing";
import { mcpServerOf } from "../analysis/tool-names";
import { exactTokens, plural } from "../analysis/wording";
import type { Block } from "../model/transcript";
import type { Candidate, Lever, Words } from "./lever";

const KIND = "trim-startup";
/** Fewer turns have had no occasion to use a server. */
const LEAST_TURNS = 20;
const FEWER_SKILLS =
  "Remove the skills and plugins that this project does not use, and shorten the others' descriptions.";

/** No log shows which half could go. */
const halve: Lever = (advised) => {
  const standing = advised.thread.blocks.filter((block) => isInstructionFile(block) || isSkillList(block));
  return [...groupBy(standing, ({ label }) => label)].flatMap(([label, blocks]): Candidate[] => {
    const largest = blocks.reduce((most, block) => (block.tokens > most.tokens ? block : most));
    if (largest.tokens < LONG_STANDING_TOKENS) return [];
    const [name, remedy] = isSkillList(largest)
      ? ["the list of skills", FEWER_SKILLS]
      : [label, SHORTER_INSTRUCTIONS];
    const words = (): Words => ({
      title: `Halve ${name}`,
      how: `It adds ${exactTokens(largest.tokens, true)} tokens to every prompt. ${remedy}`,
    });
    return [
      { kind: KIND, target: label, saves: advised.savedWithout(blocks.map((block) => [block, 0.5])), words },
    ];
  });
};

const unusedServers: Lever = (advised) => {
  const { thread, agent } = advised;
  const isOfTool = ({ kind }: Block): boolean =>
    kind === "tools" || kind === "toolCalls" || kind === "toolResults";
  const byServer = groupBy(thread.blocks.filter(isOfTool), ({ label }) => mcpServerOf(label));
  return [...byServer].flatMap(([server, blocks]): Candidate[] => {
    if (server === null) return [];
    const definitions = blocks.filter(({ kind }) => kind === "tools");
    const counts = { uses: blocks.length - definitions.length, turns: thread.turns.length };
    const words = ({ uses = 0, turns = 0 }): Words | null => {
      if (uses > 0 || turns < LEAST_TURNS) return null;
      const line = codingAgent(agent)?.withoutServer?.(safeName(server, "SERVER"));
      const tools = new Set(definitions.map(({ label }) => label)).size;
      return {
        title: `Turn off the MCP server ${server}`,
        how: `The definitions of its ${plural(tools, "tool")} were loaded, and none was called in ${plural(turns, "turn")}.`,
        ...(line && { copy: [line] }),
      };
    };
    return [
      {
        kind: KIND,
        target: server,
        saves: advised.savedWithout(definitions.map((block) => [block, 1])),
        counts,
        words,
      },
    ];
  });
};

export const startupLevers = [halve, unusedServers];
