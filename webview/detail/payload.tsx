import type { VNode } from "preact";
import { exactTokens } from "../../src/analysis/wording";
import type { Thread } from "../../src/model/transcript";
import { parseArguments } from "../common/arguments";
import { useHost } from "../host/host";
import { usePayload } from "../host/requests";
import { Button } from "../toolkit";
import { Section } from "./layout";
import { splitByUse } from "./used-text";

interface Props {
  thread: Thread;
  blockId: number;
}

export function Arguments({ thread, callBlockId }: { thread: Thread; callBlockId: number | null }): VNode {
  return (
    <Section title="Arguments">
      {callBlockId === null ? (
        <p class="note">The file does not hold the call.</p>
      ) : (
        <Excerpt thread={thread} blockId={callBlockId} name="arguments" />
      )}
    </Section>
  );
}

export function Payload({ thread, blockId }: Props): VNode {
  const host = useHost();
  const open = (
    <Button
      testId="open-payload"
      onClick={() => host.post({ type: "openPayload", threadId: thread.id, blockId })}
    >
      Open payload
    </Button>
  );
  return (
    <Section title="Payload" aside={open}>
      <Excerpt thread={thread} blockId={blockId} name="payload" />
    </Section>
  );
}

function ArgumentList({ text }: { text: string }): VNode {
  const lines = parseArguments(text).map(({ name, value }) => (
    <div>
      <span class="muted">{name}:</span> {value}
    </div>
  ));
  return <>{lines.length > 0 ? lines : text}</>;
}

/** Shows the block's preview until its text has been read. */
function Excerpt({ thread, blockId, name }: Props & { name: "arguments" | "payload" }): VNode {
  const answer = usePayload(thread, blockId);
  if (answer.status === "failed") {
    return (
      <p class="callout error-callout" role="alert">
        {answer.message}
      </p>
    );
  }
  const excerpt = answer.status === "done" ? answer.value : null;
  const text = excerpt?.text ?? thread.blocks[blockId]?.preview ?? "";
  const use = thread.blocks[blockId]?.use;
  const pieces = excerpt && use ? splitByUse(excerpt, use) : [text];
  if (excerpt?.length === 0) return <p class="note">The file holds no text for it.</p>;
  return (
    <>
      <pre class={name} data-testid={name} tabIndex={0} role="group" aria-label={name} aria-busy={!excerpt}>
        {name === "arguments" ? (
          <ArgumentList text={text} />
        ) : (
          pieces.map((piece, at) =>
            at % 2 ? <mark title="The model quoted or named this later.">{piece}</mark> : piece,
          )
        )}
      </pre>
      {excerpt && excerpt.length > excerpt.text.length && (
        <p class="note">
          The first {exactTokens(excerpt.text.length)} of {exactTokens(excerpt.length)} characters.
        </p>
      )}
    </>
  );
}
