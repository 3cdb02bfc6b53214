// Runs one step of a rewrite on a synthetic file, without the wrapping of results.
import { findHandlers } from "../../../src/handlers/find";
import { Refusal } from "../../../src/handlers/handler";
import { applyEdits } from "../../../src/handlers/syntax/edits";
import { parse } from "../parse";

export async function found(path, text) {
  return findHandlers(await parse(path, text)).map(({ framework, tool }) => `${framework} ${tool}`);
}

export async function handlerOf(path, text, tool = "read") {
  return findHandlers(await parse(path, text)).find((handler) => handler.tool === tool);
}

const writer = { helper: (name) => name, reply: (text) => text };
const STEPS = {
  accept: (handler) => handler.acceptPageRef(writer),
  reader: (handler) => handler.addReader(writer),
  forward: (handler) => handler.body.forward(),
};

/** The text afterwards, which still parses and holds the tool, or "Refused: …". */
export async function after(step, path, text, tool = "read") {
  const handler = await handlerOf(path, text, tool);
  let result;
  try {
    result = applyEdits(handler.anchor.file, STEPS[step](handler));
  } catch (error) {
    if (error instanceof Refusal) return `Refused: ${error.message}`;
    throw error;
  }
  const again = await handlerOf(path, result, tool);
  if (again?.anchor.file.errors.length !== 0) throw new Error(`The tool is broken:\n${result}`);
  return result;
}

/** Splits lines marked as in a diff into the text before and the text after. */
export function sides(diff) {
  const side = (dropped) =>
    diff
      .split("\n")
      .filter((line) => !line.startsWith(dropped))
      .map((line) => line.replace(/^[+-]/, ""))
      .join("\n");
  return [side("+"), side("-")];
}
