import { mkdtemp, rm, utimes, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { Uri } from "vscode";
import { DEFAULT_BUDGETS } from "../../src/analysis/budgets";
import { chooseRuns } from "../../src/extension/compare/choose-runs";
import { compareFiles } from "../../src/extension/compare/compare-files";
import { runFiles } from "../../src/view/compared-runs";
import { InputError } from "../../src/model/input-error";
import { CALLS, syntheticLog } from "../editor/synthetic-log";

vi.mock("vscode", () => ({
  Uri: class {
    scheme = "file";
    static file(fsPath: string) {
      return Object.assign(new this(), { fsPath });
    }
  },
}));

let folder: string;
const path = (name: string) => join(folder, name);

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), "context-budget-compare-"));
  await writeFile(path("long.jsonl"), syntheticLog());
  await writeFile(path("short.jsonl"), `${syntheticLog(CALLS.slice(0, 1))}not JSON\n`);
  await writeFile(path("empty.jsonl"), "");
  await writeFile(path("other.json"), '{"name":"kelp"}');
});
afterAll(() => rm(folder, { recursive: true }));

test("gives both orders with the user's windows, and none of the transcripts' text", async () => {
  const budgets = { ...DEFAULT_BUDGETS, context: "50%", models: { "claude-*": { window: 80_000 } } };
  const orders = await compareFiles(path("long.jsonl"), path("short.jsonl"), budgets);
  // The peaks are 21,240 and 3,060.
  expect(orders.given.comparison.peak.difference.value).toBe(-18_180);
  expect(orders.swapped.comparison.peak.difference.value).toBe(18_180);
  expect(orders.swapped.contexts.before).toEqual({ budgets: [40_000, 40_000], warnings: 1 });
  expect(JSON.stringify(orders)).not.toContain("tide");
});

test.each(["missing.jsonl", "empty.jsonl", "other.json", "."])(
  "names the file at fault: %s",
  async (name) => {
    const error = await compareFiles(path("long.jsonl"), path(name), DEFAULT_BUDGETS).catch((cause) => cause);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain(path(name));
  },
);

test("files of one name are told apart by their folders", () => {
  const names = (...paths) => Object.values(runFiles(...paths.map(path))).map(({ name }) => name);
  expect(names("old/a.json", "new/b.json")).toEqual(["a.json", "b.json"]);
  expect(names("old/out/a.json", "new/out/a.json")).toEqual([join("old/out/a.json"), join("new/out/a.json")]);
});

test("the command takes two URIs in either order, and refuses what is not two files", async () => {
  const [before, after, third] = ["long.jsonl", "short.jsonl", "other.json"].map((name) =>
    Uri.file(path(name)),
  );
  await utimes(before.fsPath, 1000, 1000);
  expect(await chooseRuns([before, after])).toEqual({ before, after });
  expect(await chooseRuns([after, before])).toEqual({ before, after });
  await expect(chooseRuns([after, [before, after, third]])).rejects.toThrow("two runs to compare, not 3");
  await expect(chooseRuns([after, after])).rejects.toThrow("same file twice");
  await expect(chooseRuns([after, Object.assign(third, { scheme: "git" })])).rejects.toThrow("files on disk");
});
