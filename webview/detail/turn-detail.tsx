import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { turnContents, type ComposedTurn } from "../../src/analysis/composition";
import type { PartIsEstimate } from "../../src/analysis/estimates";
import type { ThreadProfile } from "../../src/analysis/profile";
import {
  duration,
  EVENT_NAMES,
  exactTokens,
  percent,
  shortTokens,
  unexplainedWords,
  WINDOW_SOURCES,
} from "../../src/analysis/wording";
import type { Block } from "../../src/model/transcript";
import { breakWords, turnDollars } from "../common/cost-words";
import { PART_NOTES } from "../common/explanations";
import { clearedWords, growth, isUnreported, replySize, turnTotal } from "../common/figures";
import { Icon } from "../common/icon";
import { PartList } from "../common/part-list";
import { useHost, useModelSetting } from "../host/host";
import type { Select } from "../state/subject";
import { Button } from "../toolkit";
import { BlockList } from "./block-list";
import { InjectedList } from "./injected-list";
import { Amount, Fact, Heading, Section } from "./layout";
import { TurnBill } from "./turn-bill";

interface Props {
  profile: ThreadProfile;
  turn: ComposedTurn;
  partIsEstimate: PartIsEstimate;
  select: Select;
}

const WINDOW_NOTE =
  "One model id can have several windows. Give yours under “models” in .context-budget.json, or in the setting contextBudget.models.";

export function TurnDetail({ profile, turn, partIsEstimate, select }: Props): VNode {
  const { thread, turns, peak, cacheBreaks } = profile;
  const host = useHost();
  const openSetting = useModelSetting();
  const cacheBreak = cacheBreaks.find((other) => other.turn === turn.index);
  const { index, window, windowSource, cacheReadTokens, cacheWriteTokens } = turn;
  const [inOrder, setInOrder] = useState(false);
  const { held, entered, left } = useMemo(() => turnContents(thread, index), [thread, index]);
  const before = turns[index - 2];
  const list = {
    thread,
    onSelect: ({ id }: Block) => select({ kind: "block", blockId: id, fromTurn: index }),
  };
  const goTo = (other: number) => () => select({ kind: "turn", turn: other });
  const cache = [
    cacheReadTokens ? `${shortTokens(cacheReadTokens)} read` : [],
    cacheWriteTokens ? `${shortTokens(cacheWriteTokens)} written` : [],
  ].flat();
  const countExactly = host.hasWorkspace && (
    <Button
      testId="count-exactly"
      onClick={() => host.post({ type: "countExactly", threadId: thread.id, turn: index })}
    >
      Count exactly
    </Button>
  );
  return (
    <>
      <Heading title={`Turn ${index}`}>
        {turn === peak && <span class="tag">peak</span>}
        <span class="actions">
          <Button appearance="icon" label="Previous turn" disabled={!before} onClick={goTo(index - 1)}>
            <Icon name="previous" />
          </Button>
          <Button
            appearance="icon"
            label="Next turn"
            disabled={index === turns.length}
            onClick={goTo(index + 1)}
          >
            <Icon name="next" />
          </Button>
        </span>
      </Heading>
      <Amount tokens={turnTotal(turn)}>tokens{before && `, ${growth(turn, before)}`}</Amount>
      <p class="note">
        {isUnreported(turn)
          ? "Estimated: the file has no count for this prompt"
          : "As reported by the provider"}
      </p>
      {cacheBreak && (
        <p class="callout break-callout" data-testid="cache-break">
          <span class="break-key" />
          <span>The cache broke: {breakWords(cacheBreak)}</span>
        </p>
      )}
      <dl>
        {turn.events.length > 0 && (
          <Fact name="Before it">{turn.events.map((event) => EVENT_NAMES[event]).join(", ")}</Fact>
        )}
        {turn.unexplainedTokens && <Fact name="Before it">{unexplainedWords(turn.unexplainedTokens)}</Fact>}
        {turn.appliedEdits && (
          <Fact name="Cleared" note="All that the provider's context editing kept out of this prompt">
            {clearedWords(turn.appliedEdits)}
          </Fact>
        )}
        <Fact name="Window" note={WINDOW_NOTE}>
          {window === null
            ? "unknown"
            : `${percent(turn.total, window, isUnreported(turn))} of ${shortTokens(window)}`}
          {windowSource && <span class="muted">, {WINDOW_SOURCES[windowSource]}</span>}{" "}
          {openSetting && (
            <button class="link" title={WINDOW_NOTE} data-testid="set-window" onClick={openSetting}>
              {window === null ? "Set" : "Change"}
            </button>
          )}
        </Fact>
        <Fact name="Cost">{turnDollars(turn)}</Fact>
        {turn.latencyMs !== null && <Fact name="Latency">{duration(turn.latencyMs)}</Fact>}
        {cache.length > 0 && <Fact name="Cache">{cache.join(", ")}</Fact>}
        {turn.outputTokens !== null && <Fact name="Reply">{replySize(turn)}</Fact>}
        {turn.model !== null && <Fact name="Model">{turn.model}</Fact>}
      </dl>
      <Section title="In the window" aside={countExactly}>
        <PartList turn={turn} partIsEstimate={partIsEstimate} />
        {turn.unlogged > 0 && <p class="note">Unlogged: {PART_NOTES.unlogged?.toLowerCase()}</p>}
      </Section>
      <TurnBill turn={turn} />
      <BlockList {...list} title="Just entered" blocks={entered} limit={4} />
      <BlockList {...list} title="Just left" blocks={left} limit={4} />
      <InjectedList held={held} onSelect={list.onSelect} />
      <BlockList
        {...list}
        title={inOrder ? `All ${exactTokens(held.length)} blocks` : "Largest blocks"}
        blocks={held}
        limit={8}
        inOrder={inOrder}
        aside={
          <button class="link" onClick={() => setInOrder(!inOrder)}>
            {inOrder ? "Largest first" : "In order"}
          </button>
        }
      />
    </>
  );
}
