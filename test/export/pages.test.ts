import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writePage } from "../../src/export/pages";
import { standaloneComparison } from "../../src/view/standalone";
import { scratchFolder } from "../support/transcripts";

const page = (after) =>
  standaloneComparison({ names: { before: "a", after }, orders: {} }, { script: "", style: "" });

test("a page replaces an earlier page, and nothing else", async () => {
  const folder = scratchFolder({ "ours.html": page("old"), "theirs.html": "<!doctype html>mine" });
  await writePage(join(folder, "ours.html"), page("new"));
  await expect(writePage(join(folder, "theirs.html"), page("new"))).rejects.toThrow("so it was kept");
  expect(readFileSync(join(folder, "ours.html"), "utf8")).toContain("a → new");
  expect(readFileSync(join(folder, "theirs.html"), "utf8")).toBe("<!doctype html>mine");
});
