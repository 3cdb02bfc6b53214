// Counts with the o200k tokenizer, plus framing of about the size that Claude adds. These are not
// Claude's counts, but they owe nothing to Context Budget's estimator, so tests can hold it to them.
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import type { Block, MessagesRequest } from "./request";

const FRAMING = { havingTools: 500, call: 66, result: 12 };

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

// A special token's spelling inside a document is only text.
const textTokens = (text: string): number => countTokens(text, { disallowedSpecial: new Set() });

function blockTokens(block: Block): number {
  switch (block.type) {
    case "text":
      return textTokens(block.text);
    case "tool_use":
      return FRAMING.call + textTokens(block.name) + textTokens(JSON.stringify(block.input));
    case "tool_result":
      return FRAMING.result + contentTokens(block.content);
  }
}

export function contentTokens(content: string | Block[]): number {
  return typeof content === "string" ? textTokens(content) : sum(content.map(blockTokens));
}

export function promptTokens({ system, tools, messages }: MessagesRequest): number {
  const definitions = tools.length > 0 ? FRAMING.havingTools + textTokens(JSON.stringify(tools)) : 0;
  return contentTokens(system) + definitions + sum(messages.map(({ content }) => contentTokens(content)));
}
