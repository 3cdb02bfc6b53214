import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { bodyOf, claudeTokensOf, guideOf, idOf, LANGUAGES, start, tokensOf } from "./helpers";
import { anyText, SEEDED, textOf } from "./texts";

const GUIDED = { guide: true };
const repeated = (count, piece) => Array.from({ length: count }, (_, n) => piece(n)).join("");
const FILLER = repeated(98, () => "    total += price * count\n");
const LOG = `${repeated(3000, (n) => `step ${n} compiled\n`)}FAIL cart.test: expected "3"\n`;
const endingOf = (page) => JSON.parse(/It ends: (".*")$/.exec(guideOf(page))[1]);

describe.each(LANGUAGES)("the first page's guide in %s", (language) => {
  test("it keeps to one line and to the budget, and the pages still join to the original", async () => {
    const helper = start(language);
    const options = fc.record({ tokens: fc.integer({ min: 250, max: 2500 }), tail: fc.boolean() });
    const property = fc.asyncProperty(anyText, options, async (text, { tokens, tail }) => {
      const first = await helper.paginate(text, "read_doc", { guide: true, tokens, tail });
      if (first === text) return;
      expect(guideOf(first)).toContain("find=");
      expect(claudeTokensOf(first)).toBeLessThanOrEqual(tokens - 30);
      expect(await helper.whole(first)).toBe(text);
    });
    await fc.assert(property, SEEDED);
  });

  test("a log has its size, the ways to ask, and its last 600 characters", async () => {
    const first = await start(language).paginate(LOG, "read_page", GUIDED);
    expect(guideOf(first)).toContain(
      `3,001 lines. Or ask for ${idOf(first)}:find=TEXT or ${idOf(first)}:lines=A-B.`,
    );
    expect(endingOf(first)).toBe(LOG.slice(-600));
    expect(bodyOf(first)).toMatch(/^step 0 compiled\n/);
  });

  test("a test's output that quotes source keeps its verdict", async () => {
    const output = `${repeated(30, (n) => `def test_${n}():\n${FILLER}`)}== 1 failed, 29 passed ==\n`;
    expect(endingOf(await start(language).paginate(output, "run", GUIDED))).toBe(output.slice(-600));
  });

  test("a tail answers with the end", async () => {
    const first = await start(language).paginate(LOG, "run", { guide: true, tail: true });
    expect(LOG.endsWith(endingOf(first))).toBe(true);
    expect(endingOf(first).length).toBeGreaterThanOrEqual(3000);
    expect(tokensOf(first)).toBeLessThanOrEqual(2000);
  });

  test.each([
    ["headings", (n) => `## Part "${n}"\n\n`, (n) => `## Part "${n}"`],
    ["Python", (n) => `# A comment\nasync def load_${n}(path):\n`, (n) => `def load_${n}`, 1],
    ["TypeScript", (n) => `export const load${n} = async (path) => {\n\n`, (n) => `const load${n}`],
    ["Go", (n) => `func (s *Store) Load${n}(path string) {\n\n`, (n) => `func (s *Store) Load${n}`],
    ["a diff", (n) => `diff --git a/f${n}.py b/f${n}.py\n@@ -1 +1 @@\n`, (n) => `f${n}.py`],
  ])("the outline of %s gives each part's line", async (_, opening, label, offset = 0) => {
    const text = repeated(8, (n) => opening(n) + FILLER);
    const entries = Array.from(
      { length: 8 },
      (_, n) => `${100 * n + 1 + offset} ${JSON.stringify(label(n))}`,
    );
    const guide = guideOf(await start(language).paginate(text, "read_doc", GUIDED));
    expect(guide.slice(guide.indexOf("Outline"))).toBe(`Outline by line: ${entries.join(", ")}.`);
  });

  test("a long outline is spread over the whole text, and says that it is a part", async () => {
    const text = repeated(2000, (n) => `def f${n}():\n    return ${n}\n`);
    const guide = guideOf(await start(language).paginate(text, "read_doc", GUIDED));
    const entries = Array.from(guide.matchAll(/(\d+) "def f(\d+)"/g), ([, line, n]) => [
      Number(line),
      Number(n),
    ]);
    expect(guide).toContain(`${entries.length} of 2000`);
    for (const [line, n] of entries) expect(line).toBe(2 * n + 1);
    expect(entries.at(-1)[1]).toBeGreaterThan(1800);
  });

  test("JSON has its keys and the lengths of its arrays", async () => {
    const value = { note: textOf("prose", 9000), "a\nb": { orders: Array(1200).fill({ id: 1, tags: [] }) } };
    const guide = guideOf(await start(language).paginate(JSON.stringify(value), "run", GUIDED));
    expect(guide).toContain(":path=");
    expect(guide).toContain('{"note", "a\\nb": {"orders": [1200 items, first {"id", "tags": [0 items]}]}}');
  });

  test("the released form of call has none", async () => {
    expect(guideOf(await start(language).paginate(LOG, "run", 2000))).toBeUndefined();
  });
});
