import type { Framework } from "../handler";
import { aiSdk } from "./ai-sdk";
import { anthropic } from "./anthropic";
import { claudeAgentSdk } from "./claude-agent-sdk";
import { custom } from "./custom";
import { dispatch, splitDispatch } from "./dispatch";
import { fastMcpNpm, fastMcpPython } from "./fastmcp";
import { googleGenAi } from "./google-genai";
import { langChain } from "./langchain";
import { langChainPython } from "./langchain-python";
import { mastra } from "./mastra";
import { mcp } from "./mcp";
import { openAiAgents } from "./openai-agents";
import { googleAdkNpm, llamaIndexNpm, strandsNpm } from "./options-objects";
import { pydanticAi } from "./pydantic-ai";

const LIBRARIES: Framework[] = [
  anthropic,
  claudeAgentSdk,
  openAiAgents,
  langChain,
  langChainPython,
  mastra,
  googleAdkNpm,
  llamaIndexNpm,
  strandsNpm,
  aiSdk,
  mcp,
  fastMcpNpm,
  fastMcpPython,
  pydanticAi,
  googleGenAi,
];

/** Where two find the same tool, the first wins. */
export const FRAMEWORKS: Framework[] = [...LIBRARIES, dispatch, custom(LIBRARIES), splitDispatch];
