// The messages between the view and its host. Both sides compile against this file.
import type { Advice } from "../advice/advise";
import type { Budgets } from "../analysis/budgets";
import type { Transcript } from "../model/transcript";

export interface ViewDocument {
  /** The file's name, without its folder. */
  name: string;
  transcript: Transcript;
  /** Why the file cannot be read now. The transcript is as it was last read. */
  outOfDate?: string | undefined;
}

export interface BlockAddress {
  threadId: string;
  blockId: number;
}

export interface PayloadExcerpt {
  /** The start of the text. */
  text: string;
  /** The length of the whole text. */
  length: number;
  matches?: PayloadMatches;
}

/** Where the whole text holds a query. Only the first few places have a passage. */
export interface PayloadMatches {
  count: number;
  passages: Array<{ line: number; text: string }>;
}

/** The view shows this much of a payload; "Open payload" shows it all. */
export const EXCERPT_LENGTH = 20_000;

/** Selects a block, a tool or the place of a finding. */
export type RevealMessage =
  | { type: "revealFinding"; threadId: string; turn: number; blockId?: number | undefined }
  | ({ type: "reveal" } & BlockAddress)
  | { type: "revealTool"; threadId: string; tool: string };

/** Where a tool can be changed: in its code, at its MCP server's entry in a configuration file, or in a copy of the example. */
export type ToolHome = "handler" | "server" | "playground";

export const OPEN_HOME: Record<ToolHome, string> = {
  handler: "Open handler",
  server: "Open server's entry",
  playground: "Fix it in a playground…",
};

/** For the whole run. It follows the document, since it takes longer. */
export type RunAdvice = Advice | { failure: string };

export type HostMessage =
  | { type: "progress"; fraction: number }
  | { type: "document"; document: ViewDocument; budgets: Budgets }
  | { type: "budgets"; budgets: Budgets }
  | { type: "advice"; advice: RunAdvice }
  | { type: "failed"; message: string }
  | { type: "cancelled" }
  | RevealMessage
  | { type: "payload"; requestId: number; payload: PayloadExcerpt }
  /** The ids of the result blocks whose tool name, arguments or payload hold the query. */
  | { type: "matches"; requestId: number; blockIds: number[] }
  | { type: "handlerFound"; requestId: number; home: ToolHome | null }
  | { type: "requestFailed"; requestId: number; message: string };

/** In the editor a document travels as `TranscriptChanges` in gzipped JSON, which the extension host only passes on. */
export interface ChangesMessage extends Omit<ViewDocument, "transcript"> {
  type: "changes";
  packed: Uint8Array;
  budgets: Budgets;
}

export type EditorMessage = HostMessage | ChangesMessage;

export type { ViewMessage } from "./view-messages";

/** What a self-contained page holds in place of a host. */
export interface StandaloneData {
  document: ViewDocument;
  budgets: Budgets;
  /** By thread id, then block id. Null when the page was written without message text. */
  payloads: Record<string, string[]> | null;
}
