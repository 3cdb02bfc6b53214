import { spawnSync } from "node:child_process";
import { chmodSync, linkSync, lstatSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CLI, cli, cliWithFileLimit } from "../support/cli";
import { filesIn, scratchFolder } from "../support/transcripts";

const RUN = readFileSync(join(import.meta.dirname, "../../examples/research-agent/transcript.json"));
/** How a page of the first release opens. */
const EARLIER_PAGE = `<!doctype html>
<html lang="en" class="standalone">
<head>
<meta charset="utf-8">
<title>old.jsonl · Context Budget</title>`;
const HTML = ["analyze", "run", "--html"];
const EXPORT = ["simulate", "run", "--keep-last", "4", "--export"];
const isPosix = process.platform !== "win32";

describe("--html", () => {
  test.for([
    ["another transcript", RUN],
    ["the user's own page", '<!doctype html>\n<html lang="en">\n<title>Notes · Context Budget</title>'],
    ["a log that quotes a page", JSON.stringify({ content: EARLIER_PAGE })],
  ])("replaces %s only with --force", ([, content]) => {
    const folder = scratchFolder({ run: RUN, out: content });
    const before = filesIn(folder);
    const run = cli(folder, ...HTML, "out");
    expect([run.status, run.stdout, filesIn(folder)]).toEqual([2, "", before]);
    expect(run.stderr).toMatch(/out exists.*--force/);
    expect(cli(folder, ...HTML, "out", "--force").status).toBe(0);
    expect(filesIn(folder).out).toMatch(/<title>run /);
  });

  test.for([
    ["an earlier release's page", EARLIER_PAGE],
    ["a page saved with a BOM and CRLF", `\ufeff${EARLIER_PAGE.replaceAll("\n", "\r\n")}`],
    ["an empty file", ""],
  ])("replaces %s, and then its own", ([, content]) => {
    const folder = scratchFolder({ run: RUN, out: content });
    expect([1, 2].map(() => cli(folder, ...HTML, "out").status)).toEqual([0, 0]);
    expect(filesIn(folder).out).toMatch(/<title>run /);
  });

  test("never replaces the transcript, under any name", () => {
    const folder = scratchFolder({ run: RUN });
    linkSync(join(folder, "run"), join(folder, "twin"));
    expect(cli(folder, ...HTML, "twin", "--force").stderr).toContain("is the transcript");
    expect(readFileSync(join(folder, "run")).equals(RUN)).toBe(true);
  });
});

describe.runIf(isPosix).for([{ command: HTML }, { command: EXPORT }])(
  "the file of $command.0",
  ({ command }) => {
    test.for([{}, { out: "earlier" }])("is whole or absent on a full disk, given %j", (files) => {
      const folder = scratchFolder({ run: RUN, ...files });
      const before = filesIn(folder);
      const run = cliWithFileLimit(1, folder, ...command, "out", "--force");
      expect([run.status, filesIn(folder)]).toEqual([2, before]);
      expect(run.stderr).toMatch(/Cannot write out: .*too large/);
    });

    test("keeps its link and its mode", () => {
      const folder = scratchFolder({ run: RUN, real: "earlier" });
      chmodSync(join(folder, "real"), 0o640);
      symlinkSync("real", join(folder, "out"));
      expect(cli(folder, ...command, "out", "--force").status).toBe(0);
      expect(lstatSync(join(folder, "out")).isSymbolicLink()).toBe(true);
      expect(statSync(join(folder, "real")).mode).toBe(0o100640);
      expect(filesIn(folder).real).not.toBe("earlier");
    });

    test("can be a pipe", () => {
      const folder = scratchFolder({ run: RUN });
      const args = ["-c", '"$@" >(cat > piped); wait $!', "-", process.execPath, CLI, ...command];
      spawnSync("bash", args, { cwd: folder, env: { PATH: process.env.PATH, HOME: folder } });
      expect(filesIn(folder).piped).toMatch(/(<\/html>|^})\n$/m);
    });
  },
);
