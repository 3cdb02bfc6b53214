import { aiSdkMessages } from "./ai-sdk/messages";
import { aiSdkSteps } from "./ai-sdk/steps";
import { atif } from "./atif";
import { claudeCode } from "./claude-code/format";
import { cline } from "./cline/format";
import { codex } from "./codex/format";
import { copilotChat } from "./copilot-chat/format";
import { copilotCli } from "./copilot-cli/format";
import { cursor } from "./cursor";
import { exchanges } from "./exchanges/format";
import type { Format } from "./format";
import { geminiCli } from "./gemini-cli/format";
import { googleAdk } from "./google-adk";
import { har } from "./har";
import { langChain } from "./langchain";
import { messages } from "./messages";
import { opencode } from "./opencode/format";
import { openHands } from "./openhands/format";
import { otel } from "./otel/format";
import { pi } from "./pi/format";
import { pydanticAi } from "./pydantic-ai/format";
import { qwenCode } from "./qwen-code/format";
import { recording } from "./recording/format";
import { sweAgent } from "./swe-agent/format";
import { bedrockLog } from "./traces/bedrock-log";
import { langfuse } from "./traces/langfuse";
import { langSmith } from "./traces/langsmith";

/** Tried in this order on each record until one recognises it. Many hold a list of messages, so that comes last. */
export const FORMATS: Format[] = [
  recording,
  qwenCode,
  claudeCode,
  codex,
  copilotCli,
  copilotChat,
  cursor,
  geminiCli,
  cline,
  pi,
  opencode,
  atif,
  har,
  sweAgent,
  openHands,
  googleAdk,
  otel,
  langfuse,
  langSmith,
  bedrockLog,
  aiSdkSteps,
  exchanges,
  pydanticAi,
  langChain,
  aiSdkMessages,
  messages,
];

export function formatOf(id: string): Format | undefined {
  return FORMATS.find((format) => format.id === id);
}
