// All transcripts here are synthetic.
import { join } from "node:path";
import { expect, test } from "vitest";
import { readsEveryPayload } from "../support/drafts";
import { cursorLine } from "../support/event-logs";
import { jsonl, openFile, scratchFolder } from "../support/transcripts";

test("each reply is a turn, subagents are threads, and the missing results are named once", async () => {
  const read = { type: "tool_use", name: "Read", input: { path: "a" } };
  const lines = jsonl([
    cursorLine("user", "<attached_files>a</attached_files>\n<user_query>\na\n</user_query>"),
    cursorLine("assistant", "On it\n\n[REDACTED]", read, read),
    cursorLine("assistant", "Done"),
    { type: "turn_ended", status: "success" },
  ]);
  const folder = scratchFolder({ "s/s.jsonl": lines, "s/subagents/x.jsonl": lines });
  const opened = await openFile(join(folder, "s", "s.jsonl"));
  expect(opened).toMatchObject({ format: "cursor", findings: [] });
  expect(opened.threads.map(({ id, parentId, turns }) => [id, parentId, turns.length])).toEqual([
    ["main", null, 2],
    ["x", "main", 2],
  ]);
  expect(opened.blocks.map(({ kind }) => kind)).toEqual(
    "injected user injected thinking assistant toolCalls toolCalls assistant".split(" "),
  );
  expect(opened.warnings).toMatchObject([{ message: expect.stringContaining("no tool results") }]);
  await readsEveryPayload(opened);
});
