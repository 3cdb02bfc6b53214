// `analyze --json` beside a script that only parses the lines, and beside ccusage if it is on PATH.
// Pass --gigabyte for that case too.
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { findLauncher } from "../../scripts/start/paths";
import { writeClaudeLog } from "./claude-log";
import { analyzing, home, measure, ratio, usage } from "./cpu";

const BASELINE = `require("readline")
  .createInterface({ input: require("fs").createReadStream(process.argv[1]), crlfDelay: Infinity })
  .on("line", (line) => JSON.parse(line));`;
const log = join(home, ".claude/projects/synthetic/log.jsonl");
mkdirSync(dirname(log), { recursive: true });

function analyzed(shape: object, rounds = 3) {
  writeClaudeLog(log, shape);
  return measure([analyzing(log)], { rounds })[0];
}

const ccusageScript = findLauncher("ccusage");
const { turns } = writeClaudeLog(log, { megabytes: 100 });
const [baseline, analyze, ccusage] = measure([
  ["-e", BASELINE, log],
  analyzing(log),
  ...(ccusageScript ? [[ccusageScript, "--offline", "--json"]] : []),
]);
console.log(`100 MB, ${turns} turns`);
console.log(`  readline and JSON.parse: ${usage(baseline)}`);
console.log(`  analyze --json: ${usage(analyze)}, ${ratio(analyze, baseline)} the baseline`);
// Its work is done in a process of its own, which the probe does not see.
console.log(
  `  ccusage --offline: ${ccusage ? `${ratio(ccusage, baseline, "wallMs")} the baseline, by the clock` : "not on PATH"}`,
);

const small = analyzed({ megabytes: 10 });
console.log(`10 MB: ${usage(small)}. Ten times the size takes ${ratio(analyze, small)}`);
const [few, many] = [5000, 50_000].map((count) => analyzed({ turns: count, scale: 0.05 }, 1));
console.log(`5,000 short turns: ${usage(few)}. Ten times the turns take ${ratio(many, few)}`);
if (process.argv.includes("--gigabyte")) {
  const huge = analyzed({ megabytes: 1000 }, 1);
  console.log(`1 GB: ${usage(huge)}. Ten times the size takes ${ratio(huge, analyze)}`);
}
