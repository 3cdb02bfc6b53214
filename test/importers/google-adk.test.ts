// All sessions here are synthetic.
import { expect, test } from "vitest";
import { draftOf, heldAt, importDocument } from "../support/drafts";

const T0 = 1767225600;
/** Event i is written at second i. */
const session = (...events) => ({
  appName: "synthetic",
  events: events.map((event, i) => ({ invocationId: "i", timestamp: T0 + i, ...event })),
});
const user = (text, more = {}) => ({ author: "user", content: { role: "user", parts: [{ text }] }, ...more });
const reply = (author, part, promptTokenCount, more = {}) => ({
  author,
  content: { role: "model", parts: [typeof part === "string" ? { text: part } : part] },
  usageMetadata: { promptTokenCount, candidatesTokenCount: 20, thoughtsTokenCount: 5 },
  ...more,
});
const call = { functionCall: { id: "a", name: "search", args: {} } };
const result = (author, name = "search") => ({
  author,
  content: { role: "user", parts: [{ functionResponse: { id: "a", name, response: { hits: 1 } } }] },
});

test("a streamed reply is one turn, and ADK's own calls and errors are none", async () => {
  const opened = await importDocument(
    session(
      user("Go"),
      reply("shop", "On", 1000, { partial: true }),
      reply("shop", "On it", 1000, { modelVersion: "gemini-2.5-flash" }),
      reply("shop", call, 1000),
      reply("shop", { functionCall: { id: "c", name: "adk_request_confirmation" } }),
      result("user", "adk_request_confirmation"),
      result("shop"),
      { author: "shop", errorCode: "UNAVAILABLE" },
      reply("shop", "Done", 1060),
    ),
  );
  expect(opened).toMatchObject({ format: "google-adk", warnings: [], toolResults: [{ tool: "search" }] });
  expect(opened.calls).toMatchObject([
    { model: "gemini-2.5-flash", usage: { input: 1000, output: 25 } },
    { usage: { input: 1060 } },
  ]);
  expect(opened.payloads.map(([, text]) => text)).toEqual(["Go", "On it", "{}", '{"hits":1}', "Done"]);
});

test("each agent has a window, with what the others on its branch did", async () => {
  const { transcript } = await importDocument(
    session(
      ...[user("Go"), reply("root", call, 100), result("root")],
      reply("left", "Left", 200, { branch: "both.left" }),
      reply("right", "Right", 300, { branch: "both.right" }),
      reply("root", "Done", 160),
    ),
  );
  const [root, , right] = transcript.threads;
  expect(transcript.threads.map(({ turns }) => turns.length)).toEqual([2, 1, 1]);
  expect(right.blocks.map(({ label, kind }) => label || kind)).toEqual([
    "user",
    "from root",
    "from root",
    "assistant",
  ]);
  expect(heldAt(root, 2).slice(-2)).toEqual(["Left", "Right"]);
});

test("a compaction replaces its range, and a rewind its invocation and all after", () => {
  const compaction = {
    start_timestamp: T0,
    end_timestamp: T0 + 1,
    compacted_content: user("Summary").content,
  };
  const draft = draftOf(
    session(
      ...[user("a"), reply("shop", "A", 100), user("b"), reply("shop", "B", 130)],
      { author: "user", actions: { compaction } },
      ...[user("c", { invocationId: "c" }), reply("shop", "C", 120)],
      { author: "user", actions: { rewindBeforeInvocationId: "c" } },
      ...[user("d"), reply("shop", "D", 120)],
    ),
  );
  expect(heldAt(draft, 3)).toEqual(["b", "B", "Summary", "c"]);
  expect(heldAt(draft, 4)).toEqual(["b", "B", "Summary", "d"]);
  expect(draft.turns.map(({ events }) => events)).toEqual([[], [], ["compaction"], ["rewind"]]);
});
