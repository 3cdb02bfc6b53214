import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { describe, expect, test } from "vitest";
import { bodyOf, nextRef } from "../runtime/helpers";
import { driveAgent, driveMcp } from "./drivers";
import {
  casesOf,
  createProject,
  expectToPageThrough,
  expectToPass,
  NODE_MODULES,
  rewrite,
  SECTIONS,
} from "./project";
import { Reader } from "./reader";

describe("TypeScript", () => {
  const folder = createProject("typescript");
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  const all = ["page", "artifact", "server"];
  const cases = casesOf([
    ["anthropic-runner.ts", driveAgent],
    ["dispatch.ts", driveAgent],
    ["openai-chat.ts", driveAgent],
    ["openai-responses.ts", driveAgent],
    ["gemini.ts", driveAgent],
    ["ai-sdk.ts", driveAgent, all],
    ["langchain.ts", driveAgent, all],
    ["langchain-class.ts", driveAgent],
    ["openai-agents.ts", driveAgent, all],
    ["claude-agent-sdk.ts", driveMcp],
    ["mcp-v1.ts", driveMcp, all],
    ["mcp-v2.ts", driveMcp, all],
    ["mcp-low-level.ts", driveMcp, all],
    ["mcp-v2-low-level.ts", driveMcp, all],
    ["fastmcp.ts", driveMcp, all],
    ["own-wrapper.ts", driveMcp, ["page"]],
    ["own-class.ts", driveMcp, ["page"]],
    ["mcp-output-schema.ts", driveMcp, ["artifact", "server"]],
  ]);
  const [search] = casesOf([["mcp-search.ts", driveMcp, ["list"]]]);

  function rewritten(one) {
    if (!existsSync(join(folder, one.file))) rewrite(folder, one);
    return one.file;
  }
  function commandFor(one) {
    const entryPoints = [rewritten(one), "paging.ts"];
    buildSync({ absWorkingDir: folder, entryPoints, outdir: ".", target: "node20" });
    return [process.execPath, one.file.replace(/ts$/, "js")];
  }

  test.each(cases)("$file pages through 200 KB", (one) => expectToPageThrough(folder, one, commandFor(one)));

  test("the rewritten files compile with tsc --strict", () => {
    const options = "--noEmit --strict --skipLibCheck --module nodenext --target es2022 --types node".split(
      " ",
    );
    const files = [...[...cases, search].map(rewritten), "bound-options.ts"];
    expectToPass(folder, process.execPath, join(NODE_MODULES, "typescript/bin/tsc"), ...options, ...files);
  });

  test("a list starts with at least five items, and gives an item in full", async () => {
    const reader = new Reader();
    let item = "";
    const stderr = await driveMcp(commandFor(search), folder, reader, async (client) => {
      for (let ref = reader.bodies.flatMap((body) => JSON.parse(body).items)[5].page_ref; ref;) {
        const { content } = await client.callTool({
          name: "read_doc",
          arguments: { path: "doc.txt", page_ref: ref },
        });
        item += bodyOf(content[0].text);
        ref = nextRef(content[0].text);
      }
    });
    const lists = reader.bodies.map((body) => JSON.parse(body));
    expect(lists[0].total).toBe(SECTIONS.length);
    expect(lists[0].items.length).toBeGreaterThanOrEqual(5);
    expect(lists.flatMap(({ items }) => items.map(({ id }) => id))).toEqual([...SECTIONS.keys()]);
    expect(JSON.parse(item)).toEqual({ id: 5, body: SECTIONS[5] });
    expect(stderr.match(/handler ran/g)).toHaveLength(1);
  });
});

describe("CommonJS", () => {
  const folder = createProject("commonjs");

  test.each(casesOf([["dispatch.cjs", driveAgent]]))("$file pages through 200 KB", async (one) => {
    rewrite(folder, one);
    await expectToPageThrough(folder, one, [process.execPath, one.file]);
  });
});
