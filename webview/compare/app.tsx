import type { VNode } from "preact";
import { useState } from "preact/hooks";
import {
  SIDES,
  type ComparedPair,
  type CompareReading,
  type CompareState,
  type CompareViewMessage,
  type Side,
} from "../../src/view/compare-protocol";
import { SyntheticTag } from "../common/synthetic-tag";
import { Button, ProgressRing } from "../toolkit";
import { CurveChart } from "./curve-chart";
import { Summary } from "./summary";
import { Tables } from "./tables";
import { SIDE_NAMES } from "./words";

interface Props {
  names: Record<Side, string>;
  reading: CompareReading;
  onSwap: () => void;
  /** A self-contained page has none. */
  editor?: { files: CompareState["files"]; post: (message: CompareViewMessage) => void };
}

export function CompareApp(props: Props): VNode {
  const { reading } = props;
  return (
    <main>
      <TitleBar {...props} />
      {reading.status === "loading" && (
        <div class="status" role="status" data-testid="loading">
          <ProgressRing />
          <p>Reading both runs…</p>
        </div>
      )}
      {reading.status === "failed" && (
        <div class="status" role="alert" data-testid="failed">
          <h2>These runs could not be compared</h2>
          <p class="message">{reading.message}</p>
        </div>
      )}
      {reading.status === "ready" && <Compared pair={reading} />}
    </main>
  );
}

function TitleBar({ names, reading, onSwap, editor }: Props): VNode {
  return (
    <header class="title-bar">
      <h1 class="runs">
        {SIDES.map((side) => (
          <span key={side} data-testid={side}>
            <span class="muted">{SIDE_NAMES[side]}</span>{" "}
            {editor ? (
              <button
                class="link clip"
                title={`Open the chart of ${editor.files[side].path}`}
                onClick={() => editor.post({ type: "openChart", side })}
              >
                {names[side]}
              </button>
            ) : (
              <span class="clip">{names[side]}</span>
            )}
            {reading.status === "ready" && reading.contexts[side].isSynthetic && <SyntheticTag />}
          </span>
        ))}
      </h1>
      <div class="actions">
        <Button testId="swap" label="Swap before and after" onClick={onSwap}>
          Swap
        </Button>
        {editor && (
          <Button testId="reload" label="Reload both files" onClick={() => editor.post({ type: "reload" })}>
            Reload
          </Button>
        )}
        {editor && reading.status === "ready" && (
          <Button testId="share" label="Share as a page" onClick={() => editor.post({ type: "share" })}>
            Share…
          </Button>
        )}
      </div>
    </header>
  );
}

function Compared({ pair }: { pair: ComparedPair }): VNode {
  const [turn, selectTurn] = useState<number | null>(null);
  return (
    <>
      <Summary pair={pair} />
      <CurveChart pair={pair} turn={turn} selectTurn={selectTurn} />
      <Tables comparison={pair.comparison} turn={turn} selectTurn={selectTurn} />
    </>
  );
}
