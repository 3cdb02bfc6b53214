// The lines of a recording, as the recorder writes them. docs/recording.md describes them.
import type { FailedCalls } from "../../model/transcript";
import type { JsonObject } from "../json";

export const RECORDING_FORMAT = "context-budget-recording";
export const RECORDING_VERSION = 1;

export interface HeaderLine {
  format: typeof RECORDING_FORMAT;
  version: typeof RECORDING_VERSION;
  command: string;
  /** The agent that the command starts, by the id of its own log's format. */
  agent?: string | undefined;
  time: string;
}

export type Item = { tool: JsonObject } | { system: unknown } | { message: JsonObject };

/** Stands for `count` items of an earlier call, from the position `start` in all that it sent. */
export type Repeat = [call: number, start: number, count: number];

export interface RequestLine {
  type: "request";
  call: number;
  time: string;
  path: string;
  /** On the first call, if the header names no agent and the call's User-Agent does. */
  agent?: string | undefined;
  settings: JsonObject;
  items: Array<Item | Repeat>;
  /** Calls that no later line repeats from. */
  forget: number[];
}

/** The response's JSON or its stream's events, or why there is none. */
export type Outcome =
  { body: JsonObject | JsonObject[] } | { failure: "error" | "dropped" | "aborted" | "unreadable" };

export type ResponseLine = {
  type: "response";
  call: number;
  time: string;
  status: number | null;
  /** A stand-in answered, so the run is synthetic. */
  standIn?: true;
} & Outcome;

/** The tally after one more response. A call that the agent gave up on has not failed. */
export function failedAfter(
  before: FailedCalls | undefined,
  { failure, status }: { failure?: unknown; status?: unknown },
): FailedCalls | undefined {
  if (failure !== "error" && failure !== "dropped") return before;
  return { count: (before?.count ?? 0) + 1, cause: isErrorStatus(status) ? status : failure };
}

export function isErrorStatus(status: unknown): status is number {
  return typeof status === "number" && status >= 300;
}
