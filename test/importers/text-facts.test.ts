import { expect, test } from "vitest";
import { callTarget } from "../../src/importers/builder/call-target";
import { findCut } from "../../src/importers/builder/cut-markers";
import { factsOf } from "../../src/importers/builder/text-facts";

// The texts are synthetic. Each marker is worded as its agent words it.
const BODY = "some output\n".repeat(400);
const atStart = (marker) => `${marker}\n${BODY}`;
const halfway = (marker) => `${BODY}${marker}\n${BODY}`;
const atEnd = (marker) => `${BODY}\n${marker}`;

// prettier-ignore
test.each([
  ["moved whole 51200 characters", atStart("<persisted-output>\nOutput too large (50KB). Full output saved to: /a")],
  ["moved whole 67603 characters", "Error: result (67,603 characters) exceeds maximum allowed tokens. Output has been saved to /a"],
  ["refused whole 307200 characters", "<tool_use_error>File content (300KB) exceeds maximum allowed size (256KB).</tool_use_error>"],
  ["refused whole 40000 tokens", 'Error: MCP tool "find" response (40000 tokens) exceeds maximum allowed tokens (25000).'],
  ["lost", atEnd("[OUTPUT TRUNCATED - exceeded 25000 token limit]")],
  ["lost omitted 27 lines", atEnd("... [27 lines truncated] ...")],
  ["lost omitted 900 characters", halfway("... [900 characters truncated] ...")],
  ["lost whole 29210 tokens", atStart("Output:\nWarning: truncated output (original token count: 29210)")],
  ["lost omitted 50 characters", halfway("a…50 chars truncated…b")],
  ["lost whole 700 lines", JSON.stringify({ output: halfway("[... omitted 444 of 700 lines ...]") })],
  ["moved omitted 60000 characters", `Output too large. Showing first 4,800 and last 19,200 characters. For full output see: /a\n${BODY}\n... [60,000 characters omitted] ...\n${BODY.repeat(4)}`],
  ["paged whole 5000 lines", atStart("\nIMPORTANT: The file content has been truncated.\nStatus: Showing lines 1-2000 of 5000 total lines.")],
  ["moved whole 20480 characters", "Large tool result (20KB) written to file. Use the read_file tool to access the content at: /a"],
  ["moved omitted 32465 characters", atEnd("...32465 bytes truncated...\n\nThe tool call succeeded but the output was truncated. Full output saved to: /a")],
  ["paged", atEnd("(Output capped at 50 KB. Showing lines 1-1916. Use offset=1917 to continue.)\n</content>")],
  ["moved whole 3000 lines", atEnd("[Showing lines 1001-3000 of 3000. Full output: /a]")],
  ["lost whole 1048576 characters", atEnd("[FILE TRUNCATED: This content is 1.0 MB but only the first 400 KB is shown]")],
  ["lost omitted 512 characters", atEnd("<response clipped><NOTE>Observations should not exceeded 100000 characters. 512 characters were elided.</NOTE>")],
  ["lost", halfway("[... Observation truncated due to length ...]")],
  ["lost", `${BODY}... [truncated]`],
  ["", atEnd('console.log("... [truncated]");')],
  ["", atStart("   12→Output too large. Showing first 8,000 characters")],
  ["", atStart("Original token count: 1200\nOutput:")],
  ["", `[Page 1 of 5. Next: call read_page with {"page_ref":"a:2"}]\n${BODY}`],
])("a cut marker is read as '%s'", (expected, text) => {
  const cut = findCut(text);
  expect([cut?.how, cut?.size?.of, cut?.size?.amount, cut?.size?.unit].filter(Boolean).join(" ")).toBe(expected);
});

test.each([
  [{ command: "cd /a && CI=1 npm run test -- x" }, "npm run test"],
  [{ command: ["bash", "-lc", "rg -n word src"] }, "rg"],
  [{ command: "view", path: "/a/b.c" }, "/a/b.c"],
  [{ content: "x".repeat(9000), file_path: "C:\\a\\notes.txt" }, "C:\\a\\notes.txt"],
  [{ pattern: "TODO", path: "src" }, "TODO"],
  [{ input: "*** Begin Patch\n*** Update File: a.ts\n@@" }, "a.ts"],
  ["<read_file>\n<path>a.ts</path>\n</read_file>", "a.ts"],
  [{ id: 7 }, undefined],
])("the target of call %# is found", (input, target) => {
  expect(callTarget(typeof input === "string" ? input : JSON.stringify(input))).toBe(target);
});

test("a hash leaves out what differs on every run of a command", () => {
  const hashOf = (chunk, output) =>
    factsOf({
      kind: "toolResults",
      text: `Chunk ID: ${chunk}\nWall time: 0.${chunk} seconds\nOutput:\n${output}`,
    }).hash;
  expect(hashOf(1, "a")).toBe(hashOf(22, "a"));
  expect(hashOf(1, "a")).not.toBe(hashOf(1, "b"));
});

test("a long path keeps its end, which tells it from its neighbours", () => {
  expect(callTarget(JSON.stringify({ file_path: `${"/folder".repeat(30)}/a.txt` }))).toMatch(/^….*\/a\.txt$/);
});

test.each([
  ['[{"id":1,"by":{"name":"a"}},{"id":2},{"id":3}]', 3],
  [JSON.stringify([{ id: 1, by: { id: 7 } }, { id: 2 }], null, 2), 2],
  ["[1, 2, 3]", undefined],
])("the objects of the list %j are counted", (text, count) => {
  expect(factsOf({ kind: "toolResults", text }).listItems).toBe(count);
});
