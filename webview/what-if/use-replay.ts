import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Thread } from "../../src/model/transcript";
import { replay, replayFurtherCalls, runOf, type FurtherCalls } from "../../src/simulate/simulate";
import type { Strategy } from "../../src/simulate/strategy";
import type { Replay } from "../chart/ends";

/** A longer run's further calls would hold up a slider, so they wait until the slider rests. */
const MOST_BLOCKS_AT_ONCE = 3000;
const REST_MS = 250;

/** Null when there is nothing to replay. */
export function useReplay(thread: Thread, strategy: Strategy | null): Replay | null {
  const isOn = strategy !== null && Object.keys(strategy).length > 0;
  const baseline = useMemo(() => (isOn ? runOf(thread) : null), [thread, isOn]);
  const prompt = useMemo((): Replay | null => {
    if (!baseline || !strategy) return null;
    const isPending =
      !!strategy.page && blocksWithAllPages(thread, strategy.page.tokens) > MOST_BLOCKS_AT_ONCE;
    const further = isPending ? {} : replayFurtherCalls(thread, strategy);
    return { strategy, baseline, simulated: runOf(replay(thread, strategy)), ...further, isPending };
  }, [baseline, strategy]);

  const [late, setLate] = useState<{ of: Replay; further: FurtherCalls } | null>(null);
  // A plain effect would stop the timer only after the painting, by when it may have fired.
  useLayoutEffect(() => {
    if (!prompt?.isPending) {
      setLate(null);
      return undefined;
    }
    const finish = (): void => setLate({ of: prompt, further: replayFurtherCalls(thread, prompt.strategy) });
    const timer = setTimeout(finish, REST_MS);
    return () => clearTimeout(timer);
  }, [prompt]);

  return useMemo(
    () =>
      prompt?.isPending && late ? { ...prompt, ...late.further, isPending: late.of !== prompt } : prompt,
    [prompt, late],
  );
}

/** Roughly: each page is a call and a result. */
function blocksWithAllPages({ blocks }: Thread, pageTokens: number): number {
  return blocks.reduce((sum, { result, tokens }) => sum + 1 + (result ? (2 * tokens) / pageTokens : 0), 0);
}
