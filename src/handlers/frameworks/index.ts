import type { Framework } from "../handler";
import { aiSdk } from "./ai-sdk";
import { anthropic } from "./anthropic";
import { claudeAgentSdk } from "./claude-agent-sdk";
import { crewAi } from "./crewai";
import { custom } from "./custom";
import { dispatch, splitDispatch } from "./dispatch";
import { fastMcpNpm, fastMcpPython } from "./fastmcp";
import { googleAdk, googleGenAi } from "./google";
import { langChain } from "./langchain";
import { langChainPython } from "./langchain-python";
import { llamaIndex } from "./llamaindex";
import { mastra } from "./mastra";
import { mcp } from "./mcp";
import { openAiAgents, openAiAgentsPython } from "./openai-agents";
import { googleAdkNpm, llamaIndexNpm, strandsNpm } from "./options-objects";
import { pydanticAi } from "./pydantic-ai";
import { pythonFrameworks } from "./python";
import { smolagents } from "./smolagents";
import { strands } from "./strands";

const python = pythonFrameworks([
  openAiAgentsPython,
  langChainPython,
  fastMcpPython,
  pydanticAi,
  googleAdk,
  googleGenAi,
  smolagents,
  crewAi,
  llamaIndex,
  strands,
]);

const LIBRARIES: Framework[] = [
  anthropic,
  claudeAgentSdk,
  openAiAgents,
  langChain,
  mastra,
  googleAdkNpm,
  llamaIndexNpm,
  strandsNpm,
  aiSdk,
  mcp,
  fastMcpNpm,
  python.known,
];

/** Where two find the same tool, the first wins. */
export const FRAMEWORKS: Framework[] = [
  ...LIBRARIES,
  dispatch,
  custom(LIBRARIES),
  python.unknown,
  splitDispatch,
];
