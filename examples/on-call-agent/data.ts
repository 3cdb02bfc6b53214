// Generates three synthetic files of 200 KB. Each has one line that matters, 80% of the way in.
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const SIZE = 200_000;

function pieces(usual: (n: number) => string, unusual: string): string[] {
  const all: string[] = [];
  for (let size = 0; size < SIZE; size += all.at(-1)?.length ?? 0) all.push(usual(all.length));
  return all.toSpliced(Math.floor(all.length * 0.8), 0, unusual);
}

const log = pieces(
  (n) => `INFO checkout: order ${10_000 + n} was paid in ${20 + ((n * 37) % 400)} ms\n`,
  "ERROR checkout: order 77001 was refused\n",
);
const orders = pieces(
  (n) => JSON.stringify({ id: 10_000 + n, status: "paid", total: 5 + ((n * 53) % 300), rule: null }),
  JSON.stringify({ id: 77_001, status: "refused", total: 912, rule: "checkDailyLimit" }),
);
const source = pieces(
  (n) => `export function checkRegion${n}(order: Order): boolean {\n  return order.region !== ${n};\n}\n\n`,
  "export function checkDailyLimit(order: Order): boolean {\n  return order.total <= 900;\n}\n\n",
);

export const folder = mkdtempSync(join(tmpdir(), "on-call-agent-"));
writeFileSync(join(folder, "checkout.log"), log.join(""));
writeFileSync(join(folder, "orders.json"), `{"orders":[${orders.join(",")}]}`);
writeFileSync(join(folder, "rules.ts"), source.join(""));
