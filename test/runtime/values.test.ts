import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { claudeTokensOf, HEADER, LANGUAGES, start, tokensOf } from "./helpers";
import { anyText, SEEDED, textOf } from "./texts";

const LOG = textOf("code", 30_000);
const PROSE = textOf("prose", 30_000);
const IMAGE = { type: "image", data: textOf("base64", 50_000), mimeType: "image/png" };
const ROWS = Array.from({ length: 400 }, (_, id) => ({ id, title: `Row ${id}`, tags: ["a", "b"] }));
const text = (text) => ({ type: "text", text });

const key = fc.constantFrom("out", "err", "rows", "meta", "body", "title");
const { record: anyRecord } = fc.letrec((tie) => ({
  record: fc.dictionary(key, tie("value"), { maxKeys: 4, noNullPrototype: true }),
  value: fc.oneof(
    { maxDepth: 2 },
    anyText,
    fc.integer(),
    tie("record"),
    fc.array(tie("value"), { maxLength: 3 }),
  ),
}));

/** Puts a value together again, by the hints alone. */
async function restore(helper, paged, original) {
  if (JSON.stringify(paged) === JSON.stringify(original)) return paged;
  if (typeof original === "string") return helper.whole(paged);
  if (Array.isArray(original) || "page" in paged) {
    const first = [paged].flat(Infinity)[0];
    return JSON.parse(await helper.whole(first.page ?? first));
  }
  const restored = {};
  for (const name in paged) restored[name] = await restore(helper, paged[name], original[name]);
  return restored;
}

describe.each(LANGUAGES)("paging a value in %s", (language) => {
  test("any object fits, and can be put together again", async () => {
    const helper = start(language);
    const property = fc.asyncProperty(anyRecord, async (value) => {
      const paged = await helper.paginate(value, "run");
      expect(claudeTokensOf(JSON.stringify(paged))).toBeLessThanOrEqual(2000);
      expect(await restore(helper, paged, value)).toEqual(value);
      expect(await helper.paginate(paged, "run")).toBe(paged);
    });
    await fc.assert(property, SEEDED);
  });

  test.each([
    ["a small object", { ok: true, rows: ROWS.slice(0, 3) }],
    ["null", null],
    ["an MCP error", { content: [text(LOG)], isError: true }],
    ["an SDK error", { content: [text(LOG)], is_error: true }],
    ["an error field", { error: LOG }],
    ["an error inside a field", { ok: false, result: { error: LOG } }],
    ["a huge id", { ok: true, upload_id: LOG }],
    ["an image", { content: [text("A chart"), IMAGE] }],
    ["a document", [{ type: "document", source: { type: "base64", data: IMAGE.data } }]],
    ["a data URL", `data:image/png;base64,${IMAGE.data}`],
  ])("%s is returned as it is", async (_, value) => {
    expect(await start(language).paginate(value, "run")).toBe(value);
  });

  test("a page inside a value is not paged again under a smaller budget", async () => {
    const helper = start(language);
    for (const value of [{ ok: true, log: LOG }, ROWS, { content: [text(LOG)] }]) {
      const paged = await helper.paginate(value, "run");
      expect(await helper.paginate(paged, "other", 500)).toEqual(paged);
    }
  });

  test("large fields share the budget, and the others stay", async () => {
    const helper = start(language);
    const value = { job_id: "j".repeat(900), stdout: LOG, stderr: PROSE, code: 1, error: null };
    const paged = await helper.paginate(value, "run");
    expect(paged).toEqual({
      ...value,
      stdout: expect.stringMatching(HEADER),
      stderr: expect.stringMatching(HEADER),
    });
    expect(tokensOf(paged)).toBeLessThanOrEqual(2000);
    expect(Math.min(tokensOf(paged.stdout), tokensOf(paged.stderr))).toBeGreaterThan(500);
    expect(await restore(helper, paged, value)).toEqual(value);
  });

  test.each([30, 3000])("an object with %i large fields fits, and loses none", async (count) => {
    const helper = start(language);
    const value = Object.fromEntries(
      Array.from({ length: count }, (_, n) => [`f${n}`, PROSE.slice(0, 60_000 / count)]),
    );
    const paged = await helper.paginate(value, "run");
    expect(tokensOf(paged)).toBeLessThanOrEqual(2000);
    if (count === 30) expect(Object.keys(paged)).toEqual([...Object.keys(value), "page"]);
    expect(JSON.parse(await helper.whole(paged.page))).toEqual(value);
  });

  test("an array stays an array of its kind of item", async () => {
    const helper = start(language);
    const page = expect.stringMatching(HEADER);
    expect(await helper.paginate(PROSE.split("\n"), "run")).toEqual([page]);
    expect(await helper.paginate(ROWS, "run")).toEqual([{ page }]);
    expect(await helper.paginate([ROWS, ROWS], "run")).toEqual([[{ page }]]);
    const files = ROWS.map((row) => ({ ...row, type: "file", source: "disk" }));
    expect(await helper.paginate({ files }, "run")).toEqual({ files: [{ page }] });
  });

  test("text blocks are paged, and an image passes", async () => {
    const helper = start(language);
    const { content } = await helper.paginate({ content: [text("Found"), IMAGE, text(LOG)] }, "run");
    expect(content).toEqual([text("Found"), IMAGE, text(expect.stringMatching(HEADER))]);
    expect(await helper.whole(content[2].text)).toBe(LOG);

    const lines = LOG.split("\n");
    const [first, ...rest] = await helper.paginate([...lines.map(text), IMAGE], "run");
    expect(rest).toEqual([IMAGE]);
    expect(await helper.whole(first.text)).toBe(LOG);
  });

  test.each([
    ["a summary", "400 rows", 2],
    ["the same JSON", JSON.stringify({ log: LOG, rows: ROWS, state: "done" }, null, 2), 1],
  ])(
    "structuredContent keeps its schema beside %s, and the text leads to all of it",
    async (_, shown, blocks) => {
      const helper = start(language);
      const structuredContent = { log: LOG, rows: ROWS, state: "done" };
      const paged = await helper.paginate({ content: [text(shown)], structuredContent }, "read_page");
      const { rows } = paged.structuredContent;
      expect(tokensOf(paged)).toBeLessThanOrEqual(2000);
      expect(paged.structuredContent).toEqual({ log: expect.stringMatching(HEADER), rows, state: "done" });
      expect(rows).toEqual(ROWS.slice(0, Math.max(rows.length, 1)));
      expect(paged.content).toHaveLength(blocks);
      expect(JSON.parse(await helper.whole(paged.content.at(-1).text))).toEqual(structuredContent);
    },
  );

  test("any structuredContent is whole or holds a header, with no new key or type", async () => {
    const helper = start(language);
    function expectSameSchema(trimmed, original) {
      expect([typeof trimmed, Array.isArray(trimmed)]).toEqual([typeof original, Array.isArray(original)]);
      if (typeof trimmed !== "object") return;
      if (!Array.isArray(trimmed)) expect(Object.keys(trimmed)).toEqual(Object.keys(original));
      for (const name in trimmed) expectSameSchema(trimmed[name], original[name]);
    }
    const property = fc.asyncProperty(anyRecord, async (structuredContent) => {
      const paged = await helper.paginate({ content: [text(LOG)], structuredContent }, "run");
      expectSameSchema(paged.structuredContent, structuredContent);
      const json = JSON.stringify(paged.structuredContent);
      if (json === JSON.stringify(structuredContent)) return;
      expect(json).toMatch(/"\[Page 1 of \d+\. /);
      expect(claudeTokensOf(JSON.stringify(paged))).toBeLessThanOrEqual(2000);
    });
    await fc.assert(property, SEEDED);
  });

  test("structured rows with no place for a header stay whole, and with one lead to the rest", async () => {
    const helper = start(language);
    const structuredContent = { rows: ROWS };
    const result = { content: [text(JSON.stringify(structuredContent))], structuredContent };
    expect(await helper.paginate(result, "read_page")).toEqual({
      content: [text(expect.stringMatching(HEADER))],
      structuredContent,
    });

    const paged = await helper.paginate(result, "read_page", { guide: true, pageField: "page" });
    const { rows, page } = paged.structuredContent;
    expect(tokensOf(paged)).toBeLessThanOrEqual(2000);
    expect(rows).toEqual(ROWS.slice(0, rows.length));
    for (const first of [page, paged.content[0].text]) {
      expect(JSON.parse(await helper.whole(first))).toEqual(structuredContent);
      expect(await helper.ask(first, "path=rows[320].title")).toBe('"Row 320"');
    }
  });

  test("what the model never sees is left alone", async () => {
    const helper = start(language);
    const page = expect.stringMatching(HEADER);
    const message = { type: "tool", tool_call_id: "call_1", content: LOG, artifact: { raw: PROSE } };
    expect(await helper.paginate(message, "run")).toEqual({ ...message, content: page });
    const brief = { ...message, content: "Done" };
    expect(await helper.paginate(brief, "run")).toBe(brief);
    const result = { content: [text(LOG)], _meta: { widget: PROSE } };
    expect(await helper.paginate(result, "run")).toEqual({ ...result, content: [text(page)] });
    const beside = await helper.paginate({ ...result, log: LOG }, "run");
    expect(beside).toEqual({ ...result, content: [text(page)], log: page });
  });

  test("a field beside an error is paged, and the error's own message is not", async () => {
    const helper = start(language);
    const value = { error: "exit 1", message: PROSE.slice(0, 900), run_id: "r".repeat(300), log: LOG };
    const paged = await helper.paginate(value, "run");
    expect(paged).toEqual({ ...value, log: expect.stringMatching(HEADER) });
    expect(tokensOf(paged)).toBeLessThanOrEqual(2000);
    expect(await helper.whole(paged.log)).toBe(LOG);
  });

  test("the text of an embedded resource or a plain document is paged, and a blob passes", async () => {
    const helper = start(language);
    const page = expect.stringMatching(HEADER);
    const resource = (fields) => ({ type: "resource", resource: { uri: "file:///a.log", ...fields } });
    const blob = resource({ blob: IMAGE.data });
    const tiny = [resource({ blob: "QQ==" }), { ...IMAGE, data: "" }];
    const { content } = await helper.paginate({ content: [resource({ text: LOG }), blob, ...tiny] }, "run");
    expect(content).toEqual([resource({ text: page }), blob, ...tiny]);
    expect(await helper.whole(content[0].resource.text)).toBe(LOG);
    const document = (data) => ({
      type: "document",
      source: { type: "text", media_type: "text/plain", data },
    });
    expect(await helper.paginate([document(LOG)], "run")).toEqual([document(page)]);
  });

  test.each([
    ["hits of type file", (row) => ({ ...row, type: "file", file: `src/${row.id}.ts`, data: "let a = 1;" })],
    ["hits of type document", (row) => ({ ...row, type: "document", source: { name: "wiki" } })],
    [
      "rows of which one has a data URL",
      (row) => ({ ...row, icon: row.id === 7 ? "data:image/png;base64,AAAA" : "" }),
    ],
    ["rows of which one has an error", (row) => ({ ...row, error: row.id === 7 ? "gone" : null })],
  ])("%s are paged, and none is lost", async (_, change) => {
    const helper = start(language);
    const rows = ROWS.map(change);
    const paged = await helper.paginate(rows, "run");
    expect(tokensOf(paged)).toBeLessThanOrEqual(2000);
    expect(await restore(helper, paged, rows)).toEqual(rows);
  });
});
