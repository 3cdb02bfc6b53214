import { aiSdkMessages } from "./ai-sdk/messages";
import { aiSdkSteps } from "./ai-sdk/steps";
import { atif } from "./atif";
import { claudeCode } from "./claude-code/format";
import { cline } from "./cline/format";
import { codex } from "./codex/format";
import { copilotChat } from "./copilot-chat/format";
import { exchanges } from "./exchanges/format";
import type { Format } from "./format";
import { geminiCli } from "./gemini-cli/format";
import { har } from "./har";
import { langChain } from "./langchain";
import { messages } from "./messages";
import { opencode } from "./opencode/format";
import { openHands } from "./openhands/format";
import { otel } from "./otel/format";
import { pi } from "./pi/format";
import { pydanticAi } from "./pydantic-ai/format";
import { recording } from "./recording/format";
import { sweAgent } from "./swe-agent/format";

/** Tried in this order on each record until one recognises it. Many hold a list of messages, so that comes last. */
export const FORMATS: Format[] = [
  recording,
  claudeCode,
  codex,
  copilotChat,
  geminiCli,
  cline,
  pi,
  opencode,
  atif,
  har,
  sweAgent,
  openHands,
  otel,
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
