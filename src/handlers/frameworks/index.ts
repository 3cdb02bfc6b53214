import type { Framework } from "../handler";
import { aiSdk } from "./ai-sdk";
import { anthropic } from "./anthropic";
import { claudeAgentSdk } from "./claude-agent-sdk";
import { dispatch } from "./dispatch";
import { fastMcpNpm, fastMcpPython } from "./fastmcp";
import { googleGenAi } from "./google-genai";
import { langChain } from "./langchain";
import { langChainPython } from "./langchain-python";
import { mcp } from "./mcp";
import { openAiAgents } from "./openai-agents";
import { pydanticAi } from "./pydantic-ai";

/** Where two find the same tool, the first wins. */
export const FRAMEWORKS: Framework[] = [
  anthropic,
  claudeAgentSdk,
  openAiAgents,
  langChain,
  langChainPython,
  aiSdk,
  mcp,
  fastMcpNpm,
  fastMcpPython,
  pydanticAi,
  googleGenAi,
  dispatch,
];
