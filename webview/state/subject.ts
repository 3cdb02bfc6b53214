import { blockLives, type ComposedTurn } from "../../src/analysis/composition";
import type { ThreadProfile } from "../../src/analysis/profile";
import type { ResultProfile, ToolProfile } from "../../src/analysis/results";
import type { Block } from "../../src/model/transcript";
import type { Selection } from "./view-state";

export interface BlockSubject {
  kind: "block";
  /** The block as it first entered. */
  block: Block;
  lives: Block[];
  result: ResultProfile | undefined;
  /** The turn whose list it was chosen from. */
  fromTurn: number | undefined;
}

/** What a selection points at. */
export type Subject =
  { kind: "turn"; turn: ComposedTurn } | BlockSubject | { kind: "tool"; tool: ToolProfile };

export type Select = (selection: Selection) => void;

/** Null when the thread has no such thing: the file may have changed since the selection was saved. */
export function findSubject(profile: ThreadProfile, selection: Selection): Subject | null {
  switch (selection.kind) {
    case "turn": {
      const turn = profile.turns[selection.turn - 1];
      return turn ? { kind: "turn", turn } : null;
    }
    case "tool": {
      const tool = profile.tools.find((candidate) => candidate.tool === selection.tool);
      return tool ? { kind: "tool", tool } : null;
    }
    case "block": {
      const { thread, results } = profile;
      const block = thread.blocks[thread.blocks[selection.blockId]?.originId ?? selection.blockId];
      if (!block) return null;
      const result = results.find((candidate) => candidate.block === block);
      return { kind: "block", block, lives: blockLives(thread, block), result, fromTurn: selection.fromTurn };
    }
  }
}

/** Where on the chart the subject begins. */
export function anchorTurn(subject: Subject | null): number | undefined {
  if (subject?.kind === "turn") return subject.turn.index;
  return subject?.kind === "block" ? subject.lives[0]?.firstTurn : undefined;
}
