import { diffLines } from "diff";
import { expect } from "vitest";
import { dispatch } from "../../../src/handlers/frameworks/dispatch";
import { applyEdits } from "../../../src/handlers/syntax/edits";
import { parse } from "../parse";

export const writer = { helper: (name) => name, reply: (text) => text };

export async function find([name, text]) {
  return dispatch.hint.test(text) ? dispatch.find(await parse(name, text)) : [];
}
export const toolOf = async (sample, tool = "read") =>
  (await find(sample)).find((handler) => handler.tool === tool);

/** The file after one route, which must still parse and hold the tool. */
export async function routed(sample, route) {
  const handler = await toolOf(sample);
  const after = [sample[0], applyEdits(handler.anchor.file, handler[route](writer))];
  expect((await parse(...after)).errors).toEqual([]);
  expect((await toolOf(after)).shape).toBe(handler.shape);
  return after;
}

/** The lines that a route adds or changes, but for those of definitions. */
export async function added(sample, route) {
  const [, text] = await routed(sample, route);
  return diffLines(sample[1], text)
    .flatMap(({ added, value }) =>
      added && !/PAGE_REF|READ_PAGE/.test(value) ? value.trim().split("\n") : [],
    )
    .map((line) => line.trim());
}
