import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findBudgetFile, readBudgetFile } from "../../src/config/budget-file";
import { saveResultBudget } from "../../src/config/save-budget";
import { scratchFolder } from "../support/transcripts";

const NAME = ".context-budget.json";
const read = (content) => readBudgetFile(join(scratchFolder({ [NAME]: content }), NAME));

test("version 1 opens whole", async () => {
  const file = {
    version: 1,
    toolResult: 2000,
    perTool: { read_file: 4000 },
    system: 3000,
    toolDefinitions: 5000,
    context: "60%",
  };
  expect(await read(JSON.stringify(file))).toEqual(file);
});

test.each([
  ["a BOM and CRLF", '\ufeff{\r\n"toolResult": 500\r\n}'],
  ["comments and a trailing comma", '{\n// small\n"toolResult": 500,\n}'],
  ["UTF-16", Buffer.from('\ufeff{"toolResult": 500}', "utf16le")],
])("%s", async (_name, content) => {
  expect(await read(content)).toEqual({ toolResult: 500 });
});

test.each([
  ['{\n"toolResult": }', "line 2"],
  ['{"toolResult": "2k"}', '"toolResult" must be a whole number'],
  ['{"perTool": {"read": -1}}', '"perTool.read" must be'],
  ['{"context": "160%"}', '"context" must be'],
  ['{"toolresult": 5}', "toolresult"],
  ['{"version": 2}', "newer Context Budget"],
])("%s is refused with its cause", async (content, cause) => {
  await expect(read(content)).rejects.toThrow(cause);
});

test("the nearest file above a folder applies", () => {
  const root = scratchFolder({ [NAME]: "{}", "a/b/c.txt": "" });
  expect(findBudgetFile(join(root, "a/b"))).toBe(join(root, NAME));
});

test.each([
  ['\ufeff{\r\n\t"toolResult": 9, // ours\r\n}', '\ufeff{\r\n\t"toolResult": 500, // ours\r\n}'],
  [
    '{\n    // Why\n    "context": 9 // ours\n}\n',
    '{\n    "toolResult": 500,\n    // Why\n    "context": 9 // ours\n}\n',
  ],
  [undefined, '{\n  "toolResult": 500,\n  "version": 1\n}\n'],
])("a saved budget leaves the rest of %j as it was", async (before, after) => {
  const path = join(scratchFolder(before ? { [NAME]: before } : {}), NAME);
  await saveResultBudget(path, 500);
  expect(readFileSync(path, "utf8")).toBe(after);
});

test.each(["// ours\n", "{\n  // ours\n}", "{ // ours\n}"])(
  "a budget is saved beside the comment in %j",
  async (before) => {
    const path = join(scratchFolder({ [NAME]: before }), NAME);
    await saveResultBudget(path, 500);
    expect(await readBudgetFile(path)).toEqual({ toolResult: 500 });
    expect(readFileSync(path, "utf8")).toContain("// ours");
  },
);

test.each([
  [Buffer.from('{"context": '), "not valid JSON"],
  [Buffer.from("\ufeff{}", "utf16le"), "not in UTF-8"],
])("a file that cannot be edited is left alone", async (before, cause) => {
  const path = join(scratchFolder({ [NAME]: before }), NAME);
  await expect(saveResultBudget(path, 500)).rejects.toThrow(cause);
  expect(readFileSync(path)).toEqual(before);
});
