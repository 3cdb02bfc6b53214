// npm run accuracy [-- FOLDER] [--files]: how far sizes are from the provider's figures when usage is hidden.
import { existsSync, readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { parseArgs } from "node:util";
import { TranscriptReader } from "../../src/importers/transcript-reader";
import { openBytes } from "../../src/io/bytes";
import { SecondPass } from "../../src/reading/second-pass";
import { Payloads } from "../../src/reading/payloads";
import { NO_USAGE } from "../../src/model/draft";
import { InputError } from "../../src/model/input-error";
import { Counts } from "../../src/tokens/counts";
import { traitsOf } from "../../src/tokens/models";
import { sizeThread } from "../../src/tokens/size-thread";
import { cleanResults } from "./clean-turns";

const LEAST_TOKENS = 500;
/** The weights were fitted on public logs of these formats, which may include any such file of the corpus. */
const FITTED_FORMATS = ["claude-code", "codex"];
const FAMILIES = {
  claude: "Claude up to 4.6",
  "claude-4.7": "Claude from 4.7",
  o200k: "OpenAI (o200k)",
  gemini: "Gemini",
  unknown: "Other",
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { files: { type: "boolean" } },
});
const corpus = positionals[0] ?? join(__dirname, "../../../shared/corpus");
if (!existsSync(corpus)) {
  console.error(`${corpus} does not exist. Name a folder of transcripts: npm run accuracy -- FOLDER`);
  process.exit(2);
}

/** Side files are not followed: the walk comes to each as a transcript of its own. */
async function samplesOf(path: string) {
  const bytes = await openBytes(path);
  const reader = new TranscriptReader(path);
  for await (const chunk of bytes.chunks()) reader.write(chunk);
  reader.end();
  const { format, threads } = reader.draft();
  const counts = new Counts();
  await new SecondPass(counts).countNew(threads, new Payloads(format, [bytes]));

  return threads.flatMap((thread) => {
    const turns = thread.turns.map((turn) => ({ ...turn, usage: NO_USAGE }));
    const sized = sizeThread({ ...thread, turns }, counts).blocks;
    const sizeOf = ({ source, firstTurn }) =>
      sized.find((block) => block.source === source && block.firstTurn === firstTurn).tokens;
    return cleanResults(thread)
      .filter(({ tokens }) => tokens >= LEAST_TOKENS)
      .map(({ model, blocks, tokens, isImpossible }) => ({
        isImpossible,
        file: relative(corpus, path),
        family: FAMILIES[traitsOf(model).vocabulary],
        fitted: FITTED_FORMATS.includes(format.id),
        truth: tokens,
        ours: blocks.reduce((sum, block) => sum + sizeOf(block), 0),
        byFour: blocks.reduce((sum, { shape }) => sum + shape.length, 0) / 4,
      }));
  });
}

/** Nearest rank. */
const quantile = (numbers: number[], share: number) =>
  numbers.toSorted((a, b) => a - b)[Math.ceil(share * numbers.length) - 1];
const percent = (fraction: number) => `${(100 * fraction).toFixed(1)}%`;

function errorCells(samples, method: "ours" | "byFour") {
  const signed = samples.map((sample) => sample[method] / sample.truth - 1);
  const errors = signed.map(Math.abs);
  return [
    `${percent(quantile(errors, 0.5))} / ${percent(quantile(errors, 0.9))}`,
    percent(quantile(signed, 0.5)),
    errors.filter((error) => error <= 0.15).length,
  ];
}

async function main() {
  const paths = readdirSync(corpus, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort();
  const all = [];
  let opened = 0;
  for (const path of paths) {
    try {
      all.push(...(await samplesOf(path)));
      opened++;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  }

  const samples = all.filter(({ isImpossible }) => !isImpossible);
  const groupOf = ({ fitted, family, file }) =>
    `${fitted ? "Maybe fitted on" : "Unseen"} | ${family}${values.files ? `, ${file}` : ""}`;
  const printRow = (cells: unknown[]) => console.log(`| ${cells.join(" | ")} |`);
  const printGroup = (name: string, group) =>
    printRow([
      name,
      `${group.length} in ${new Set(group.map(({ file }) => file)).size}`,
      ...errorCells(group, "ours"),
      ...errorCells(group, "byFour"),
    ]);

  console.log(
    `${opened} of ${paths.length} files open. Results of ${LEAST_TOKENS} tokens or more, in clean turns:\n`,
  );
  const columns = (method: string) => [`${method}: median / p90`, "Bias", "Within 15%"];
  const header = ["Files", "Models", "Results in files", ...columns("Ours"), ...columns("Characters ÷ 4")];
  printRow(header);
  printRow(header.map(() => "---"));
  for (const name of [...new Set(samples.map(groupOf))].sort().reverse())
    printGroup(
      name,
      samples.filter((sample) => groupOf(sample) === name),
    );
  const unseen = samples.filter(({ fitted }) => !fitted);
  if (unseen.length > 0) printGroup("Unseen | All", unseen);
  console.log(
    `\nLeft out, since the prompt grew by more tokens than the result has bytes: ${all.length - samples.length}`,
  );
}

void main();
