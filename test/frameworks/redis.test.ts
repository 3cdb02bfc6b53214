// Runs the two stores of docs/paging.md, as they are printed, against a real Redis.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { canRun } from "../editor/harness/programs";
import { scratchFolder } from "../runtime/helpers";
import { expectToPass, NODE_MODULES } from "./project";
import { pythonIn, requireEnvironments } from "./python-environments";

const ROOT = dirname(NODE_MODULES);
const printed = (language) =>
  Array.from(readFileSync(join(ROOT, "docs/paging.md"), "utf8").matchAll(/```(\w+)\n([^`]*(?:`[^`]+)*?)```/g))
    .filter(([, name, code]) => name === language && code.includes("REDIS_URL"))
    .map(([, , code]) => code)
    .join("");

const WRITER = `
const log = Array.from({ length: 9000 }, (_, n) => \`job \${n + 1} 😀\\n\`).join("");
const first = await pager.paginate(log, "read_page", { scope: "first" });
(await import("node:fs")).writeFileSync("id.txt", first.match(/[0-9a-f]{32}/)![0]);
await redis.close();
`;
const READER = `
import asyncio

async def main():
    key = open("id.txt").read()
    refs = [(f"{key}:lines=7200-7200", "first"), (f"{key}:2", "second"), ("0" * 32 + ":2", "first")]
    answers = [await pager.aread_page(ref, scope=scope) for ref, scope in refs]
    first = await pager.apaginate("word " * 9000, "read_page")
    answers.append(await pager.aread_page(first.split('"')[3]))
    json.dump([*answers, await redis.ttl(f"page:{key}")], open("answers.json", "w"))

asyncio.run(main())
`;

test.runIf(canRun("Redis", requireEnvironments))("a replica reads what another has stored", async () => {
  const folder = scratchFolder();
  const python = pythonIn("python-redis");
  const options = ["--bind", "127.0.0.1", "--port", String(await freePort()), "--save", ""];
  const server = spawn(join(dirname(python), "redis-server"), options, { cwd: folder });
  onTestFinished(async () => void (server.kill() && (await once(server, "close"))));
  let log = "";
  server.stdout.on("data", (chunk) => (log += chunk));
  await expect.poll(() => log).toContain("Ready to accept connections");

  mkdirSync(join(folder, "node_modules"));
  symlinkSync(ROOT, join(folder, "node_modules/context-budget"));
  symlinkSync(join(NODE_MODULES, "redis"), join(folder, "node_modules/redis"));
  writeFileSync(join(folder, "writer.mts"), printed("ts") + WRITER);
  writeFileSync(join(folder, "reader.py"), printed("python") + READER);
  const url = `REDIS_URL=redis://127.0.0.1:${options[3]}`;
  const strict = ["--strict", "--skipLibCheck", "--module", "nodenext", "--target", "es2022"];
  const types = ["--types", "node", "--typeRoots", join(NODE_MODULES, "@types")];
  expectToPass(
    folder,
    process.execPath,
    join(NODE_MODULES, "typescript/bin/tsc"),
    ...strict,
    ...types,
    "writer.mts",
  );
  expectToPass(folder, "env", url, process.execPath, "writer.mjs");
  expectToPass(folder, "env", url, `PYTHONPATH=${join(ROOT, "python")}`, python, "-B", "reader.py");

  const [line, otherScope, unknown, own, seconds] = JSON.parse(
    readFileSync(join(folder, "answers.json"), "utf8"),
  );
  expect(line).toBe("[Page 1 of 1. End]\njob 7200 😀\n");
  for (const refusal of [otherScope, unknown]) expect(refusal).toMatch(/^\[Unknown or expired/);
  expect(own).toMatch(/^\[Page 2 of/);
  expect(seconds).toBeGreaterThan(3000);
});

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}
