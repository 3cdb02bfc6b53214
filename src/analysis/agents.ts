// What advice must know of a coding agent, by the id of its log's format. Any other transcript is of the user's own agent.
import type { CopyLine } from "./rules/rule";

export interface CodingAgent {
  /** Where it takes standing instructions. */
  instructions: string;
  /** What the user types to have the history summarised. */
  compact?: string;
  /** The setting that keeps an MCP server's tools out of its prompts. */
  withoutServer?: (server: string) => CopyLine;
}

const AGENTS: Partial<Record<string, CodingAgent>> = {
  "claude-code": {
    instructions: "CLAUDE.md",
    compact: "/compact",
    withoutServer: (server) => ({
      where: ".claude/settings.json",
      text: JSON.stringify({ permissions: { deny: [`mcp__${server}`] } }),
    }),
  },
  codex: {
    instructions: "AGENTS.md",
    compact: "/compact",
    withoutServer: (server) => ({
      where: `config.toml, under [mcp_servers.${server}]`,
      text: "enabled = false",
    }),
  },
  "gemini-cli": { instructions: "GEMINI.md", compact: "/compress" },
  "qwen-code": { instructions: "QWEN.md", compact: "/compress" },
  opencode: { instructions: "AGENTS.md", compact: "/compact" },
  pi: { instructions: "AGENTS.md", compact: "/compact" },
  cline: { instructions: ".clinerules", compact: "/smol" },
  "copilot-chat": { instructions: ".github/copilot-instructions.md", compact: "/compact" },
  "copilot-cli": { instructions: ".github/copilot-instructions.md", compact: "/compact" },
  cursor: { instructions: "AGENTS.md" },
  openhands: { instructions: "AGENTS.md" },
  "swe-agent": { instructions: "the configuration's system_template" },
};

export const codingAgent = (format: string): CodingAgent | undefined =>
  Object.hasOwn(AGENTS, format) ? AGENTS[format] : undefined;

/** A line for the agent's standing instructions. */
export function instructionFor(format: string, text: string): CopyLine[] {
  return [{ where: codingAgent(format)?.instructions ?? "the system prompt", text }];
}
