import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { followTranscript } from "../../src/reading/follow";
import { loadTranscript, looksLikeTranscript } from "../../src/reading/transcript";
import { call, jsonl, open, openFile, result, scratchFolder, Session, text } from "../support/transcripts";

const PAYLOAD = 'naïve 日本語 🎉 "quoted" {braces} \\ back';
const { records } = new Session()
  .user("Go")
  .reply([call("a", "Read", { path: "C:\\notes.md" })], { input: 1000 })
  .user([result("a", PAYLOAD)])
  .reply([text("Done")], { input: 1100, output: 4 });
const clean = jsonl(records);
const pretty = (value) => JSON.stringify(value, null, 2);

describe("a file as people save it", () => {
  test.each([
    ["with a BOM", `\ufeff${clean}`],
    ["with CRLF", clean.replaceAll("\n", "\r\n")],
    ["with blank lines", `\n${clean.replaceAll("\n", "\n \n")}`],
    ["without the last newline", clean.trimEnd()],
    ["with no newlines at all", clean.replaceAll("\n", "")],
    ["pretty-printed", records.map(pretty).join("\n")],
    ["as one array", JSON.stringify(records)],
    ["as a pretty-printed array", pretty(records)],
    ["as UTF-16", Buffer.from(`\ufeff${clean}`, "utf16le")],
  ])("%s", async (_name, content) => {
    const { turns, toolResults, warnings, blocks, payload } = await open(content);
    expect(turns.map((turn) => turn.total)).toEqual([1000, 1100]);
    expect(toolResults).toMatchObject([{ tool: "Read", tokens: 1100 - 1000 - 70 }]);
    expect(warnings).toEqual([]);
    expect(await payload("main", blocks.find((block) => block.result).id)).toBe(PAYLOAD);
  });

  test("cut off mid-line keeps what came before", async () => {
    const { turns, warnings } = await open(clean.slice(0, -40));
    expect(turns).toHaveLength(1);
    expect(warnings).toEqual([{ line: 4, message: expect.stringContaining("cut off") }]);
  });

  test("a bad line costs only itself", async () => {
    const { turns, warnings } = await open(`[info] starting\n${clean.replace("\n", '\n{"type":"user",\n')}`);
    expect(turns).toHaveLength(2);
    expect(warnings.map((warning) => warning.line)).toEqual([1, 3]);
  });

  test("a record nested beyond reason is a warning", async () => {
    const deep = JSON.stringify(records[1]).replace('"C:\\\\notes.md"', "[".repeat(1e5) + "]".repeat(1e5));
    const { warnings } = await open(`${jsonl([records[0]])}${deep}\n`);
    expect(warnings).toMatchObject([
      { isMostlyUnread: true },
      { line: 2, message: expect.stringContaining("nested") },
    ]);
  });
});

describe("a file that is no transcript", () => {
  test.each([
    ["empty", "", "no records"],
    ["a manifest", pretty({ name: "app", version: "1.0.0" }), "JSON of another kind"],
    ["a list of users", pretty([{ name: "a", role: "user" }]), "JSON of another kind"],
    ["a request with NaN", '{"messages": [], "temperature": NaN}', "token 'N', as in NaN"],
    ["a trailing comma", '{\n  "messages": [],\n  "model": "m",\n\n}\n', "a trailing comma, on line 3"],
    ["a trailing comma in a list", '\n{"messages": [\n{"role": "user"},\n]}', "a trailing comma, on line 3"],
    ["a trailing comma on one line", '{"messages": [],}', "Line 1: .*a trailing comma"],
    ["a comment", '{\n  // mine\n  "messages": []\n}', "a comment, on line 2"],
    ["a missing comma", '{\n  "model": "m"\n  "messages": []\n}', "on line 3"],
    ["prose", "# Notes\nHello\n", "Line 1"],
    ["binary", Buffer.from([0, 159, 146, 150, 10, 0]), "Line 1"],
    ["a request that is cut off", '{"messages": [{"role": "user", "content": "He', "cut off"],
  ])("%s gets its cause and the list of formats", async (_name, content, cause) => {
    const path = join(scratchFolder({ "a.jsonl": content }), "a.jsonl");
    await expect(loadTranscript(path)).rejects.toThrow(
      new RegExp(`${cause}[^]*Supported formats[^]*Claude Code`),
    );
    expect(await looksLikeTranscript(path)).toBe(false);
  });

  test.each(['{"messages": [],}', '{\n"messages": [],\n}', '[{"role": "user",}]'])(
    "%j gets its cause in the editor too",
    async (content) => {
      const errors = [];
      const path = join(scratchFolder({ "a.json": content }), "a.json");
      const follower = followTranscript(path, {
        onUpdate: () => undefined,
        onError: (error) => errors.push(error),
      });
      await follower.check();
      follower.stop();
      expect(errors[0].message).toContain("a trailing comma");
    },
  );

  test("a folder and a missing file are named as such", async () => {
    const folder = scratchFolder();
    await expect(loadTranscript(folder)).rejects.toThrow("it is a folder");
    await expect(loadTranscript(join(folder, "gone"))).rejects.toThrow("no such file");
  });
});

describe("payloads", () => {
  test("a search looks at names, arguments and payloads", async () => {
    const { search, blocks } = await open(clean);
    const id = blocks.find((block) => block.result).id;
    for (const query of ["READ", "c:\\notes", "日本語"]) expect(await search("main", query)).toEqual([id]);
    expect(await search("main", "Done")).toEqual([]);
  });

  test("a file that has changed is not misread", async () => {
    const path = join(scratchFolder({ a: clean }), "a");
    const { payload } = await openFile(path);
    writeFileSync(path, clean.replace("Go", "No"));
    await expect(payload("main", 0)).rejects.toThrow("has changed");
  });
});
