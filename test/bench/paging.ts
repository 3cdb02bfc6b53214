// npm run bench: the first page of 5 MB, in each language. It is CPU time, which other work disturbs less.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { paginate, paginateList } from "../../src/runtime/paging";
import { textOf } from "../runtime/texts";
import { cpuMs, median, report } from "./figures";

const SIZE = 5_000_000;
const ROUNDS = 9;
const fill = (piece: (n: number) => string, length: number) => Array.from({ length }, (_, n) => piece(n));
const log = fill((n) => `2026-01-01T10:00:00Z INFO request ${n} took ${n % 900} ms\n`, 100_000).join("");
const rows = fill(
  (n) => JSON.stringify({ id: n, title: `Row ${n}`, body: "a few words of text ".repeat(2) }),
  62_500,
);
const CASES: Array<[name: string, text: string, asList: boolean]> = [
  ["a log", log.slice(0, SIZE), false],
  ["source", textOf("code", 100_000).repeat(50), false],
  ["JSON", `[${rows.join(",")}]`, false],
  ["JSON, as a list", `[${rows.join(",")}]`, true],
];

const PYTHON = `
import statistics, sys, time, timeit, paging
text = open(sys.argv[1], encoding="utf-8").read()
call = paging.paginate_list if sys.argv[2] == "true" else paging.paginate
print(1000 * statistics.median(timeit.repeat(lambda: call(text, "run", guide=True), timer=time.process_time, number=1, repeat=${ROUNDS})))
`;

process.env.CONTEXT_BUDGET_STORE = "off";
const folder = mkdtempSync(join(tmpdir(), "context-budget-bench-"));
for (const [name, written, asList] of CASES) {
  const file = join(folder, "result.txt");
  writeFileSync(file, written);
  const text = readFileSync(file, "utf8");
  const times = Array.from({ length: ROUNDS }, () => {
    const start = cpuMs();
    (asList ? paginateList : paginate)(text, "run", { guide: true });
    return cpuMs() - start;
  });
  report(`First page of 5 MB of ${name}, JavaScript`, median(times), 50);
  const env = { ...process.env, PYTHONPATH: resolve("dist/runtime") };
  const python = execFileSync("python3", ["-B", "-c", PYTHON, file, String(asList)], {
    env,
    encoding: "utf8",
  });
  report(`First page of 5 MB of ${name}, Python`, Number(python), 150);
}
rmSync(folder, { recursive: true });
