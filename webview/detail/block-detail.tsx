import type { VNode } from "preact";
import { addCosts } from "../../src/analysis/block-costs";
import { promptCount } from "../../src/analysis/composition";
import type { ThreadProfile } from "../../src/analysis/profile";
import { USE_NOTE, usedLineCount } from "../../src/analysis/use";
import { exactTokens, PART_NAMES, percent, plural, shortTokens } from "../../src/analysis/wording";
import type { Block, ResultUse } from "../../src/model/transcript";
import { CARRIED_COST, carriedDollars } from "../common/cost-words";
import { basisNote, CARRIED } from "../common/explanations";
import { blockName, budgetMultiple, isEstimate, severity, turnSpan } from "../common/figures";
import { Icon } from "../common/icon";
import { OpenHandler } from "../common/open-handler";
import { useHost } from "../host/host";
import type { BlockSubject, Select } from "../state/subject";
import { Button } from "../toolkit";
import { Amount, Fact, Heading } from "./layout";
import { Matches } from "./matches";
import { Arguments, Payload } from "./payload";

interface Props {
  profile: ThreadProfile;
  subject: BlockSubject;
  costIsPartial: boolean;
  select: Select;
}

const MOST_RANGES = 6;

function usedLinesText(use: ResultUse): string {
  if (use.lines === 1) return `At least ${plural(use.depths.length, "place")} in its one line`;
  const ranges = use.usedLines
    .slice(0, MOST_RANGES)
    .map(([from, to]) => (from === to ? from : `${from}–${to}`));
  const more = use.usedLines.length > MOST_RANGES ? ", …" : "";
  return `At least ${exactTokens(usedLineCount(use))} of ${plural(use.lines, "line")}: ${ranges.join(", ")}${more}`;
}

export function BlockDetail({ profile, subject, costIsPartial, select }: Props): VNode {
  const { block, lives, result, fromTurn } = subject;
  const { thread, sentTokens, sentIsEstimate } = profile;
  const { hasText } = useHost();
  const estimated = [block, ...lives].some(isEstimate);
  const prompts = lives.reduce((sum, life) => sum + promptCount(life), 0);
  const carried = lives.reduce((sum, life) => sum + life.tokens * promptCount(life), 0);
  const cost = lives.map(profile.costOf).reduce(addCosts, null);
  const turnLink = (turn: number, text: string): VNode => (
    <button class="link" onClick={() => select({ kind: "turn", turn })}>
      {text}
    </button>
  );
  const lifeLine = (life: Block): VNode => (
    <div key={life.id}>
      {turnLink(life.firstTurn, turnSpan(life.firstTurn, life.lastTurn))}
      {life.tokens !== block.tokens && ` as ${exactTokens(life.tokens, isEstimate(life))} tokens`}
    </div>
  );
  return (
    <>
      <Heading title={blockName(block)}>
        {block.label && <span class="tag">{result ? "result" : PART_NAMES[block.kind].toLowerCase()}</span>}
        {result?.isError && <span class="tag">error</span>}
        {fromTurn !== undefined && (
          <span class="actions">
            <Button
              appearance="icon"
              label={`Back to turn ${fromTurn}`}
              onClick={() => select({ kind: "turn", turn: fromTurn })}
            >
              <Icon name="back" />
            </Button>
          </span>
        )}
      </Heading>
      <Amount tokens={exactTokens(block.tokens, isEstimate(block))}>tokens</Amount>
      <p class="note">{basisNote(block)}</p>
      {result?.overBudget && (
        <p class={`callout ${severity(result)}-callout`}>
          <Icon name={severity(result)} /> Over budget: {budgetMultiple(result)} its{" "}
          {exactTokens(result.budget)} tokens
        </p>
      )}
      {result && <OpenHandler thread={thread} tool={result.tool} />}
      {hasText && <Matches thread={thread} blockId={block.id} />}
      <dl>
        {result && (
          <Fact name="Asked for">
            {result.turn > 0
              ? turnLink(result.turn, turnSpan(result.turn, result.turn))
              : "before the file begins"}
          </Fact>
        )}
        <Fact name="Held in">{lives.length > 0 ? lives.map(lifeLine) : "no prompt in this file"}</Fact>
        {prompts > 0 && (
          <Fact name="Carried" note={CARRIED}>
            {shortTokens(carried, estimated)} over {plural(prompts, "prompt")}
            <div class="muted">
              {percent(carried, sentTokens, estimated || sentIsEstimate)} of everything sent
            </div>
          </Fact>
        )}
        {prompts > 0 && (
          <Fact name="Cost" note={CARRIED_COST}>
            {carriedDollars(cost, estimated, costIsPartial)}
          </Fact>
        )}
        {prompts > 0 && block.use && (
          <Fact name="Used" note={USE_NOTE}>
            {block.use.lastUsedTurn === null ? (
              <>
                No sign of use<div class="muted">Reading alone leaves none</div>
              </>
            ) : (
              <>
                {usedLinesText(block.use)}
                <div class="muted">
                  No sign of use after{" "}
                  {turnLink(block.use.lastUsedTurn, `turn ${exactTokens(block.use.lastUsedTurn)}`)}
                </div>
              </>
            )}
          </Fact>
        )}
        {block.source.record.start > 0 && (
          <Fact name="Source">
            line {block.source.record.line}
            {block.source.record.file > 0 && " of a side file"}
          </Fact>
        )}
      </dl>
      {hasText && result && <Arguments thread={thread} callBlockId={result.callBlockId} />}
      {hasText ? (
        <Payload thread={thread} blockId={block.id} />
      ) : (
        <p class="note">
          This page was written without text. <code>--include-text</code> adds arguments and payloads.
        </p>
      )}
    </>
  );
}
