import { claudeCode } from "./claude-code/format";
import { exchanges } from "./exchanges/format";
import type { Format } from "./format";
import { messages } from "./messages";

/** Tried in this order on each record until one recognises it. */
export const FORMATS: Format[] = [claudeCode, exchanges, messages];
