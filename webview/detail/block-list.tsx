import type { ComponentChildren, VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { exactTokens, PART_NAMES } from "../../src/analysis/wording";
import type { Block, Thread } from "../../src/model/transcript";
import { summarizeArguments } from "../common/arguments";
import { basisNote } from "../common/explanations";
import { blockName, isEstimate } from "../common/figures";
import { Swatch } from "../common/swatch";
import { Section } from "./layout";

interface Props {
  title: string;
  thread: Thread;
  blocks: Block[];
  /** How many to show before "Show more". */
  limit: number;
  inOrder?: boolean;
  aside?: ComponentChildren;
  onSelect: (block: Block) => void;
}

const MORE = 25;

/** Largest first unless `inOrder`. Shows nothing for no blocks. */
export function BlockList({ title, thread, blocks, limit, inOrder, aside, onSelect }: Props): VNode | null {
  const [expanded, setExpanded] = useState({ blocks, by: 0 });
  const sorted = useMemo(
    () => (inOrder ? blocks : blocks.toSorted((a, b) => b.tokens - a.tokens)),
    [blocks, inOrder],
  );
  if (blocks.length === 0) return null;
  const extra = expanded.blocks === blocks ? expanded.by : 0;
  const hidden = blocks.length - limit - extra;
  return (
    <Section title={title} aside={aside}>
      <ul class="blocks">
        {sorted.slice(0, limit + extra).map((block, position) => (
          <li key={position}>
            <button title={`${PART_NAMES[block.kind]}. ${basisNote(block)}.`} onClick={() => onSelect(block)}>
              <Swatch part={block.kind} />
              <span class="clip">
                {blockName(block)} <span class="muted">{hint(thread, block)}</span>
              </span>
              <span class="number">{exactTokens(block.tokens, isEstimate(block))}</span>
            </button>
          </li>
        ))}
      </ul>
      {hidden > 0 && (
        <button class="link more" onClick={() => setExpanded({ blocks, by: extra + MORE })}>
          {exactTokens(hidden)} more
        </button>
      )}
    </Section>
  );
}

/** A result is easier to recognise by what was asked for than by how it starts. */
function hint({ blocks }: Thread, block: Block): string {
  const callId = blocks[block.originId ?? block.id]?.result?.callBlockId ?? -1;
  if (block.kind === "tools") return "definition";
  if (block.kind === "toolCalls") return `call ${summarizeArguments(block.preview)}`;
  return summarizeArguments(blocks[callId]?.preview ?? "") || block.preview;
}
