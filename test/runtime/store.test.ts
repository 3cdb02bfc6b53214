import { readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { HEADER, idOf, LANGUAGES, nextRef, scratchFolder, start, UNKNOWN } from "./helpers";
import { textOf } from "./texts";

const TEXT = `${textOf("emoji and CRLF", 3000)}\ud83d!`;
const filesIn = (folder) => readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".json"));

describe.each(LANGUAGES)("the store in %s", (language) => {
  test.each([
    ["read_page", "", true],
    ["read_page", "off", false],
    ["read_doc", "", false],
    ["read_doc", "on", true],
  ])("a result for %s with the variable at %j survives a restart: %s", async (tool, setting, survives) => {
    const env = { HOME: scratchFolder(), CONTEXT_BUDGET_STORE: setting };
    const first = await start(language, env).paginate(TEXT, tool);
    expect(filesIn(env.HOME)).toHaveLength(survives ? 1 : 0);
    for (const restarted of LANGUAGES.map((next) => start(next, env))) {
      if (survives) expect(await restarted.whole(first)).toBe(TEXT);
      else expect(await restarted.readPage(nextRef(first))).toBe(UNKNOWN);
    }
  });

  test.skipIf(process.platform === "win32")(
    "the folder can be moved, and only its owner can read it",
    async () => {
      const folder = join(scratchFolder(), "results");
      await start(language, { CONTEXT_BUDGET_STORE: folder }).paginate(TEXT, "read_doc");
      const modes = [folder, join(folder, filesIn(folder)[0])].map((path) => statSync(path).mode & 0o777);
      expect(modes).toEqual([0o700, 0o600]);
    },
  );

  test("a file of version 1 is read, and a damaged or later one is unknown", async () => {
    const folder = scratchFolder();
    const stored = { version: 1, tool: "read_page", tokens: 2000, pages: ["one", "two"], items: [] };
    const files = { a: stored, b: { ...stored, version: 3 }, c: { ...stored, pages: "one" }, d: null };
    for (const [id, file] of Object.entries(files)) {
      writeFileSync(join(folder, `${id.repeat(32)}.page.json`), JSON.stringify(file));
    }
    writeFileSync(join(folder, `${"e".repeat(32)}.page.json`), '{"version":1,"to');
    const helper = start(language, { CONTEXT_BUDGET_STORE: folder });
    expect(await helper.readPage(`${"a".repeat(32)}:2`)).toBe("[Page 2 of 2. End]\ntwo");
    for (const id of "bcde") expect(await helper.readPage(`${id.repeat(32)}:1`)).toBe(UNKNOWN);
  });

  test("a result of version 1 can be searched, and its list's items read", async () => {
    const folder = scratchFolder();
    const common = { version: 1, tool: "read_page", tokens: 2000 };
    const files = {
      a: { ...common, pages: ["one\ntw", "o\n"], items: [] },
      b: { ...common, pages: ['{"total":2,"items":["a…"]}', "{}"], items: ["a needle", '{"n":1.50}'] },
    };
    for (const [id, file] of Object.entries(files))
      writeFileSync(join(folder, `${id.repeat(32)}.page.json`), JSON.stringify(file));
    const helper = start(language, { CONTEXT_BUDGET_STORE: folder });
    const [text, list] = ["a".repeat(32), "b".repeat(32)];
    expect(await helper.ask(text, "lines=2-2")).toBe("two\n");
    expect(await helper.ask(list, "1")).toBe('{"total":2,"items":["a…"]}{}');
    expect(await helper.ask(list, "item1")).toBe("a needle");
    expect(await helper.ask(list, "path=[1].n")).toBe("1.50");
    expect(await helper.ask(list, "find=needle")).toMatch(/^1 match\n/);
  });

  test("a file of version 2 holds the original, and its pages end at UTF-16 units", async () => {
    const folder = scratchFolder();
    const stored = { version: 2, tool: "read_page", tokens: 2000, text: "😀a😀b", ends: [3, 6] };
    writeFileSync(join(folder, `${"a".repeat(32)}.page.json`), JSON.stringify(stored));
    const helper = start(language, { CONTEXT_BUDGET_STORE: folder });
    expect(await helper.readPage(`${"a".repeat(32)}:2`)).toBe("[Page 2 of 2. End]\n😀b");
    const first = await helper.paginate(TEXT, "run");
    const written = JSON.parse(readFileSync(join(folder, `${idOf(first)}.page.json`), "utf8"));
    expect(written).toMatchObject({ version: 2, tool: "run", tokens: 2000, text: TEXT });
    expect(written.ends.at(-1)).toBe(TEXT.length);
    expect(readdirSync(folder)).toHaveLength(2);
  });

  test("a result with a scope is read in that scope alone, and so is an answer from it", async () => {
    const helper = start(language);
    await helper.usePager({});
    const id = idOf(await helper.paginate(TEXT, "read_page", { scope: "first" }));
    const answer = await helper.readPage(`${id}:lines=1-`, { scope: "first" });
    for (const ref of [`${id}:2`, `${id}:find=ok`, nextRef(answer)]) {
      expect(await helper.readPage(ref, { scope: "first" })).toMatch(HEADER);
      expect(await helper.readPage(ref, { scope: "second" })).toBe(UNKNOWN);
      expect(await helper.readPage(ref)).toBe(UNKNOWN);
    }
  });

  test("a result on disk expires when it has not been used, and its file goes", async () => {
    const folder = scratchFolder();
    const helper = start(language);
    await helper.usePager({ folder, expireAfterSeconds: 3600 });
    const store = async () => idOf(await helper.paginate(TEXT, "read_page"));
    const [read, unread, fresh] = [await store(), await store(), await store()];
    const before = Date.now() / 1000 - 3700;
    for (const id of [read, unread]) utimesSync(join(folder, `${id}.page.json`), before, before);
    expect(await helper.readPage(`${read}:2`)).toBe(UNKNOWN);
    expect(await helper.readPage(`${fresh}:2`)).toMatch(HEADER);
    const newest = await store();
    expect(filesIn(folder).sort()).toEqual([fresh, newest].sort().map((id) => `${id}.page.json`));
  });

  test("a result in memory expires", async () => {
    const helper = start(language);
    await helper.usePager({ expireAfterSeconds: 0.01 });
    const first = await helper.paginate(TEXT, "read_page");
    await new Promise((resolve) => setTimeout(resolve, 30));
    expect(await helper.readPage(nextRef(first))).toBe(UNKNOWN);
  });

  test("when a pager's own store fails, the result passes whole", async () => {
    const file = join(scratchFolder(), "a-file");
    writeFileSync(file, "");
    const helper = start(language);
    await helper.usePager({ folder: file });
    expect(await helper.paginate(TEXT, "read_page")).toBe(TEXT);
  });

  test("a disk that cannot be written does not fail the tool", async () => {
    const file = join(scratchFolder(), "a-file");
    writeFileSync(file, "");
    const helper = start(language, { CONTEXT_BUDGET_STORE: file });
    expect(await helper.whole(await helper.paginate(TEXT, "read_page"))).toBe(TEXT);
  });

  test.each(["memory", "disk"])("past 500 results in %s, the one used longest ago goes", async (place) => {
    const folder = scratchFolder();
    writeFileSync(join(folder, "mine.json"), "");
    const helper = start(language, { CONTEXT_BUDGET_STORE: place === "disk" ? folder : "off" });
    const store = async () => nextRef(await helper.paginate("a1 ".repeat(200), "run", 400));
    const refs = [await store(), await store()];
    // Files of the same millisecond have no order.
    await new Promise((resolve) => setTimeout(resolve, 5));
    while (refs.length < 500) refs.push(await store());
    await helper.readPage(refs[0]);
    refs.push(await store());
    expect(new Set(refs).size).toBe(501);
    expect(await helper.readPage(refs[1])).toBe(UNKNOWN);
    for (const ref of [refs[0], refs[2], refs[500]]) expect(await helper.readPage(ref)).toMatch(HEADER);
    if (place === "disk") expect(filesIn(folder)).toHaveLength(501);
  });

  test("past 64 MB on disk, older results go and the newest stays", async () => {
    const folder = scratchFolder();
    const old = join(folder, `${"a".repeat(32)}.page.json`);
    writeFileSync(old, Buffer.alloc(64_000_000));
    utimesSync(old, 1, 1);
    const first = await start(language, { CONTEXT_BUDGET_STORE: folder }).paginate(TEXT, "run");
    expect(filesIn(folder)).toEqual([`${nextRef(first).slice(0, 32)}.page.json`]);
  });
});
