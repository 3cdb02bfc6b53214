// Findings that must name the right thing, and not warn of what is fine. Every run is synthetic.
import { expect, test } from "vitest";
import { callTarget } from "../../src/importers/builder/call-target";
import { call, open, prose, result, Session, text } from "../support/transcripts";

test.each([
  ['echo "== diff; log =="; git diff', "git diff"],
  ["d=$(mktemp -d) && npm test", "npm test"],
  ["for p in a b; do cat $p; done", "cat"],
  ["cd app && CI=1 timeout 60 go test ./... | tail", "go test"],
  ["echo $PATH", "echo"],
])("the command of %s is %s", (command, target) => {
  expect(callTarget(JSON.stringify({ command }))).toBe(target);
});

test("output that was moved to a file is the remedy at work", async () => {
  const moved =
    "<persisted-output>\nOutput too large (20.9KB). Full output saved to: /a.txt\n\nPreview (first 2KB):\nok";
  const session = new Session()
    .user("Go")
    .reply([call("a", "Bash")], { input: 100 })
    .user([result("a", moved)]);
  const { findings } = await open(session.reply([text("Done")], { input: 300 }).records);
  expect(findings).toMatchObject([{ rule: "result-capped", severity: "info" }]);
});

test("a long instruction file is named", async () => {
  const loaded = `<system-reminder>\nContents of /app/CLAUDE.md (project instructions):\n\n${prose(9000)}\n</system-reminder>`;
  const { findings } = await open(
    new Session().user(`${loaded}\nGo`).reply([text("Done")], { input: 12_000 }).records,
  );
  expect(findings).toMatchObject([
    { rule: "long-instructions", message: expect.stringMatching(/^CLAUDE\.md has/) },
  ]);
});

test.each([
  ["claude-sonnet-4-5", 6, "expired"],
  ["gpt-5.6-sol", 6, "userMessage"],
  ["gpt-5.6-sol", 31, "expired"],
])("on %s, a break %i minutes later, after a user's message, is %s", async (model, minutes, cause) => {
  const at = (minute) => ({ timestamp: new Date(Date.UTC(2026, 0, 1, 0, minute)).toISOString() });
  const reply = (session, minute) =>
    session.reply([text("Done")], { input: 50_000 + minute, cached: 0, message: { model }, ...at(minute) });
  const session = reply(reply(new Session().user("Go", at(0)), 0).user("On", at(minutes)), minutes);
  expect((await open(session.records)).cacheBreaks).toMatchObject([{ cause }]);
});
