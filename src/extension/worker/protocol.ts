// The messages between the extension host and a worker thread.
import type { Transcript } from "../../model/transcript";

/** What a worker offers: functions that take and give plain data. */
export type Api<Methods> = Record<keyof Methods, (...args: never[]) => Promise<unknown>>;

export interface WorkerMethods {
  looksLikeTranscript: (path: string) => Promise<boolean>;
  /** `payload` and `search` then answer from this transcript. */
  load: (path: string) => Promise<Transcript>;
  /** Answers once the file has changed since the last answer. */
  nextUpdate: () => Promise<Transcript>;
  payload: (threadId: string, blockId: number) => Promise<string>;
  search: (threadId: string, query: string) => Promise<number[]>;
}

export interface WorkerRequest<Methods> {
  id: number;
  method: keyof Methods;
  args: unknown[];
}

export type WorkerMessage =
  | { type: "progress"; fraction: number }
  | { type: "answer"; id: number; value: unknown }
  | { type: "error"; id: number; error: unknown; isInputError: boolean };
