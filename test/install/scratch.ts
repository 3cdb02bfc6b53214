import { execFile, execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { afterAll } from "vitest";

export const EXAMPLE = resolve("examples/research-agent/transcript.json");

/** What the stand-in reported for each turn of the example. */
export const exampleTotals = JSON.parse(readFileSync(EXAMPLE, "utf8")).messages.flatMap(
  (message) => message.usage?.input_tokens ?? [],
);

export const run = promisify(execFile);

/** Returns a function that makes a named folder. All of them go when the test file ends. */
export function scratchFolders() {
  // The space is on purpose: users have them in their paths.
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "context budget test-")));
  afterAll(() => rmSync(scratch, { recursive: true, force: true }));
  return (name) => {
    mkdirSync(join(scratch, name), { recursive: true });
    return join(scratch, name);
  };
}

/** Copies what a fresh clone would hold, uncommitted work included. */
export function copyWorkTree(folder) {
  const listing = execFileSync("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  for (const file of listing.toString().split("\0").filter(existsSync)) cpSync(file, join(folder, file));
  return folder;
}

/** A scratch home for the product. npm keeps this machine's settings and cache, or it could install nothing. */
export function environmentWithHome(home) {
  const setting = (name) => execFileSync("npm", ["config", "get", name]).toString().trim();
  return {
    ...process.env,
    HOME: home,
    XDG_CACHE_HOME: join(home, ".cache"),
    npm_config_userconfig: setting("userconfig"),
    npm_config_cache: setting("cache"),
    npm_config_prefer_offline: "true",
  };
}
