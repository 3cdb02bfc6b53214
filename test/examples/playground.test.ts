import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { post, recordAgainst, serve } from "../recorder/support";
import { CLI, cli, cliWithFileLimit } from "../support/cli";
import { scratchFolder } from "../support/transcripts";

test.skipIf(process.platform === "win32")(
  "the tutorial's commands, as written, show the saving",
  () => {
    const home = scratchFolder();
    const [, commands] = /```sh\n([^]*?)```/.exec(readFileSync("docs/tutorial.md", "utf8"));
    const script = `context-budget() { node "$CLI" "$@"; }\n${commands}`;
    // A key must not make the run cost anything. Nothing listens at this base URL.
    const env = { ANTHROPIC_API_KEY: "dummy-key", ANTHROPIC_BASE_URL: "http://127.0.0.1:1" };
    const { status, stderr } = spawnSync("bash", ["-ec", script], {
      cwd: home,
      env: { ...env, PATH: process.env.PATH, HOME: home, TMPDIR: home, CLI },
      encoding: "utf8",
    });
    expect(stderr).toContain("Recorded 20 calls");
    expect(status).toBe(0);

    const folder = join(home, "playground");
    const { peak, sentTokens, overBudget } = JSON.parse(
      cli(folder, "compare", "transcript.json", "after.jsonl", "--json").stdout,
    );
    for (const { before, after } of [peak, sentTokens])
      expect(after.value / before.value).toBeCloseTo(0.25, 1);
    expect(overBudget.after.value).toBe(0);
    // Both runs, in both orders.
    expect(readFileSync(join(folder, "saving.html"), "utf8").match(/"isSynthetic":true/g)).toHaveLength(4);
  },
  180_000,
);

test("the copy keeps its comments, and before a fix it repeats the example's transcript", () => {
  const home = scratchFolder();
  expect(cli(home, "example", "a/b").status).toBe(0);
  const read = (name) => readFileSync(join(home, "a/b", name), "utf8");
  expect(read("tools.mjs")).toMatch(/^\/\/ Written the way[^]*;\n\nconst search = /);
  spawnSync(process.execPath, ["main.mjs", "--out", "again.json"], {
    cwd: join(home, "a/b"),
    env: { HOME: home, TMPDIR: home, TEMP: home },
  });
  expect(read("again.json") === read("transcript.json")).toBe(true);
});

test("a folder that holds anything, or a file, is left as it was", () => {
  const home = scratchFolder({ "project/notes.txt": "mine" });
  for (const target of ["project", "project/notes.txt", "project/notes.txt/below", ""])
    expect(cli(home, "example", target)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("empty folder"),
    });
  expect(readdirSync(join(home, "project"))).toEqual(["notes.txt"]);
  expect(readFileSync(join(home, "project/notes.txt"), "utf8")).toBe("mine");
});

test.skipIf(process.platform === "win32")("a disk that fills up leaves no part of a copy", () => {
  const home = scratchFolder();
  expect(cliWithFileLimit(1000, home, "example", "copy").stderr).toContain("Cannot write copy");
  expect(readdirSync(join(home, "copy"))).toEqual([]);
});

test("a call for a stand-in reaches it, and never the upstream", async () => {
  const answer = (response) => response.end("{}");
  const [recorder, standIn] = [await recordAgainst(answer), await serve(answer)];
  const call = (port) =>
    post(`${recorder.anthropic}/v1/messages`, {}, { headers: { "x-context-budget-stand-in": port } });
  await call(new URL(standIn.url).port);
  for (const port of ["", "0", "70000", "none", new URL(recorder.anthropic).port])
    expect((await call(port)).statusCode, port).toBe(400);
  expect(standIn.requests.map(({ url }) => url)).toEqual(["/v1/messages"]);
  expect(recorder.requests).toEqual([]);
});
