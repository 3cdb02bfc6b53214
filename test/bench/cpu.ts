// Runs Node programs and takes their CPU time and peak memory, which hold up on a busy machine.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { median } from "./figures";

export const CLI = join(__dirname, "../../dist/cli.js");
export const home = mkdtempSync(join(tmpdir(), "context-budget-bench-"));
const [probe, usageFile] = [join(home, "usage.cjs"), join(home, "usage.txt")];
process.on("exit", () => rmSync(home, { recursive: true }));
writeFileSync(
  probe,
  `process.on("exit", () => require("fs").writeFileSync(${JSON.stringify(usageFile)}, JSON.stringify(process.resourceUsage())));`,
);

function runOnce(args: string[], expectedStatus: number) {
  const started = performance.now();
  // A cache of its own, so that each run is a first one.
  const cache = mkdtempSync(join(home, "cache-"));
  const { status, stderr } = spawnSync(process.execPath, ["--require", probe, ...args], {
    cwd: home,
    env: { HOME: home, USERPROFILE: home, XDG_CACHE_HOME: cache },
    stdio: ["ignore", "ignore", "pipe"],
  });
  if (status !== expectedStatus) throw new Error(`${args.join(" ")} ended with ${status}: ${stderr}`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(readFileSync(usageFile, "utf8"));
  return {
    ms: (userCPUTime + systemCPUTime) / 1000,
    megabytes: maxRSS / 1024,
    wallMs: performance.now() - started,
  };
}

/** Medians. The programs take turns, so that a busy moment slows them all. */
export function measure(programs: string[][], { rounds = 3, status = 0 } = {}) {
  const runs = Array.from({ length: rounds }, () => programs.map((args) => runOnce(args, status)));
  return programs.map((_, at) => {
    const of = (key: string) => median(runs.map((round) => round[at][key]));
    return { ms: of("ms"), megabytes: of("megabytes"), wallMs: of("wallMs") };
  });
}

export const analyzing = (path: string) => [CLI, "analyze", "--json", path];
export const usage = ({ ms, megabytes }) => `${ms.toFixed(0)} ms of CPU, ${megabytes.toFixed(0)} MB`;
export const ratio = (a, b, key = "ms") => `${(a[key] / b[key]).toFixed(2)}×`;
