import { claudeCode } from "./claude-code/format";
import { codex } from "./codex/format";
import { exchanges } from "./exchanges/format";
import type { Format } from "./format";
import { messages } from "./messages";
import { recording } from "./recording/format";

/** Tried in this order on each record until one recognises it. */
export const FORMATS: Format[] = [recording, claudeCode, codex, exchanges, messages];
