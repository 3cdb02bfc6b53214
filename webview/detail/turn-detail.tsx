import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { turnContents, type ComposedTurn } from "../../src/analysis/composition";
import type { PartIsEstimate } from "../../src/analysis/estimates";
import type { ThreadProfile } from "../../src/analysis/profile";
import { EVENT_NAMES, exactTokens, percent, shortTokens } from "../../src/analysis/wording";
import type { Block } from "../../src/model/transcript";
import { PART_NOTES } from "../common/explanations";
import { growth, isUnreported, replySize, turnTotal } from "../common/figures";
import { Icon } from "../common/icon";
import { PartList } from "../common/part-list";
import type { Select } from "../state/subject";
import { Button } from "../toolkit";
import { BlockList } from "./block-list";
import { Amount, Fact, Heading, Section } from "./layout";

interface Props {
  profile: ThreadProfile;
  turn: ComposedTurn;
  partIsEstimate: PartIsEstimate;
  select: Select;
}

export function TurnDetail({ profile: { thread, turns, peak }, turn, partIsEstimate, select }: Props): VNode {
  const { index, window, cacheReadTokens, cacheWriteTokens } = turn;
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
      <dl>
        {turn.events.length > 0 && (
          <Fact name="Before it">{turn.events.map((event) => EVENT_NAMES[event]).join(", ")}</Fact>
        )}
        <Fact name="Window">
          {window === null
            ? "unknown"
            : `${percent(turn.total, window, isUnreported(turn))} of ${shortTokens(window)}`}
        </Fact>
        {cache.length > 0 && <Fact name="Cache">{cache.join(", ")}</Fact>}
        {turn.outputTokens !== null && <Fact name="Reply">{replySize(turn)}</Fact>}
        {turn.model !== null && <Fact name="Model">{turn.model}</Fact>}
      </dl>
      <Section title="In the window">
        <PartList turn={turn} partIsEstimate={partIsEstimate} />
        {turn.unlogged > 0 && <p class="note">Unlogged: {PART_NOTES.unlogged?.toLowerCase()}</p>}
      </Section>
      <BlockList {...list} title="Just entered" blocks={entered} limit={4} />
      <BlockList {...list} title="Just left" blocks={left} limit={4} />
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
