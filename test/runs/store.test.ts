import { copyFileSync, readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Store } from "../../src/runs/index/store";
import { scratchFolder } from "../support/transcripts";

const filesIn = (folder) => readdirSync(folder).map((name) => join(folder, name));

function age(folder, seconds) {
  const then = Date.now() / 1000 - seconds;
  for (const path of filesIn(folder)) utimesSync(path, then, then);
}

test("a value is given only for its own key and build", () => {
  const folder = scratchFolder({});
  const store = new Store(folder, "one");
  store.set("a", 1);
  expect([store.get("a"), new Store(folder, "other").get("a")]).toEqual([1, undefined]);
  const [first] = filesIn(folder);
  store.set("b", 2);
  copyFileSync(
    first,
    filesIn(folder).find((path) => path !== first),
  );
  expect(store.get("b")).toBeUndefined();
});

test("past its size the oldest go", () => {
  const folder = scratchFolder({});
  const store = new Store(folder, "one", { bytes: 10 * 4096, ageMs: Infinity });
  for (let key = 0; key < 30; key++) {
    age(folder, 10);
    store.set(String(key), key);
    expect(store.get(String(key))).toBe(key);
    expect(filesIn(folder).length).toBeLessThanOrEqual(10);
  }
});

test("what any build wrote over 30 days ago goes", () => {
  const folder = scratchFolder({});
  new Store(folder, "old").set("a", 1);
  age(folder, 29 * 86_400);
  new Store(folder, "new").set("a", 1);
  expect(filesIn(folder)).toHaveLength(2);
  age(folder, 31 * 86_400);
  new Store(folder, "new").set("b", 1);
  expect(filesIn(folder)).toHaveLength(1);
});
