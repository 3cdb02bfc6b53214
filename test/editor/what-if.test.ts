import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Editor } from "./harness/editor";
import { canRunCodeServer } from "./harness/programs";
import { EXAMPLE_TRANSCRIPT } from "./harness/vsix";

const SERVER = `// Synthetic.
import { readFile } from "node:fs/promises";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";

const server = new McpServer({ name: "library", version: "1" });

server.registerTool("read", { description: "Read a document.", inputSchema: { id: z.string() } }, async ({ id }) => {
  return { content: [{ type: "text", text: await readFile(id, "utf8") }] };
});
`;

describe.runIf(canRunCodeServer())("What if in the editor", () => {
  let editor: Editor;
  beforeAll(async () => {
    editor = await Editor.start({
      files: { "run.json": EXAMPLE_TRANSCRIPT, "agent.ts": join(EXAMPLE_TRANSCRIPT, "../agent.ts") },
      texts: { "server.ts": SERVER },
    });
  });
  afterAll(() => editor?.stop());

  test("a slider moves the second curve, and Apply to code pages the handler", async () => {
    const chart = await editor.openTranscript(editor.path("run.json"));
    await editor.view.getByTestId("all-actions").waitFor();
    const peakOf = async (end: string) =>
      Math.max(...(JSON.parse(await chart.getAttribute("data-curves"))[end] ?? []));
    const picture = () => chart.evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());

    await editor.view.getByTestId("simulate-paging").click();
    await expect.poll(async () => (await peakOf("allPages")) > (await peakOf("replay"))).toBe(true);
    const [peak, before] = [await peakOf("replay"), await picture()];
    await editor.view.getByRole("slider", { name: "Page size" }).click({ position: { x: 30, y: 9 } });
    await expect.poll(() => peakOf("replay")).toBeLessThan(peak);
    expect((await picture()) === before).toBe(false);
    expect(await editor.view.getByTestId("outcome").innerText()).toMatch(/Peak\s+\S+\s+~\S+\s+−\d+%/);

    const size = editor.view.getByRole("textbox", { name: "Page size" });
    await size.fill("750");
    await editor.view.getByTestId("apply-strategy").click();
    await editor.page.locator(".quick-input-list").getByText("Paginate with a reference").click();
    await expect
      .poll(() => editor.page.locator(".view-lines:visible").innerText())
      .toMatch(/paginate\(.*tokens:\s750\s\}\)/s);
    expect(await editor.activeTab.innerText()).toContain("server.ts");
    expect(editor.consoleErrors.filter((text) => /Content.Security.Policy/i.test(text))).toEqual([]);
  });

  test("the panel's clearing reaches an exported request and the call", async () => {
    const backToChart = () => editor.page.locator(".tab", { hasText: "run.json" }).last().click();
    await backToChart();
    await editor.view.getByText("Page large results").click();
    await editor.view.getByText("Clear old tool results").click();
    await editor.view.getByTestId("export-request").click();
    await expect.poll(async () => (await editor.notifications()).join()).toContain("Turn 20 as a request");

    await editor.runCommand("Notifications: Clear All Notifications");
    await backToChart();
    await editor.view.getByTestId("apply-strategy").click();
    await expect
      .poll(() => editor.page.locator(".view-lines:visible").innerText())
      .toMatch(/exclude_tools:\s\["write_section"\]/);
  });
});
