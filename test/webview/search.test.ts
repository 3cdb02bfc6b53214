import { expect, test } from "vitest";
import { soon, useView } from "./harness";
import { pageData, ThreadSketch } from "./synthetic";

const { openPage } = useView();

function openRun() {
  const sketch = new ThreadSketch("main", 3, () => ({}));
  sketch.call(1, "exec_command", 9000, '{"cmd":"grep \\"otter\\" notes"}', { text: "None" });
  sketch.call(2, "read", 8000, "{}", { text: `${"kelp and more kelp\n".repeat(2000)}One Otter here\nkelp` });
  return openPage(pageData(sketch));
}
const marked = (view) =>
  view.page.evaluate(() =>
    [...(CSS.highlights.get("search") ?? [])].map((range) =>
      range.startContainer.data.slice(range.startOffset, range.endOffset),
    ),
  );

test("Ctrl+F goes to the search, which shows where the word is, even past the excerpt", async () => {
  const view = await openRun();
  await view.rows("results").filter({ hasText: "read" }).click();
  await view.page.keyboard.press("Control+f");
  await view.page.keyboard.type("otter");
  await soon(() => view.text("matches")).toBe("Line 2,001: One Otter here");
  await soon(() => marked(view)).toEqual(["otter", "Otter"]);
  await view.page.keyboard.press("Escape");
  await soon(() => marked(view)).toEqual([]);
  expect(await view.part("matches").count()).toBe(0);
});

test("a quotation mark is found in JSON, and the tool's name is shown whole", async () => {
  const view = await openRun();
  await view.part("search").fill('"otter"');
  await soon(() => view.column("results", 0)).toEqual(["exec_command"]);
  const cell = view.rows("results").locator("td").first();
  expect(await cell.evaluate((td) => td.scrollWidth - td.clientWidth)).toBe(0);
});
