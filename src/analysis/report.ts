// The JSON that `analyze --json` prints. Programs rely on it: add fields, never change or remove one.
import type { Basis, Transcript, Warning } from "../model/transcript";
import type { Budgets } from "./budgets";
import { composeTurns, type ComposedTurn } from "./composition";
import { findFaults, type Finding } from "./findings";
import { profileResults, type ResultProfile } from "./results";

export interface Report {
  version: 1;
  format: string;
  threads: Array<{ id: string; parentId: string | null; turns: ReportTurn[]; toolResults: ReportResult[] }>;
  findings: Finding[];
  warnings: Warning[];
}

export interface ReportTurn extends Omit<ComposedTurn, "unlogged"> {
  cost: number | null;
}

export interface ReportResult {
  key: string;
  id: string;
  tool: string;
  turn: number;
  tokens: number;
  basis: Basis;
  carriedTokens: number;
  overBudget: boolean;
  isError: boolean;
}

export function buildReport(transcript: Transcript, budgets: Budgets): Report {
  return {
    version: 1,
    format: transcript.format,
    threads: transcript.threads.map((thread) => ({
      id: thread.id,
      parentId: thread.parentId,
      turns: composeTurns(thread).map(reportTurn),
      toolResults: profileResults(thread, budgets).map(reportResult),
    })),
    findings: findFaults(transcript, budgets),
    warnings: transcript.warnings,
  };
}

export function reportTurn(turn: ComposedTurn): ReportTurn {
  return {
    index: turn.index,
    model: turn.model,
    reportedInputTokens: turn.reportedInputTokens,
    total: turn.total,
    window: turn.window,
    outputTokens: turn.outputTokens,
    outputIsLowerBound: turn.outputIsLowerBound,
    cacheReadTokens: turn.cacheReadTokens,
    cacheWriteTokens: turn.cacheWriteTokens,
    // No prices are known, and an unknown price is null.
    cost: null,
    composition: turn.composition,
    events: turn.events,
  };
}

function reportResult(result: ResultProfile): ReportResult {
  const { key, callId: id, tool, turn, tokens, basis, carriedTokens, overBudget, isError } = result;
  return { key, id, tool, turn, tokens, basis, carriedTokens, overBudget, isError };
}
