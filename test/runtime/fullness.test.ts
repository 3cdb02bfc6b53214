// Pages are judged here by the real o200k tokenizer, on texts that the weights were not fitted on.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { bodyOf, LANGUAGES, o200kTokensOf, start } from "./helpers";
import { KINDS, textOf } from "./texts";

const ROOT = join(import.meta.dirname, "../..");
const read = (path) => readFileSync(join(ROOT, path), "utf8").slice(0, 80_000);
const filesIn = (folder, ending) =>
  readdirSync(join(ROOT, folder))
    .filter((name) => name.endsWith(ending))
    .map((name) => read(`${folder}/${name}`))
    .join("\n");
/** TypeScript's own error messages, as translated by its makers. */
const messagesIn = (locale) =>
  Array.from(
    readFileSync(
      join(ROOT, `node_modules/typescript/lib/${locale}/diagnosticMessages.generated.json`),
      "utf8",
    ).matchAll(/": "(.*)",/g),
    ([, message]) => message,
  )
    .join("\n")
    .slice(0, 60_000);

const TEXTS = {
  prose: filesIn("docs", ".md").slice(0, 80_000),
  code: filesIn("webview/chart", ".ts"),
  JSON: read("test/frameworks/package-lock.json"),
  Chinese: messagesIn("zh-cn"),
  Russian: messagesIn("ru"),
};
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

describe.each(LANGUAGES)("how full pages are in %s", (language) => {
  test.each(Object.keys(TEXTS))("%s fills three quarters of a page, and no page is over", async (kind) => {
    const helper = start(language);
    const options = { guide: true, family: "o200k" };
    const inField = (await helper.paginate({ text: TEXTS[kind] }, "read_page", options)).text;
    expect(o200kTokensOf(JSON.stringify({ text: inField }))).toBeLessThanOrEqual(2000);
    for (const first of [await helper.paginate(TEXTS[kind], "read_page", options), inField]) {
      const sizes = (await helper.pagesFrom(first)).map(o200kTokensOf);
      expect(Math.max(...sizes)).toBeLessThanOrEqual(2000);
      expect(median(sizes.slice(0, -1))).toBeGreaterThanOrEqual(1500);
    }
  });

  test.each([undefined, "o200k"])("random letters are not over, with the family %s", async (family) => {
    const helper = start(language);
    const letters = textOf("base64", 60_000).replace(/[^a-z]/g, "");
    const pages = await helper.pagesFrom(await helper.paginate(letters, "read_page", { family }));
    expect(Math.max(...pages.map(o200kTokensOf))).toBeLessThanOrEqual(2000);
  });

  test("a counter decides alone", async () => {
    const helper = start(language);
    await helper.usePager({ countsWords: true, tokens: 500 });
    const text = "a b c d e f g h i j ".repeat(500);
    const pages = await helper.pagesFrom(await helper.paginate(text, "read_page"));
    const sizes = pages.map((page) => page.split(" ").length);
    expect(pages.map(bodyOf).join("")).toBe(text);
    expect(Math.max(...sizes)).toBeLessThanOrEqual(500);
    expect(median(sizes)).toBeGreaterThanOrEqual(450);
  });
});

describe.runIf(LANGUAGES.length > 1)("the two languages", () => {
  const withoutIds = (page) => page.replace(/[0-9a-f]{32}/g, "ID");
  // JavaScript counts an emoji as two characters, so its pages may end elsewhere.
  const vectors = {
    ...TEXTS,
    ...Object.fromEntries(KINDS.map((kind) => [`synthetic ${kind}`, textOf(kind, 20_000)])),
  };

  test.each(Object.keys(vectors).filter((kind) => !kind.includes("emoji")))(
    "answer alike for %s",
    async (kind) => {
      const answers = await Promise.all(
        LANGUAGES.map(async (language) => {
          const helper = start(language);
          const given = [];
          for (const options of [{}, { guide: true, family: "o200k" }, { guide: true, family: "claude" }]) {
            const first = await helper.paginate(vectors[kind], "read_page", options);
            given.push(...(await helper.pagesFrom(first)), await helper.ask(first, "find=the"));
          }
          return given.map(withoutIds);
        }),
      );
      expect(answers[1]).toEqual(answers[0]);
    },
  );
});
