import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { changesBetween } from "../../src/view/transcript-changes";
import { soon, useView } from "./harness";
import { fiveTurns, pageData } from "./synthetic";

const { openInEditor, openPage } = useView();
const { document, budgets } = pageData(fiveTurns());
const DOCUMENT = { type: "document", document, budgets };
const [FIRST_READ, SEARCH] = [2, 4];

async function openLoaded() {
  const view = await openInEditor();
  await view.tell(DOCUMENT);
  await view.page.locator("[data-drawn]").waitFor();
  return view;
}

test("shows progress, can be cancelled, and offers a way on", async () => {
  const view = await openInEditor();
  const click = (name: string) => view.page.getByRole("button", { name }).click();
  expect(await view.sent("ready")).toHaveLength(1);
  await view.tell({ type: "progress", fraction: 0.426 });
  await soon(() => view.text("loading")).toContain("42%");
  await click("Cancel");
  await view.tell({ type: "cancelled" });
  await click("Reload");
  await view.tell({ type: "failed", message: "This is not a transcript." });
  await soon(() => view.text("failed")).toContain("This is not a transcript.");
  await click("Open as text");
  for (const type of ["cancel", "reload", "openAsText"]) expect(await view.sent(type)).toHaveLength(1);
});

test("unpacks a document before the messages that follow it, and says when it cannot", async () => {
  const view = await openInEditor();
  const packed = new Uint8Array(gzipSync(JSON.stringify(changesBetween(undefined, document.transcript))));
  const message = { type: "changes", name: "packed.jsonl", packed, budgets };
  const later = { type: "budgets", budgets: { ...budgets, toolResult: 777 } };
  await view.page.evaluate((all) => all.forEach((data) => window.postMessage(data, "*")), [message, later]);
  await view.page.locator('[data-drawn][data-turns="5"]').waitFor();
  await soon(() => view.part("budget").inputValue()).toBe("777");

  await view.tell({ ...message, packed: packed.slice(0, 50) });
  await soon(() => view.text("failed")).toContain("could not take in this transcript");
});

test("a thread that grows fast is searched again only once the last search is answered", async () => {
  const view = await openLoaded();
  await view.part("search").fill("tide");
  await soon(() => view.sent("search")).toHaveLength(1);
  for (let update = 0; update < 3; update++) {
    await view.tell(DOCUMENT);
    await view.page.waitForTimeout(200);
  }
  const [{ requestId }, ...later] = await view.sent("search");
  expect(later).toEqual([]);
  await view.tell({ type: "matches", requestId, blockIds: [SEARCH] });
  await soon(() => view.rows("results").count()).toBe(1);
  await soon(() => view.sent("search")).toHaveLength(2);
});

test("reveals a result, and asks for its text only then", async () => {
  const view = await openLoaded();
  expect(await view.sent("getPayload")).toEqual([]);
  await view.tell({ type: "reveal", threadId: "main", blockId: SEARCH });
  await soon(() => view.sent("getPayload")).toHaveLength(2);
  const [call, result] = (await view.sent("getPayload")).sort((a, b) => a.blockId - b.blockId);
  await view.tell({ type: "requestFailed", requestId: call.requestId, message: "The file has changed." });
  await view.tell({
    type: "payload",
    requestId: result.requestId,
    payload: { text: "Three", length: 30_000 },
  });
  await soon(() => view.text("detail")).toMatch(
    /^search .*The file has changed.*The first 5 of 30,000 characters/,
  );
  await view.part("open-payload").click();
  expect(await view.sent("openPayload")).toEqual([
    { type: "openPayload", threadId: "main", blockId: SEARCH },
  ]);
});

test("ignores a late answer to an earlier search", async () => {
  const view = await openLoaded();
  for (const [position, query] of ["otters", "kelp"].entries()) {
    await view.part("search").fill(query);
    await soon(() => view.sent("search")).toHaveLength(position + 1);
  }
  const [earlier, later] = await view.sent("search");
  await view.tell({ type: "matches", requestId: later.requestId, blockIds: [SEARCH] });
  await view.tell({ type: "matches", requestId: earlier.requestId, blockIds: [FIRST_READ] });
  await view.tell({ type: "budgets", budgets: { ...budgets, toolResult: 100 } });
  await soon(view.markedTurns).toEqual([2, 3, 4]);
  expect(await view.column("results", 0)).toEqual(["search"]);
});

test("re-marks before the editor has answered a new budget", async () => {
  const view = await openLoaded();
  await view.part("budget").fill("4,000");
  expect(await view.markedTurns()).toEqual([2]);
  expect(await view.sent("setBudget")).toEqual([{ type: "setBudget", tokens: 4000 }]);
});

test("keeps the selection and the zoom when it is torn down", async () => {
  const view = await openLoaded();
  await view.part("chart").press("Home");
  await view.part("chart").press("+");
  await view.page.waitForFunction(() => sessionStorage.state?.includes('"last":4'));
  await view.page.reload();
  await view.tell(DOCUMENT);
  expect(await view.title()).toBe("Turn 1");
  expect(await view.text("reset-zoom")).toBe("turns 1–4 of 5");
});

test("after a theme switch the chart looks as it does when opened in that theme", async () => {
  const picture = (view) => view.part("chart").evaluate((canvas) => canvas.toDataURL());
  const applyTheme = (view, className, paper, ink) =>
    view.page.evaluate(
      (theme) => {
        const { body, documentElement } = window.document;
        documentElement.style.setProperty("--vscode-editor-background", theme.paper);
        documentElement.style.setProperty("--vscode-foreground", theme.ink);
        body.className = theme.className;
      },
      { className, paper, ink },
    );
  const openIn = async (...theme) => {
    const view = await openInEditor();
    await applyTheme(view, ...theme);
    await view.tell(DOCUMENT);
    await view.page.locator("[data-drawn]").waitFor();
    return view;
  };
  const light = await picture(await openIn("vscode-light", "white", "black"));
  const view = await openIn("vscode-dark", "black", "white");
  expect((await picture(view)) === light).toBe(false);
  await applyTheme(view, "vscode-light", "white", "black");
  await soon(async () => (await picture(view)) === light).toBe(true);
});

test("reveals a tool, and opens its handler from the detail pane", async () => {
  const view = await openLoaded();
  await view.tell({ type: "revealTool", threadId: "main", tool: "search" });
  await soon(() => view.text("detail")).toMatch(/^search tool .*tokens carried/i);
  const asked = async () => (await view.sent("findHandler")).find(({ tool }) => tool === "search");
  await soon(asked).toBeDefined();
  const button = view.part("detail").getByTestId("open-handler");
  expect(await button.count()).toBe(0);
  await view.tell({ type: "handlerFound", requestId: (await asked()).requestId, home: "handler" });
  await button.click();
  expect(await view.sent("openHandler")).toEqual([{ type: "openHandler", tool: "search" }]);
});

test("the self-contained page has no handler to open", async () => {
  const view = await openPage(pageData(fiveTurns()));
  await view.part("headline").locator("button").click();
  await soon(() => view.text("detail")).toContain("tokens carried");
  expect(await view.part("open-handler").count()).toBe(0);
});
