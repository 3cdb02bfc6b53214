import type { Basis, Block, Part } from "../../src/model/transcript";

export const CARRIED = "Carried tokens: a size times the number of prompts that hold it.";

const BASIS_NOTES: Record<Basis, string> = {
  counted: "Counted with a tokenizer, or by the provider",
  measured: "Measured from the provider's usage figures",
  estimated: "Estimated from its content",
};

export const basisNote = ({ basis, isInferred }: Block): string =>
  basis === "estimated" && isInferred
    ? "Inferred: the file does not show all of it, so this is what the provider's figures leave over"
    : BASIS_NOTES[basis];

export const PART_NOTES: Partial<Record<Part, string>> = {
  unlogged:
    "Counted by the provider but not shown in the file, such as a hidden system prompt or tool definitions.",
  injected: "Text that the harness put among the messages: reminders, project instructions, hook output.",
  summary: "What a compaction left.",
};
