import type { VNode } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";
import type { Thread } from "../../src/model/transcript";
import { recommend, type Recommendation } from "../../src/simulate/recommend";
import { Button } from "../toolkit";
import { NumberField } from "./number-field";
import { settingsFor, strategyOf } from "./settings";
import type { Controls } from "./use-settings";

export function Recommender({ thread, settings, strategy, adjust }: Controls & { thread: Thread }): VNode {
  const { budget } = settings;
  const id = useId();
  const field = useRef<HTMLInputElement>(null);
  const [step, setStep] = useState<"idle" | "asking" | "working">("idle");
  const [answer, setAnswer] = useState<(Recommendation & { thread: Thread; subject: string }) | null>(null);

  // An effect runs after the painting, so "Working…" is on show while a long run is searched.
  useEffect(() => {
    if (step !== "working" || budget === null) return;
    const recommendation = recommend(thread, budget);
    const changed = settingsFor(recommendation.strategy);
    const subject = JSON.stringify([budget, strategyOf({ ...settings, ...changed })]);
    adjust(changed);
    setAnswer({ ...recommendation, thread, subject });
    setStep("idle");
  }, [step]);

  const start = (): void => {
    setStep(budget === null ? "asking" : "working");
    if (budget === null) field.current?.focus();
  };
  const stillHolds = answer?.thread === thread && answer.subject === JSON.stringify([budget, strategy]);
  return (
    <div class="recommender">
      <div class="actions">
        <label for={id}>Context budget</label>
        <span onKeyDown={(event) => event.key === "Enter" && start()}>
          <NumberField
            id={id}
            inputRef={field}
            value={budget}
            least={1}
            onValue={(tokens) => adjust({ budget: tokens })}
            onEmpty={() => adjust({ budget: null })}
          />
        </span>
        <Button testId="recommend" onClick={start}>
          Recommend
        </Button>
      </div>
      <div role="status" data-testid="recommendation">
        {step === "asking" && (
          <p class="callout">
            {!thread.turns.some(({ window }) => window) && "The window is unknown. "}Enter the most tokens
            that a prompt may have.
          </p>
        )}
        {step === "working" && <p class="callout">Working…</p>}
        {step === "idle" && stillHolds && (
          <p class={answer.fits ? "callout" : "callout warning-callout"}>{answer.reason}</p>
        )}
      </div>
    </div>
  );
}
