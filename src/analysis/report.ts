// The JSON that `analyze --json` prints. Programs rely on it: add fields, never change or remove one.
import type { Basis, Recorded, ResultUse, Transcript, Warning } from "../model/transcript";
import type { Budgets } from "./budgets";
import type { CacheBreak } from "./cache-breaks";
import type { ComposedTurn } from "./composition";
import { costIsEstimate, runCost, type RunCost } from "./cost";
import type { DefinitionProfile } from "./definitions";
import { findingsOf, type Finding } from "./findings";
import { profileThread, type ThreadProfile } from "./profile";
import type { ResultProfile, ToolProfile } from "./results";

export interface Report extends Recorded {
  version: 1;
  format: string;
  /** Of all threads together. */
  cost: RunCost;
  threads: ReportThread[];
  findings: Finding[];
  warnings: Warning[];
}

export interface ReportThread {
  id: string;
  parentId: string | null;
  cost: RunCost;
  turns: ReportTurn[];
  toolResults: ReportResult[];
  tools: Array<Pick<ToolProfile, "tool" | "calls" | "tokens" | "carriedTokens" | "cost" | "estimated">>;
  toolDefinitions: Array<Omit<DefinitionProfile, "blockId">>;
  cacheBreaks: CacheBreak[];
}

export interface ReportTurn extends Omit<
  ComposedTurn,
  "unlogged" | "prices" | "charges" | "webSearches" | "time"
> {
  costIsEstimate: boolean;
}

export interface ReportResult {
  key: string;
  id: string;
  tool: string;
  turn: number;
  tokens: number;
  basis: Basis;
  carriedTokens: number;
  cost: number | null;
  overBudget: boolean;
  isError: boolean;
  /** With `--use`, on a result that is over budget. */
  use?: Omit<ResultUse, "depths"> | undefined;
}

export function buildReport(transcript: Transcript, budgets: Budgets): Report {
  const profiles = transcript.threads.map((thread) => profileThread(thread, budgets));
  return {
    version: 1,
    format: transcript.format,
    agent: transcript.agent,
    failedCalls: transcript.failedCalls,
    cost: runCost(profiles.flatMap(({ turns }) => turns)),
    threads: profiles.map(reportThread),
    findings: findingsOf(profiles, budgets, transcript),
    warnings: transcript.warnings,
  };
}

function reportThread(profile: ThreadProfile): ReportThread {
  return {
    id: profile.thread.id,
    parentId: profile.thread.parentId,
    cost: profile.cost,
    turns: profile.turns.map(reportTurn),
    toolResults: profile.results.map(reportResult),
    tools: profile.tools.map(({ tool, calls, tokens, carriedTokens, cost, estimated }) => ({
      tool,
      calls,
      tokens,
      carriedTokens,
      cost,
      estimated,
    })),
    toolDefinitions: profile.definitions.map(reportDefinition),
    cacheBreaks: profile.cacheBreaks,
  };
}

function reportDefinition(definition: DefinitionProfile): ReportThread["toolDefinitions"][number] {
  const { tool, server, tokens, basis, prompts, carriedTokens, cost, calls, deferred } = definition;
  return { tool, server, tokens, basis, prompts, carriedTokens, cost, calls, deferred };
}

export function reportTurn(turn: ComposedTurn): ReportTurn {
  return {
    index: turn.index,
    model: turn.model,
    reportedInputTokens: turn.reportedInputTokens,
    total: turn.total,
    window: turn.window,
    windowSource: turn.windowSource,
    outputTokens: turn.outputTokens,
    outputIsLowerBound: turn.outputIsLowerBound,
    outputWasCut: turn.outputWasCut,
    cacheReadTokens: turn.cacheReadTokens,
    cacheWriteTokens: turn.cacheWriteTokens,
    cost: turn.cost,
    costIsEstimate: costIsEstimate(turn),
    latencyMs: turn.latencyMs,
    composition: turn.composition,
    events: turn.events,
    appliedEdits: turn.appliedEdits,
    unexplainedTokens: turn.unexplainedTokens,
  };
}

function reportResult(result: ResultProfile): ReportResult {
  const { key, callId: id, tool, turn, tokens, basis, carriedTokens, cost, overBudget, isError } = result;
  const found = overBudget ? result.block.use : undefined;
  const use = found && { lines: found.lines, usedLines: found.usedLines, lastUsedTurn: found.lastUsedTurn };
  return { key, id, tool, turn, tokens, basis, carriedTokens, cost, overBudget, isError, use };
}
