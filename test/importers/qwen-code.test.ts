// All logs here are synthetic.
import { expect, test } from "vitest";
import { draftOf, heldAt, readsEveryPayload } from "../support/drafts";
import { qwen } from "../support/event-logs";
import { open, prose } from "../support/transcripts";

const { log, user, reply, call, result } = qwen;
const system = (subtype, systemPayload = {}, more = {}) => ({
  type: "system",
  subtype,
  systemPayload,
  ...more,
});
const says = (text, input) => reply([{ text }], input);

test("a log is not Claude Code's, even if it opens with bookkeeping", async () => {
  const counts = { cachedContentTokenCount: 800, thoughtsTokenCount: 5, totalTokenCount: 1020 };
  const opened = await open(
    log([
      system("slash_command"),
      user("Go"),
      system("ui_telemetry"),
      {
        ...reply([{ text: "Hm", thought: true }, call("a"), call("b")], 1000, counts),
        contextWindowSize: 262_144,
      },
      result("a", { output: 'line\n"quoted"' }),
      result("b", { error: "No file" }),
      says("Done", 1060),
    ]),
  );
  expect(opened).toMatchObject({ format: "qwen-code", warnings: [] });
  expect(opened.transcript.threads[0].turns).toMatchObject([
    { reportedInputTokens: 1000, cacheReadTokens: 800, outputTokens: 20, window: 262_144 },
    { reportedInputTokens: 1060 },
  ]);
  expect(opened.toolResults.map(({ tool, isError }) => [tool, isError])).toEqual([
    ["read_file", false],
    ["read_file", true],
  ]);
  expect(await opened.payload("main", opened.blocks.find((block) => block.result).id)).toBe('line\n"quoted"');
  await readsEveryPayload(opened);
});

test("a compression's history replaces the window, and a result that it keeps counts once", async () => {
  const [asked, answered] = [reply([call("a")], 1000), result("a", { output: "A" })];
  const compressedHistory = [user("Summary"), asked, answered].map(({ message }) => message);
  const records = log([
    user("Go"),
    asked,
    answered,
    system("chat_compression", { compressedHistory }),
    says("B", 900),
  ]);
  const draft = draftOf(records);
  expect(heldAt(draft, 2)).toEqual(["Summary", "{}", "A"]);
  expect(draft.turns[1].events).toEqual(["compaction"]);
  expect(await open(records)).toMatchObject({ toolResults: [{ tool: "read_file" }], findings: [] });
});

test.each([
  `Showing lines 1-647 of 1100 total lines.\n\n---\n\n${prose(3000)}`,
  "Tool output was too large and has been truncated.\nThe full output has been saved to: /tmp/a",
])("a result that is not whole is capped: %#", async (output) => {
  const { findings } = await open(
    log([user("Go"), reply([call("a")], 100), result("a", { output }), says("A")]),
  );
  expect(findings.map(({ rule }) => rule)).toContain("result-capped");
});

test("a rewind takes the later messages out", () => {
  const rewind = system("rewind", {}, { parentUuid: "q1" });
  const draft = draftOf(
    log([user("a"), says("A", 100), user("b"), says("B", 130), rewind, user("c"), says("C", 130)]),
  );
  expect(heldAt(draft, 3)).toEqual(["a", "A", "c"]);
  expect(draft.turns[2].events).toEqual(["rewind"]);
});

test("a subagent's text and calls are one turn, and a branch's copy is none", () => {
  const copied = { ...says("Old", 90), forkedFrom: { sessionId: "other" } };
  const records = [
    copied,
    user("Go"),
    says("On it", 100),
    reply([call("a")]),
    result("a", {}),
    says("Done", 150),
  ];
  expect(draftOf(log(records)).turns.map(({ usage }) => usage.input)).toEqual([100, 150]);
});
