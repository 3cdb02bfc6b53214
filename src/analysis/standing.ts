// What an agent loads by itself, before the first message or beside it.
import type { Block } from "../model/transcript";

const isStanding = ({ kind }: Pick<Block, "kind">): boolean => kind === "injected" || kind === "system";

/** Its label is then its path. */
export const isInstructionFile = (block: Pick<Block, "kind" | "label">): boolean =>
  isStanding(block) &&
  /(^|[\\/])((CLAUDE(\.local)?|AGENTS(\.override)?|GEMINI|QWEN|MEMORY|copilot-instructions)\.md|rules[\\/].*\.mdc?)$/.test(
    block.label,
  );

export const isSkillList = (block: Pick<Block, "kind" | "label">): boolean =>
  isStanding(block) && /^skills?[ _](list|listing|instructions)$/.test(block.label);

/** About 300 lines. A shorter file is no matter for a finding or an action. */
export const LONG_STANDING_TOKENS = 4000;
