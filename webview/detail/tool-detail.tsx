import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { ThreadProfile } from "../../src/analysis/profile";
import type { ToolProfile } from "../../src/analysis/results";
import { USE_NOTE, usesByTool } from "../../src/analysis/use";
import { exactTokens, percent, plural, shortTokens } from "../../src/analysis/wording";
import { CARRIED_COST, carriedDollars } from "../common/cost-words";
import { CARRIED } from "../common/explanations";
import { Icon } from "../common/icon";
import { OpenHandler } from "../common/open-handler";
import type { Select } from "../state/subject";
import { BlockList } from "./block-list";
import { Amount, Fact, Heading } from "./layout";

interface Props {
  profile: ThreadProfile;
  tool: ToolProfile;
  costIsPartial: boolean;
  select: Select;
}

export function ToolDetail({ profile, tool, costIsPartial, select }: Props): VNode {
  const { calls, tokens, carriedTokens, estimated, overBudgetCount } = tool;
  const results = useMemo(
    () => profile.results.filter((result) => result.tool === tool.tool),
    [profile, tool],
  );
  const blocks = useMemo(() => results.map(({ block }) => block), [results]);
  const use = useMemo(() => usesByTool(results).get(tool.tool), [results]);
  return (
    <>
      <Heading title={tool.tool}>
        <span class="tag">tool</span>
      </Heading>
      <Amount tokens={shortTokens(carriedTokens, estimated)}>tokens carried</Amount>
      <p class="note">{CARRIED}</p>
      {overBudgetCount > 0 && (
        <p class="callout warning-callout">
          <Icon name="warning" /> {exactTokens(overBudgetCount)} of {plural(calls, "result")} over budget
        </p>
      )}
      <OpenHandler thread={profile.thread} tool={tool.tool} />
      <dl>
        <Fact name="Share">
          {percent(carriedTokens, profile.sentTokens, estimated || profile.sentIsEstimate)} of everything sent
        </Fact>
        <Fact name="Cost" note={CARRIED_COST}>
          {carriedDollars(tool.cost, estimated, costIsPartial)}
        </Fact>
        <Fact name="Returned">
          {exactTokens(tokens, estimated)} tokens in {plural(calls, "call")}
        </Fact>
        {use && (
          <Fact name="Used" note={USE_NOTE}>
            {use.usedResults === 0 ? "No sign of use in" : `At least ${exactTokens(use.usedResults)} of`}{" "}
            {plural(use.results, "result")} over budget
            {use.usedLines > 0 && (
              <div class="muted">
                with signs in {exactTokens(use.usedLines)} of {plural(use.lines, "line")}
              </div>
            )}
          </Fact>
        )}
        {results[0] && <Fact name="Budget">{exactTokens(results[0].budget)} tokens a result</Fact>}
      </dl>
      <BlockList
        title="Largest results"
        thread={profile.thread}
        blocks={blocks}
        limit={12}
        onSelect={({ id }) => select({ kind: "block", blockId: id })}
      />
    </>
  );
}
