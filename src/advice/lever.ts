import type { Budgets } from "../analysis/budgets";
import type { ThreadProfile } from "../analysis/profile";
import type { CopyLine } from "../analysis/rules/rule";
import type { Block } from "../model/transcript";
import type { Run } from "../simulate/simulate";
import type { Strategy } from "../simulate/strategy";

/** One kind of change. It gives what each of its forms would have saved in one thread. */
export type Lever = (thread: AdvisedThread) => Candidate[];

export interface AdvisedThread extends ThreadProfile {
  /** The format of the agent's own log, which says whose commands and files the advice is to name. */
  agent: string;
  budgets: Budgets;
  /** What a replay saves. Turns that another run has counted are left out. */
  savedBy(replay: Run & { realTurns?: number[] }): Saving;
  /** The same for prompts that were so much smaller, with nothing else changed. */
  savedWithout(shares: Array<[block: Block, share: number]>): Saving;
}

export interface Saving {
  sentTokens: number;
  /** US dollars. Null when unknown. */
  cost: number | null;
}

export interface Candidate {
  kind: string;
  target: string | null;
  /** Tells apart the forms of one action, such as its page sizes. The higher is the gentler. */
  form?: number;
  saves: Saving;
  /** Set where the saving rests on a habit that may not be kept, so that it must be larger. */
  isHabit?: true;
  /** Figures that add up over threads and runs, for `words`. */
  counts?: Record<string, number>;
  /** Null if the sums speak against it. It is asked of the thread where it saves most. */
  words(counts: Record<string, number>): Words | null;
}

export interface Words {
  title: string;
  /** Why, and exactly how. */
  how: string;
  copy?: CopyLine[];
  /** Set where the editor can make the change. */
  strategy?: Strategy;
}
