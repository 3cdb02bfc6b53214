import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { bodyOf, claudeTokensOf, HEADER, LANGUAGES, nextRef, start, tokensOf, UNKNOWN } from "./helpers";
import { anyText, KINDS, SEEDED, textOf } from "./texts";

describe.each(LANGUAGES)("paging a text in %s", (language) => {
  test("pages fit, are numbered, join to the original, and are not paged again", async () => {
    const helper = start(language);
    const property = fc.asyncProperty(anyText, fc.integer({ min: 250, max: 2500 }), async (text, tokens) => {
      const first = await helper.paginate(text, "read_doc", tokens);
      if (first === text) return void expect(claudeTokensOf(text)).toBeLessThanOrEqual(tokens - 30);
      const pages = await helper.pagesFrom(first);
      expect(pages.map(bodyOf).join("")).toBe(text);
      for (const [index, page] of pages.entries()) {
        expect(HEADER.exec(page).slice(1, 3).map(Number)).toEqual([index + 1, pages.length]);
        // Such texts are no ordinary ones, so a real tokenizer may count more.
        expect(claudeTokensOf(page)).toBeLessThanOrEqual(tokens - 30);
        if (text.isWellFormed()) expect(page.isWellFormed()).toBe(true);
      }
      expect(await helper.paginate(pages.at(-1), "other", 200)).toBe(pages.at(-1));
    });
    await fc.assert(property, SEEDED);
  });

  test.each(KINDS)("%s fits 2,000 tokens in every family, as it is or inside JSON", async (kind) => {
    const helper = start(language);
    const text = textOf(kind, 30_000);
    const pages = await helper.pagesFrom(await helper.paginate(text, "read_doc"));
    expect(pages.map(bodyOf).join("")).toBe(text);
    for (const page of pages)
      expect(Math.max(tokensOf(page), tokensOf({ content: page }))).toBeLessThanOrEqual(2000);
  });

  test.each(["prose", "code", "JSON"])(
    "%s is paged from the token at which the product marks it",
    async (kind) => {
      const helper = start(language);
      const text = textOf(kind, 3000);
      const tokens = Math.ceil(claudeTokensOf(text) + 30.5);
      expect(await helper.paginate(text, "read_doc", tokens + 1)).toBe(text);
      expect(await helper.paginate(text, "read_doc", tokens - 1)).not.toBe(text);
    },
  );

  test("the header names the same tool, or the reader", async () => {
    const helper = start(language);
    const text = textOf("prose", 20_000);
    expect(await helper.paginate(text, "read_doc")).toMatch(
      /^\[Page 1 of \d\. Next: call read_doc with the same arguments plus \{"page_ref":"[0-9a-f]{32}:2"\}\]\n/,
    );
    expect(await helper.paginate(text, "read_page")).toMatch(
      /^\[Page 1 of \d\. Next: call read_page with \{"page_ref":"[0-9a-f]{32}:2"\}\]\n/,
    );
  });

  test("a range of characters is read, and paged if it is large", async () => {
    const helper = start(language);
    const text = textOf("code", 40_000);
    const [id] = nextRef(await helper.paginate(text, "read_page")).split(":");
    expect(await helper.readPage(`${id}:100-150`)).toBe(`[Page 1 of 1. End]\n${text.slice(100, 150)}`);
    expect(await helper.whole(await helper.readPage(`${id}:5000-99999`))).toBe(text.slice(5000));
    expect(await helper.readPage(`${id}:9-3`)).toMatch(/^\[No such item or range\./);
  });

  test("a bad reference gets a message", async () => {
    const helper = start(language);
    const pages = await helper.pagesFrom(await helper.paginate(textOf("prose", 20_000), "read_page"));
    const [id] = nextRef(pages[0]).split(":");
    for (const number of [0, pages.length + 1]) {
      const message = `[No such page. This result has pages 1 to ${pages.length}.]`;
      expect(await helper.readPage(`${id}:${number}`)).toBe(message);
    }
    const paths = fc.constantFrom(`../${id}:1`, `./${id}:1`, `${id}.page.json`, `${"0".repeat(32)}:1`);
    const property = fc.asyncProperty(fc.oneof(paths, fc.jsonValue()), async (ref) => {
      expect(await helper.readPage(ref)).toBe(UNKNOWN);
    });
    await fc.assert(property, SEEDED);
  });
});
