// Shows a transcript in the best way this machine has: VS Code, code-server, or the terminal and a page.
import { spawnSync } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, parse, resolve } from "node:path";
import { openInCode } from "./code";
import { openInCodeServer } from "./code-server";
import { exampleFolder, findLauncher, isFile, root, userFolder } from "./paths";

const EDITORS = { code: openInCode, "code-server": openInCodeServer };

function printReport(transcript: string, scratch: string): number {
  const page = join(scratch, `${parse(transcript).name}.html`);
  const args = [join(root, "dist/cli.js"), "analyze", transcript, "--html", page];
  return spawnSync(process.execPath, args, { cwd: userFolder, stdio: "inherit" }).status ?? 1;
}

async function start([file, ...extra]: string[]): Promise<number> {
  if (extra.length > 0) throw new Error("Usage: npm start [-- FILE]");
  const transcript = file === undefined ? join(exampleFolder, "transcript.json") : resolve(userFolder, file);
  if (!isFile(transcript)) throw new Error(`There is no file at ${transcript}`);

  const scratch = mkdtempSync(join(tmpdir(), "context-budget-"));
  for (const [name, open] of Object.entries(EDITORS)) {
    const launcher = findLauncher(name);
    if (launcher && (await open(launcher, transcript, scratch))) return 0;
  }
  console.log("No editor to open (code or code-server), so here is the report.\n");
  return printReport(transcript, scratch);
}

start(process.argv.slice(2)).then(
  (status) => (process.exitCode = status),
  (error: unknown) => {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 2;
  },
);
