import type { Block, Transcript } from "../model/transcript";
import type { Budgets } from "./budgets";
import { profileThread, type ThreadProfile } from "./profile";
import { resultKey } from "./results";
import { RULES } from "./rules";
import type { CopyLine, Fault, Rule, Stake, StripCell } from "./rules/rule";

export { overBudgetSize } from "./rules/over-budget";

export interface Finding {
  rule: string;
  severity: "error" | "warning" | "info";
  message: string;
  remedy: string;
  place: { thread?: string; turn?: number; resultKey?: string; file?: string; line?: number };
}

/** A finding in a transcript, as opposed to one in code. */
export interface RunFinding extends Finding {
  place: Finding["place"] & { thread: string; turn: number; blockId?: number };
  atStake: Stake;
  tool?: string;
  /** The file or command of the call. */
  target?: string;
  copy?: CopyLine[];
  strip?: StripCell[];
}

interface Ranked {
  finding: RunFinding;
  weight: number;
}

type Origin = Pick<Transcript, "format" | "agent" | "files">;

/** Warnings and errors, then notes, each ranked by what is at stake. */
export function findFaults(transcript: Transcript, budgets: Budgets): RunFinding[] {
  const profiles = transcript.threads.map((thread) => profileThread(thread, budgets));
  return findingsOf(profiles, budgets, transcript);
}

/** For a caller that has the profiles already. */
export function findingsOf(profiles: ThreadProfile[], budgets: Budgets, origin: Origin): RunFinding[] {
  const isNote = ({ finding }: Ranked): number => Number(finding.severity === "info");
  return profiles
    .flatMap((profile) => applyRules(profile, budgets, origin))
    .sort((a, b) => isNote(a) - isNote(b) || b.weight - a.weight)
    .map(({ finding }) => finding);
}

function applyRules(profile: ThreadProfile, budgets: Budgets, { format, agent, files }: Origin): Ranked[] {
  const { thread } = profile;
  const newestBlocks = new Map<number, Block>(thread.blocks.map((block) => [block.firstTurn, block]));

  const toFinding = (rule: Rule, { turn, block, weight, ...rest }: Fault): Ranked => {
    const record = (block ?? newestBlocks.get(turn))?.source.record;
    const call = block?.result ? thread.blocks[block.result.callBlockId ?? -1] : block;
    const place = {
      thread: thread.id,
      turn,
      resultKey: block?.result && resultKey(thread, block),
      blockId: block?.id,
      file: files[record?.file ?? 0],
      line: record?.line,
    };
    const finding = { rule: rule.id, ...rest, target: call?.facts?.target, place };
    return { finding, weight: weight ?? rest.atStake.tokens };
  };
  return RULES.flatMap((rule) =>
    rule.find({ ...profile, budgets, format: agent ?? format }).map((fault) => toFinding(rule, fault)),
  );
}
