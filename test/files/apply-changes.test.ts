import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import writeFileAtomic from "write-file-atomic";
import { applyChanges } from "../../src/files/apply-changes";
import { filesIn, scratchFolder } from "../support/transcripts";

function project() {
  const folder = scratchFolder({ a: "a1", b: "b1" });
  const change = (name, before, after) => ({ path: join(folder, name), before, after });
  return {
    folder,
    change,
    all: [change("new", null, "n"), change("a", "a1", "a2"), change("b", "b1", "b2")],
  };
}

test("changes every file, and leaves nothing else", async () => {
  const { folder, all } = project();
  await applyChanges(all);
  expect(filesIn(folder)).toEqual({ new: "n", a: "a2", b: "b2" });
});

test.for([
  ["was edited", "b", "other"],
  ["was deleted", "gone", "x"],
  ["has appeared", "b", null],
])("changes none if one %s meanwhile", async ([, name, before]) => {
  const { folder, change, all } = project();
  await expect(applyChanges([...all.slice(0, 2), change(name, before, "late")])).rejects.toThrow(
    `${name} has changed meanwhile`,
  );
  expect(filesIn(folder)).toEqual({ a: "a1", b: "b1" });
});

test("puts the others back if the last cannot take its place", async () => {
  const { folder, all } = project();
  const { sync } = writeFileAtomic;
  const spy = vi.spyOn(writeFileAtomic, "sync").mockImplementationOnce((path, data, options) =>
    sync(path, data, {
      ...options,
      tmpfileCreated(draft) {
        options.tmpfileCreated(draft);
        expect(filesIn(folder, ["new", "a"])).toEqual({ new: "n", a: "a2" });
        fs.rmSync(draft);
      },
    }),
  );
  onTestFinished(() => spy.mockRestore());
  await expect(applyChanges(all)).rejects.toThrow(/Cannot write .*b: its/);
  expect(filesIn(folder)).toEqual({ a: "a1", b: "b1" });
});

test("accepts a new file that is there already with the same text", async () => {
  const { folder, change } = project();
  await applyChanges([change("a", null, "a1"), change("b", "b1", "b2")]);
  expect(filesIn(folder)).toEqual({ a: "a1", b: "b2" });
});

test("waits for another process's lock, and takes over that of a dead one", async () => {
  const { folder, change } = project();
  const lock = join(folder, "a.context-budget-lock");
  fs.mkdirSync(lock);
  const waiting = applyChanges([change("a", "a1", "a2")]);
  await new Promise((resolve) => setTimeout(resolve, 200));
  expect(filesIn(folder, ["a"])).toEqual({ a: "a1" });
  fs.utimesSync(lock, 0, 0);
  await waiting;
  expect(filesIn(folder)).toEqual({ a: "a2", b: "b1" });
});

describe.skipIf(process.platform === "win32")("links and owners", () => {
  test("keeps symbolic links, also one that leads nowhere yet, and hard links", async () => {
    const { folder, change } = project();
    fs.symlinkSync("a", join(folder, "soft"));
    fs.symlinkSync("later", join(folder, "dangling"));
    fs.linkSync(join(folder, "b"), join(folder, "hard"));
    await applyChanges([
      change("soft", "a1", "a2"),
      change("dangling", null, "n"),
      change("hard", "b1", "b"),
    ]);
    expect(filesIn(folder)).toEqual({ a: "a2", soft: "a2", dangling: "n", later: "n", b: "b", hard: "b" });
  });

  test("refuses two changes to one file", async () => {
    const { folder, change } = project();
    fs.symlinkSync("a", join(folder, "soft"));
    await expect(applyChanges([change("a", "a1", "x"), change("soft", "a1", "y")])).rejects.toThrow("Two");
    expect(filesIn(folder, ["a"])).toEqual({ a: "a1" });
  });

  test.runIf(process.getuid?.() === 0)("keeps the owner, and a mode that the umask would cut", async () => {
    const { folder, all } = project();
    fs.chownSync(join(folder, "a"), 1234, 5678);
    fs.chmodSync(join(folder, "a"), 0o666);
    await applyChanges(all);
    expect(fs.statSync(join(folder, "a"))).toMatchObject({ uid: 1234, gid: 5678, mode: 0o100666 });
  });
});
