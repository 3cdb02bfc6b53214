import type { VNode } from "preact";
import { useContext } from "preact/hooks";
import { exactTokens } from "../../src/analysis/wording";
import type { Thread } from "../../src/model/transcript";
import { QueryContext } from "../common/search";
import { usePayload } from "../host/requests";
import { Section } from "./layout";

interface Props {
  thread: Thread;
  blockId: number;
}

/** Where a payload holds the searched text, also past the part that is shown. */
export function Matches(props: Props): VNode | null {
  const query = useContext(QueryContext);
  return query ? <Passages {...props} query={query} /> : null;
}

function Passages({ thread, blockId, query }: Props & { query: string }): VNode | null {
  const answer = usePayload(thread, blockId, query);
  const matches = answer.status === "done" ? answer.value.matches : undefined;
  if (!matches?.count) return null;
  return (
    <Section
      title={`${exactTokens(matches.count)} ${matches.count === 1 ? "match" : "matches"} in the payload`}
    >
      <pre data-testid="matches">
        {matches.passages.map(({ line, text }) => (
          <div>
            <span class="muted unsearched">Line {exactTokens(line)}:</span> {text}
          </div>
        ))}
      </pre>
    </Section>
  );
}
