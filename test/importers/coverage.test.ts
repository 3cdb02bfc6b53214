// All logs here are synthetic.
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkPaths } from "../../src/cli/gate";
import { jsonl, open, prose, scratchFolder, Session, text } from "../support/transcripts";

const log = new Session().user("Go").reply([text("Done")], { input: 100 }).records;
const long = prose(1000);

async function verdictOn(content) {
  const { passed, findings } = await checkPaths(
    [join(scratchFolder({ "run.jsonl": content }), "run.jsonl")],
    {},
    false,
  );
  return [passed, findings.map(({ rule }) => rule)];
}

test.each([
  ["unknown records", jsonl([...log, { type: "hologram", message: { role: "user", content: long } }])],
  ["unknown blocks", jsonl([{ role: "user", content: [{ hologram: long }] }])],
  ["broken lines", `${jsonl(log)}{"type":"user","message":${long}\n${jsonl(log)}`],
])("a file that is mostly %s says so, and does not pass", async (_, content) => {
  expect((await open(content)).warnings[0].message).toMatch(/^[89]\d% of the file could not be read/);
  expect(await verdictOn(content)).toEqual([false, ["transcript-not-read"]]);
});

test("bookkeeping of any size, and a little that is unknown, pass", async () => {
  const content = jsonl([...log, { type: "file-history-snapshot", snapshot: long }, { type: "hologram" }]);
  expect(await verdictOn(content)).toEqual([true, []]);
});

test.each([
  { uuid: "a", parentUuid: null, sessionId: "s", type: "user", message: { role: "user", segments: ["Go"] } },
  { type: "session.start", data: { visitor: "v" } },
  { events: [{ author: "someone", title: "A talk" }] },
  { id: "a", type: "EVENT" },
])("a record that only resembles a format is refused: %j", async (record) => {
  await expect(open(record)).rejects.toThrow("is not a transcript");
});
