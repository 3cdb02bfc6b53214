// npm run bench: how much later the first byte of a streamed reply comes through `record` than without it.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer, request } from "node:http";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const WARM_UP_RUNS = 5;
const RUNS = 41;
const TARGET_MS = 5;
/** Stands for the agent's own work, and lets the recorder finish its line. */
const PAUSE_MS = 30;

const STREAM = [{ type: "message_start", message: { usage: { input_tokens: 1 } } }, { type: "message_stop" }]
  .map((event) => `data: ${JSON.stringify(event)}\n\n`)
  .join("");

async function firstByteMs(base: string, body: Buffer): Promise<number> {
  const start = performance.now();
  const elapsed = await new Promise<number>((done, fail) => {
    request(`${base}/v1/messages`, { method: "POST" }, (response) =>
      response.once("data", () => done(performance.now() - start)),
    )
      .on("error", fail)
      .end(body);
  });
  await sleep(PAUSE_MS);
  return elapsed;
}

async function main() {
  const upstream = createServer((incoming, response) =>
    incoming.resume().on("end", () => response.end(STREAM)),
  );
  await once(upstream.listen(0, "127.0.0.1"), "listening");
  const direct = `http://127.0.0.1:${upstream.address().port}`;
  const folder = mkdtempSync(join(tmpdir(), "context-budget-bench-"));
  const idleAgent = [
    process.execPath,
    "-e",
    "console.log(process.env.ANTHROPIC_BASE_URL); process.stdin.resume()",
  ];
  const recorder = spawn(
    process.execPath,
    [resolve("dist/cli.js"), "record", "--out", "run.jsonl", "--upstream", direct, "--", ...idleAgent],
    {
      cwd: folder,
      env: { HOME: folder },
      stdio: ["pipe", "pipe", "ignore"],
    },
  );
  const proxied = String((await once(recorder.stdout, "data"))[0]).trim();

  const sizes = [10, 100, 1000];
  for (const kilobytes of sizes) {
    const messages = Array.from({ length: kilobytes / 2 }, (_, n) => ({
      role: "user",
      content: `${n} ${"word ".repeat(400)}`,
    }));
    const body = Buffer.from(JSON.stringify({ model: "synthetic", stream: true, messages }));
    const added = [];
    for (let run = -WARM_UP_RUNS; run < RUNS; run++) {
      const difference = (await firstByteMs(proxied, body)) - (await firstByteMs(direct, body));
      if (run >= 0) added.push(difference);
    }
    added.sort((a, b) => a - b);
    const [median, p90] = [0.5, 0.9].map((share) => added[Math.floor(share * RUNS)]);
    console.log(
      `recorder, ${kilobytes} kB request: adds ${median.toFixed(1)} ms to the first byte (90th percentile ${p90.toFixed(1)} ms); ` +
        `target ${TARGET_MS} ms ${median < TARGET_MS ? "met" : "MISSED"}`,
    );
  }

  recorder.stdin.end();
  await once(recorder, "exit");
  upstream.close().closeAllConnections();
  const recorded = readFileSync(join(folder, "run.jsonl"), "utf8").match(/"status":200,"body"/g).length;
  rmSync(folder, { recursive: true });
  assert.equal(recorded, sizes.length * (WARM_UP_RUNS + RUNS));
}

void main();
