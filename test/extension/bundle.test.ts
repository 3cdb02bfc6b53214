import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";

const read = (name: string) => readFileSync(join(import.meta.dirname, "../../dist", name), "utf8");

test("activation loads no importer, source parser, tokenizer, price table or SDK", () => {
  const sources: string[] = JSON.parse(read("extension.js.map")).sources;
  const packages = sources.flatMap((path) => /.*node_modules\/((@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? []);
  // These call workers, check messages, read the budget file and lock and write files.
  expect([...new Set(packages)].sort()).toEqual([
    "@exodus/bytes",
    "birpc",
    "graceful-fs",
    "jsonc-parser",
    "picomatch",
    "proper-lockfile",
    "retry",
    "signal-exit",
    "write-file-atomic",
    "zod",
  ]);
  const workersOwn = /^\.\.\/src\/(importers\/(?!json\.ts)|tokens\/|handlers\/|requests\/|analysis\/rules\/)/;
  // These two only speak of what the worker sends back.
  expect(sources.filter((path) => workersOwn.test(path)).sort()).toEqual([
    "../src/handlers/server-fix/coverage.ts",
    "../src/handlers/types.ts",
  ]);
});
