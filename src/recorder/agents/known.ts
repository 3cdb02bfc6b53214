// The coding agents that the recorder knows. test/agents runs each of them.
import { win32 } from "node:path";
import type { Agent } from "./agent";
import { redirectCodex } from "./codex";
import { redirectPi } from "./pi";

const AGENTS: Agent[] = [
  {
    id: "claude-code",
    name: "Claude Code",
    program: "claude",
    package: /@anthropic-ai\/claude-code\b/,
    userAgent: /^claude-cli\//,
    whenUnseen:
      'If its settings have ANTHROPIC_BASE_URL under "env", remove it there and pass it as --upstream.',
  },
  {
    id: "codex",
    name: "Codex",
    program: "codex",
    package: /@openai\/codex\b/,
    userAgent: /^codex[_-]/,
    redirect: redirectCodex,
    whenUnseen:
      "For a provider other than OpenAI, such as that of --oss, set model_provider and that provider's base_url in its config.toml.",
  },
  {
    id: "gemini-cli",
    name: "Gemini CLI",
    program: "gemini",
    package: /@google\/gemini-cli\b/,
    userAgent: /^GeminiCLI\b/,
    whenUnseen:
      "On Vertex AI, set GOOGLE_VERTEX_BASE_URL to your location's address, such as https://aiplatform.googleapis.com.",
    whenRefusing: {
      41: 'Under a base URL, Gemini CLI does not choose its API key by itself. If it said "Invalid auth method selected", put {"security":{"auth":{"selectedType":"gemini-api-key"}}} in ~/.gemini/settings.json.',
    },
  },
  {
    id: "opencode",
    name: "opencode",
    program: "opencode",
    package: /(^|\/)opencode-(ai|linux|darwin|windows)\b/,
    userAgent: /^opencode\//,
    whenUnseen:
      'Its providers anthropic and openai are recorded. If opencode.json gives one an "options.baseURL", remove it there and pass it as --upstream.',
  },
  {
    id: "pi",
    name: "pi",
    program: "pi",
    package: /\/pi-coding-agent\b/,
    userAgent: /^pi[ /]/,
    redirect: redirectPi,
    whenUnseen:
      'Its providers anthropic, openai, openai-codex and google are recorded. For another, set {"providers":{"NAME":{"baseUrl":"URL"}}} in ~/.pi/agent/models.json, and no baseUrl on its models.',
  },
];

/** These run the program, package or script that is named next. */
const LAUNCHER = /^(node|bun|npx|bunx|pnpx|pnpm|yarn|dlx|exec|env)$/;

/** The agent that a command starts, and the position of the word that names it. */
export function agentIn(command: string[]): { agent: Agent; at: number } | undefined {
  const nameOf = (word: string): string => win32.basename(word).replace(/\.(exe|cmd|ps1)$/i, "");
  const at = command.findIndex((word) => !/^-|^\w+=/.test(word) && !LAUNCHER.test(nameOf(word)));
  const word = (command[at] ?? "").replaceAll("\\", "/");
  const agent = AGENTS.find((known) => known.program === nameOf(word) || known.package.test(word));
  return agent && { agent, at };
}

export function agentCalling(userAgent = ""): Agent | undefined {
  return AGENTS.find((known) => known.userAgent.test(userAgent));
}
