import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { bodyOf, claudeTokensOf, LANGUAGES, start, tokensOf } from "./helpers";
import { anyText, SEEDED, textOf } from "./texts";

const BODY = textOf("prose", 9000);
const HITS = Array.from({ length: 12 }, (_, n) => ({
  id: `${n}`.padEnd(220, "x"),
  link: `https://example.com/${"a".repeat(210)}`,
  body: BODY,
}));
const listsFrom = async (helper, first) => (await helper.pagesFrom(first)).map((p) => JSON.parse(bodyOf(p)));

describe.each(LANGUAGES)("paging a list in %s", (language) => {
  test("a page has five items, snippets, whole ids and URLs, and the total", async () => {
    const helper = start(language);
    const [{ page }] = await helper.paginateList(HITS, "search");
    const lists = await listsFrom(helper, page);
    expect(lists.map(({ total, items }) => `${items.length} of ${total}`)).toEqual([
      "5 of 12",
      "5 of 12",
      "2 of 12",
    ]);
    const sixth = lists[1].items[0];
    expect(sixth).toEqual({ ...HITS[5], body: `${BODY.slice(0, 199)}…`, page_ref: expect.any(String) });
    expect(JSON.parse(await helper.whole(await helper.readPage(sixth.page_ref)))).toEqual(HITS[5]);
  });

  test("every page fits, and every item can be had in full", async () => {
    const helper = start(language);
    const item = fc.oneof(anyText, fc.record({ id: fc.uuid(), parts: fc.array(anyText, { maxLength: 6 }) }));
    const property = fc.asyncProperty(fc.array(item, { maxLength: 7 }), async (others) => {
      const items = [HITS[0], ...others];
      const first = await helper.paginateList(JSON.stringify(items), "search", 1000);
      for (const page of await helper.pagesFrom(first))
        expect(claudeTokensOf(page)).toBeLessThanOrEqual(1000);
      const shown = (await listsFrom(helper, first)).flatMap((list) => list.items);
      expect(shown).toHaveLength(items.length);
      for (const [index, short] of shown.entries()) {
        const full = short.page_ref && (await helper.whole(await helper.readPage(short.page_ref)));
        const restored = !full ? short : typeof items[index] === "string" ? full : JSON.parse(full);
        expect(restored).toEqual(items[index]);
      }
    });
    await fc.assert(property, { ...SEEDED, numRuns: 12 });
  });

  test("the fields around a list stay", async () => {
    const helper = start(language);
    const value = { query: "q", total: 999, hits: HITS };
    const [list] = await listsFrom(helper, await helper.paginateList(JSON.stringify(value), "search"));
    expect(list).toMatchObject({ total: 12, besides: { query: "q", total: 999 } });
    const paged = await helper.paginateList(value, "search");
    expect(paged).toEqual({ ...value, hits: [{ page: expect.stringMatching(/"total": ?12/) }] });
  });

  test("no number is rounded, on a page or in an item", async () => {
    const helper = start(language);
    const numbers = '"id":1234567890123456789,"sum":1234567.123456789012345678,"rate":1.50,"far":1e400';
    const item = `{${numbers},"body":${JSON.stringify(BODY)}}`;
    const first = await helper.paginateList(`[${item},${item}]`, "search");
    expect(first).toContain(numbers);
    expect(await helper.ask(first, "item2")).toBe(item);
    expect(await helper.ask(first, "path=[1].sum")).toBe("1234567.123456789012345678");
  });

  test("with a guide, short items fill their pages", async () => {
    const helper = start(language);
    const ids = Array.from({ length: 1000 }, (_, n) => `user:${n}`);
    const first = await helper.paginateList(JSON.stringify(ids), "search", { guide: true });
    const pages = await helper.pagesFrom(first);
    expect(pages.length).toBeLessThanOrEqual(5);
    expect(Math.max(...pages.map(tokensOf))).toBeLessThanOrEqual(2000);
    expect(pages.flatMap((page) => JSON.parse(bodyOf(page)).items)).toEqual(ids);
  });

  test("with a guide, five large items are in sight, and a search reads them in full", async () => {
    const helper = start(language);
    const hits = Array.from({ length: 30 }, (_, id) => ({
      id,
      lines: BODY.split("\n\n").slice(0, 40),
      body: `${BODY} needle-${id}.`,
    }));
    const first = await helper.paginateList(JSON.stringify(hits, null, 2), "search", { guide: true });
    const shown = JSON.parse(bodyOf(first)).items.map(({ id }) => id);
    expect(shown.slice(0, 5)).toEqual([0, 1, 2, 3, 4]);
    expect(tokensOf(first)).toBeLessThanOrEqual(2000);
    expect(await helper.ask(first, "find=needle-27.")).toMatch(/^1 match\n[^]*needle-27/);
  });

  test("anything else is paged plainly", async () => {
    const helper = start(language);
    for (const text of [
      BODY,
      JSON.stringify({ a: HITS, b: HITS }),
      JSON.stringify(BODY),
      `[${" ".repeat(30_000)}]`,
    ]) {
      expect(await helper.whole(await helper.paginateList(text, "search"))).toBe(text);
    }
  });
});
