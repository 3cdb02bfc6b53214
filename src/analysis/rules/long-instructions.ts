import { isInstructionFile, LONG_STANDING_TOKENS } from "../standing";
import { percent } from "../wording";
import { groupBy } from "./group-by";
import { safeName, SHORTER_INSTRUCTIONS } from "./remedies";
import { addStakes, carriedBlock, sizeText, type Fault, type Rule } from "./rule";

const LEAST_SHARE = 0.1;

export const longInstructions: Rule = {
  id: "long-instructions",
  title: "Long instruction file",
  ignore: "when most tasks need all of it.",
  find: (run) =>
    [...groupBy(run.thread.blocks.filter(isInstructionFile), ({ label }) => label)].flatMap(
      ([path, blocks]): Fault[] => {
        const [block] = blocks;
        const atStake = addStakes(blocks.map((copy) => carriedBlock(run, copy)));
        if (!block || block.tokens < LONG_STANDING_TOKENS || atStake.tokens < LEAST_SHARE * run.sentTokens)
          return [];
        const name = safeName(path.replace(/.*[\\/]/, ""), "An instruction file");
        const message = `${name} has ${sizeText(block)}, and made up ${percent(atStake.tokens, run.sentTokens, true)} of what this thread sent.`;
        return [
          { severity: "info", message, remedy: SHORTER_INSTRUCTIONS, turn: block.firstTurn, block, atStake },
        ];
      },
    ),
};
