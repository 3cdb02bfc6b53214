// The few changes that would have saved most, over one run or many. docs/advice.md describes each.
import { addCosts } from "../analysis/block-costs";
import type { Budgets } from "../analysis/budgets";
import { promptCount } from "../analysis/composition";
import { profileThread, type ThreadProfile } from "../analysis/profile";
import { countsWithin, isCopiedTurn, type Copies } from "../analysis/own-turns";
import type { Transcript } from "../model/transcript";
import { cacheLevers } from "./cache";
import { historyLevers } from "./history";
import type { AdvisedThread, Candidate, Lever, Saving, Words } from "./lever";
import { resultLevers } from "./results";
import { startupLevers } from "./startup";

export interface Action extends Words {
  kind: string;
  target: string | null;
  /** The title and how, as one text. */
  message: string;
  /** Always an estimate. */
  saves: Saving;
}

export interface Advice {
  /** The largest saving first. */
  actions: Action[];
  /** What the runs sent and cost. */
  total: Saving;
  /** How many of the tokens sent the files do not show, so that no action is about them. */
  unloggedTokens: number;
}

const LEVERS: Lever[] = [...historyLevers, ...startupLevers, ...resultLevers, ...cacheLevers];
const MOST_ACTIONS = 5;
/** An action must save this share of the tokens, and so many. One that only changes their price, so much of the cost. */
const LEAST = { share: 0.04, shareForHabit: 0.1, sentTokens: 20_000, cost: 0.05 };
/** A gentler form is preferred while it saves this share of what the best one does. */
const NEARLY_AS_GOOD = 0.85;

interface Sum {
  saves: Saving;
  counts: Record<string, number>;
  heaviest: Candidate;
}

export class Adviser {
  /** By action, then by form. */
  private readonly sums = new Map<string, Map<number, Sum>>();
  private total: Saving = { sentTokens: 0, cost: null };
  private unloggedTokens = 0;

  constructor(private readonly budgets: Budgets) {}

  /** The advice on paging is best when the results have their `use`. `copies` has one entry for each thread. */
  add(transcript: Transcript, copies: Copies[] = [], budgets = this.budgets): this {
    for (const [position, logged] of transcript.threads.entries()) {
      const isOwn = (turn: number): boolean => !isCopiedTurn(copies[position], turn);
      const profile = profileThread(logged, budgets);
      const thread = advisedThread(profile, isOwn, {
        agent: transcript.agent ?? transcript.format,
        budgets,
      });
      this.total = added(this.total, sumOver(profile, isOwn));
      for (const { index, unlogged } of profile.turns) if (isOwn(index)) this.unloggedTokens += unlogged;
      for (const lever of LEVERS) for (const candidate of lever(thread)) this.count(candidate, thread.agent);
    }
    return this;
  }

  advice(): Advice {
    const { total, unloggedTokens } = this;
    const worth = ({ sentTokens, cost }: Saving): number =>
      total.cost && cost !== null ? cost / total.cost : sentTokens / total.sentTokens;
    const isWorthIt = ({ saves: { sentTokens, cost }, heaviest }: Sum): boolean => {
      const share = heaviest.isHabit ? LEAST.shareForHabit : LEAST.share;
      return sentTokens === 0
        ? (cost ?? 0) >= Math.max(LEAST.cost, share * (total.cost ?? 0))
        : (cost ?? 0) >= 0 && sentTokens >= Math.max(LEAST.sentTokens, share * total.sentTokens);
    };

    const actions = [...this.sums.values()].flatMap((forms) => {
      const gentlestFirst = [...forms].sort(([a], [b]) => b - a).map(([, sum]) => sum);
      const worthy = gentlestFirst.filter(isWorthIt).flatMap(actionOf);
      const best = Math.max(...worthy.map(({ saves }) => worth(saves)));
      return worthy.find(({ saves }) => worth(saves) >= NEARLY_AS_GOOD * best) ?? [];
    });
    actions.sort((a, b) => worth(b.saves) - worth(a.saves));
    return { actions: actions.slice(0, MOST_ACTIONS), total, unloggedTokens };
  }

  private count(candidate: Candidate, agent: string): void {
    const { kind, target, form = 0, saves } = candidate;
    const key = JSON.stringify([kind, target, agent]);
    const forms = this.sums.get(key) ?? new Map<number, Sum>();
    const sum = forms.get(form) ?? { saves: { sentTokens: 0, cost: null }, counts: {}, heaviest: candidate };
    sum.saves = added(sum.saves, saves);
    for (const [name, count] of Object.entries(candidate.counts ?? {}))
      sum.counts[name] = (sum.counts[name] ?? 0) + count;
    if (saves.sentTokens > sum.heaviest.saves.sentTokens) sum.heaviest = candidate;
    this.sums.set(key, forms.set(form, sum));
  }
}

function actionOf({ saves, counts, heaviest }: Sum): Action[] {
  const words = heaviest.words(counts);
  if (!words) return [];
  const { kind, target } = heaviest;
  const rounded = { sentTokens: Math.round(saves.sentTokens), cost: saves.cost };
  return [{ kind, target, message: `${words.title}. ${words.how}`, saves: rounded, ...words }];
}

const added = (a: Saving, b: Saving): Saving => ({
  sentTokens: a.sentTokens + b.sentTokens,
  cost: addCosts(a.cost, b.cost),
});

function sumOver({ turns }: Pick<ThreadProfile, "turns">, isOwn: (turn: number) => boolean): Saving {
  const own = turns.filter(({ index }) => isOwn(index));
  return own.reduce<Saving>((sum, { total, cost }) => added(sum, { sentTokens: total, cost }), {
    sentTokens: 0,
    cost: null,
  });
}

function advisedThread(
  profile: ThreadProfile,
  isOwn: (turn: number) => boolean,
  context: Pick<AdvisedThread, "agent" | "budgets">,
): AdvisedThread {
  const real = sumOver(profile, isOwn);
  const ownPrompts = countsWithin(profile.turns, ({ index }) => isOwn(index));
  return {
    ...profile,
    ...context,
    savedBy(replay) {
      const replayed = sumOver(replay, (turn) => isOwn(replay.realTurns?.[turn - 1] ?? turn));
      return {
        sentTokens: real.sentTokens - replayed.sentTokens - replay.summaryCalls.inputTokens,
        cost: real.cost === null || replayed.cost === null ? null : real.cost - replayed.cost,
      };
    },
    savedWithout: (shares) =>
      shares.reduce<Saving>(
        (sum, [block, share]) => {
          const prompts = ownPrompts(block);
          const cost = profile.costOf(block);
          const ownCost = cost && (cost * share * prompts) / promptCount(block);
          return added(sum, { sentTokens: share * block.tokens * prompts, cost: ownCost });
        },
        { sentTokens: 0, cost: null },
      ),
  };
}
