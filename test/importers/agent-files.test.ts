import { utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { jsonl, openFile, scratchFolder, Session, text } from "../support/transcripts";

const log = (common) => jsonl(new Session(common).user("Go").reply([text("Done")], { input: 900 }).records);
const agent = (agentId, sessionId) => log({ agentId, sessionId, isSidechain: true });

test("each session of a folder gets the agent files that name it, also those written later", async () => {
  const folder = scratchFolder({
    "one.jsonl": log({ sessionId: "one" }),
    "two.jsonl": log({ sessionId: "two" }),
    "agent-a.jsonl": agent("a", "one"),
    "agent-b.jsonl": agent("b", "two"),
    "agent-c.jsonl": "",
  });
  // The listing of a folder that has long been at rest is kept.
  utimesSync(folder, 1, 1);
  const agentsOf = async (name) => (await openFile(join(folder, name))).threads.slice(1).map(({ id }) => id);
  expect([await agentsOf("one.jsonl"), await agentsOf("two.jsonl")]).toEqual([["agent-a"], ["agent-b"]]);

  writeFileSync(join(folder, "agent-c.jsonl"), agent("c", "one"));
  expect(await agentsOf("one.jsonl")).toEqual(["agent-a", "agent-c"]);
  writeFileSync(join(folder, "agent-d.jsonl"), agent("d", "two"));
  expect(await agentsOf("two.jsonl")).toEqual(["agent-b", "agent-d"]);
});
