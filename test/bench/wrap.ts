// npm run bench: what `mcp wrap` adds to a small call, the memory that it holds, and a result of 50 MB. Linux only.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

import { median, report } from "./figures";

const [CLI, SERVER] = ["dist/cli.js", "test/mcp/fixtures/server.mjs"].map((path) => resolve(path));
const home = mkdtempSync(join(tmpdir(), "context-budget-bench-"));
writeFileSync(join(home, ".context-budget.json"), "{}");

function start(...args: string[]) {
  const child = spawn(process.execPath, args, {
    cwd: home,
    env: { HOME: home },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const lines = createInterface({ input: child.stdout });
  async function time(name: string, input: object) {
    const begin = performance.now();
    child.stdin.write(
      `${JSON.stringify({ id: 1, method: "tools/call", params: { name, arguments: input } })}\n`,
    );
    await once(lines, "line");
    return performance.now() - begin;
  }
  const peak = () =>
    Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))?.[1]) / 1024;
  return { time, peak, end: () => once(child.stdin.end() && child, "close") };
}

async function main() {
  const [direct, wrapped] = [start(SERVER), start(CLI, "mcp", "wrap", "--", process.execPath, SERVER)];
  const times: number[][] = [[], []];
  for (let round = 0; round < 2000; round++)
    for (const [at, side] of [direct, wrapped].entries())
      times[at].push(await side.time("say", { text: "a small result ".repeat(70) }));
  report("Added to a call of 1 kB", median(times[1]) - median(times[0]), 2);
  report("Peak memory after 2,000 of them", wrapped.peak(), 80, { unit: "MB" });
  for (let round = 0; round < 200; round++) await wrapped.time("log", { lines: 3000 });
  report("Peak memory after 200 more of 100 kB", wrapped.peak(), 80, { unit: "MB" });
  const huge = { lines: 1_500_000 };
  const added = (await wrapped.time("log", huge)) - (await direct.time("log", huge));
  console.log(
    `A result of 50 MB: ${Math.round(added)} ms added, with a peak of ${Math.round(wrapped.peak())} MB`,
  );
  await Promise.all([direct.end(), wrapped.end()]);
  rmSync(home, { recursive: true });
}

void main();
