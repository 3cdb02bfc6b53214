// npm run accuracy:handlers -- LABELS REPOSITORIES [PART-OF-A-NAME] [--misses]: scores `handlers` against labelled repositories.
// LABELS holds one OWNER+NAME.json for each folder OWNER+NAME in REPOSITORIES. The code is parsed, never run.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { misses: { type: "boolean" } },
});
const [labelsFolder, repositories, only = ""] = positionals;
if (!repositories) {
  console.error("Name two folders: npm run accuracy:handlers -- LABELS REPOSITORIES");
  process.exit(2);
}

function compare(name: string) {
  const { tools } = JSON.parse(readFileSync(join(labelsFolder, `${name}.json`), "utf8"));
  const json = execFileSync(process.execPath, [resolve("dist/cli.js"), "handlers", ".", "--json"], {
    cwd: join(repositories, name),
    maxBuffer: 2 ** 28,
  });
  const listed = new Set(JSON.parse(String(json)).handlers);
  const pairs = tools.map((tool) => ({ ...tool, repository: name, found: undefined }));
  // One name may stand for several tools, so those in the labelled file are paired first.
  for (const isHere of [
    (tool, file) => tool.file === file,
    (tool, file) => tool.files?.includes(file),
    () => true,
  ]) {
    for (const pair of pairs.filter(({ found }) => !found)) {
      pair.found = [...listed].find(({ tool, file }) => tool === pair.name && isHere(pair, file));
      listed.delete(pair.found);
    }
  }
  return { name, pairs, extra: [...listed].map((handler) => ({ ...handler, repository: name })) };
}

const isFlagged = ({ found }) => found?.findings.length > 0;
const share = (part, whole) =>
  `${part.length} of ${whole.length} (${Math.round((100 * part.length) / (whole.length || 1))}%)`;

function score(pairs, extra) {
  const labelled = (label) => pairs.filter((pair) => pair.label === label);
  const [unbounded, bounded, lossy] = ["unbounded", "bounded", "lossy"].map(labelled);
  const found = pairs.filter((pair) => pair.found);
  const flagged = pairs.filter(isFlagged);
  return {
    "Tools found": share(found, pairs),
    "Unbounded, and flagged": share(unbounded.filter(isFlagged), unbounded),
    "Unbounded, but called bounded": share(
      unbounded.filter((it) => it.found?.verdict === "bounded"),
      unbounded,
    ),
    "Bounded, but flagged": share(bounded.filter(isFlagged), bounded),
    "Listed, but no tool": share(extra, [...found, ...extra]),
    "Lossy, and flagged": share(lossy.filter(isFlagged), lossy),
    "Verdict unknown": share(
      found.filter((it) => it.found.verdict === "unknown"),
      found,
    ),
    "Flagged, and fixable": share(
      flagged.filter((it) => it.found.fixable),
      flagged,
    ),
  };
}

function missOf(pair) {
  if (!pair.found) return "not found";
  if (/unbounded|lossy/.test(pair.label) && !isFlagged(pair)) return `called ${pair.found.verdict}`;
  if (pair.label === "bounded" && isFlagged(pair)) return `flagged: ${pair.found.findings[0].message}`;
  return isFlagged(pair) && !pair.found.fixable ? `no fix: ${pair.found.reason}` : undefined;
}

const results = readdirSync(labelsFolder)
  .filter((file) => file.includes(only))
  .map((file) => compare(file.replace(/\.json$/, "")));
const [pairs, extra] = [results.flatMap((it) => it.pairs), results.flatMap((it) => it.extra)];
if (values.misses) {
  for (const pair of pairs.filter(missOf))
    console.log(`${pair.repository} ${pair.file} ${pair.name} [${pair.label}] ${missOf(pair)}`);
  for (const { repository, file, line, tool } of extra)
    console.log(`${repository} ${file}:${line} ${tool} is no tool`);
}
console.log(`${results.length} repositories`);
for (const [what, figure] of Object.entries(score(pairs, extra))) console.log(`${what.padEnd(32)}${figure}`);
