import { readFile, stat } from "node:fs/promises";
import JSZip from "jszip";
import { expect, test } from "vitest";
import manifest from "../../package.json";
import { packageExtension } from "./harness/vsix";

async function packedFiles() {
  const { files } = await JSZip.loadAsync(await readFile(await packageExtension()));
  return Object.keys(files).flatMap((name) => /^extension\/(.+)/.exec(name)?.[1] ?? []);
}

test("the VSIX holds the bundles and the example, and no sources or other transcripts", async () => {
  const files = await packedFiles();
  expect(files).toContain("dist/node/worker.mjs");
  expect(
    files.filter((file) => !/^(media\/[\w-]+\.png|readme\.md|dist\/node\/[\w-]+\.mjs)$/.test(file)).sort(),
  ).toEqual([
    "LICENSE.txt",
    "dist/THIRD-PARTY-NOTICES.txt",
    "dist/budget.schema.json",
    "dist/cli.js",
    "dist/compare.css",
    "dist/compare.js",
    "dist/extension.js",
    "dist/live.css",
    "dist/live.js",
    "dist/playground.json",
    "dist/record.js",
    "dist/runtime/paging.cjs",
    "dist/runtime/paging.mjs",
    "dist/runtime/paging.py",
    "dist/runtime/paging.ts",
    "dist/wasm/tree-sitter-python.wasm",
    "dist/wasm/tree-sitter-tsx.wasm",
    "dist/wasm/tree-sitter-typescript.wasm",
    "dist/wasm/tree-sitter.wasm",
    "dist/webview.css",
    "dist/webview.js",
    "examples/research-agent/transcript.json",
    "media/activity-bar.svg",
    "package.json",
  ]);
});

test("the VSIX holds the walkthrough's pictures, and is under 5 MB", async () => {
  const files = await packedFiles();
  const pictures = manifest.contributes.walkthroughs[0].steps.flatMap(({ media }) =>
    Object.values(media.image),
  );
  expect(files).toEqual(expect.arrayContaining([manifest.icon, ...pictures]));

  expect((await stat(await packageExtension())).size).toBeLessThan(5_000_000);
});
