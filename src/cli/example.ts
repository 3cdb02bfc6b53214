import type { Command } from "commander";
import { InputError } from "../model/input-error";
import { copyPlayground, PLAYGROUND_COMMAND } from "../playground/copy";
import { inert } from "./terminal";

const NEXT_STEPS = `It needs no install and no key. In that folder:

  context-budget analyze transcript.json
  context-budget fix tools.mjs --all --write
  context-budget record --out after.jsonl -- ${PLAYGROUND_COMMAND}
  context-budget compare transcript.json after.jsonl`;

export function addExampleCommand(program: Command): void {
  program
    .command("example")
    .description("copy the example agent, to try a fix on it")
    .argument("<folder>", "a new or empty folder")
    .action(async (folder: string) => {
      if (folder === "") throw new InputError("Name a new or empty folder.");
      await copyPlayground(folder);
      console.log(`Copied the example agent to ${inert(folder)}\n${NEXT_STEPS}`);
    });
}
