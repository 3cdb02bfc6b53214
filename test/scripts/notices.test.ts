import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { NOTICES_FILE, noticesFor } from "../../scripts/notices/notices";
import { scratchFolder } from "../support/transcripts";

const manifest = (name) => JSON.stringify({ name, version: "1.0.0", license: "MIT" });
const inputIn = (files, input) => `${scratchFolder(files).replaceAll("\\", "/")}/${input}`;

test("a package inside another has its own notice", () => {
  const inner = "node_modules/outer/node_modules/@scope/inner";
  const files = { [`${inner}/package.json`]: manifest("@scope/inner"), [`${inner}/license.md`]: "Its terms" };
  expect(noticesFor(["src/own.ts", inputIn(files, `${inner}/lib/index.js`)])).toContain(
    "@scope/inner 1.0.0 (MIT)\n\nIts terms",
  );
});

test("a package with no licence text fails the build", () => {
  const input = inputIn({ "node_modules/bare/package.json": manifest("bare") }, "node_modules/bare/index.js");
  expect(() => noticesFor([input])).toThrow("No licence was found for bare");
});

test("every package in the source maps, and what is copied, has a notice with its terms", () => {
  const sources = readdirSync("dist", { recursive: true })
    .filter((file) => file.endsWith(".map"))
    .flatMap((file) => JSON.parse(readFileSync(join("dist", file), "utf8")).sources);
  const bundled = sources.flatMap((path) => /.*node_modules\/((@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? []);
  expect(bundled).toContain("chart.js");

  const notices = readFileSync(NOTICES_FILE, "utf8").split(/^={80}\n\n/m);
  // A package's own source map names what it has compiled into itself, and its makers' private packages.
  const isFor = (notice, name) => notice.startsWith(`${name} `) || notice.includes(`It includes ${name} (`);
  const noticeOf = (name) => notices.find((notice) => isFor(notice, name.replace(/-internal$/, ""))) ?? "";
  for (const name of new Set(bundled)) expect(noticeOf(name), name).toMatch(/warrant/i);
  expect(noticeOf("@vscode/codicons")).toContain("Attribution 4.0");
  expect(noticeOf("@vscode/tree-sitter-wasm")).toContain("tree-sitter-python");
  expect(noticeOf("unpdf")).toContain("Apache License");
});
