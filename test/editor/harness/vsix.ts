// Packs dist/ as it stands, so build first, and installs it: once for each build, however many editors start.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { lock } from "proper-lockfile";
import { glob } from "tinyglobby";
import { CodeServer } from "./code-server";

export const PROJECT_ROOT = resolve(__dirname, "../../..");
export const EXAMPLE_TRANSCRIPT = join(PROJECT_ROOT, "examples/research-agent/transcript.json");

const CACHE = join(PROJECT_ROOT, ".vscode-test");

async function digestOfBuild(): Promise<string> {
  const patterns = ["package.json", ".vscodeignore", "README.md", "media", "dist", "examples", "!**/*.map"];
  const hash = createHash("sha256");
  for (const path of (await glob(patterns, { cwd: PROJECT_ROOT })).sort())
    hash.update(path).update(readFileSync(join(PROJECT_ROOT, path)));
  return hash.digest("hex");
}

/** Fills a folder of the cache, unless that was done for this build. Test files that run side by side take turns. */
async function oncePerBuild(name: string, fill: (folder: string) => Promise<unknown>): Promise<string> {
  const [folder, digest] = [join(CACHE, name), await digestOfBuild()];
  const receipt = join(folder, "build.txt");
  await mkdir(CACHE, { recursive: true });
  const retries = { forever: true, minTimeout: 200, maxTimeout: 200 };
  const release = await lock(folder, { realpath: false, retries, stale: 60_000 });
  try {
    if (existsSync(receipt) && (await readFile(receipt, "utf8")) === digest) return folder;
    await rm(folder, { recursive: true, force: true });
    await mkdir(folder);
    await fill(folder);
    await writeFile(receipt, digest);
    return folder;
  } finally {
    await release();
  }
}

/** Resolves to the VSIX's path. */
export async function packageExtension(): Promise<string> {
  const pack = (folder: string) =>
    promisify(execFile)(
      process.execPath,
      ["--import", "tsx", "scripts/package.ts", "--out", join(folder, "a.vsix")],
      {
        cwd: PROJECT_ROOT,
      },
    );
  return join(await oncePerBuild("packaged", pack), "a.vsix");
}

/** Resolves to a folder of extensions, to be copied, into which the editor itself has installed the VSIX. */
export async function installedExtensions(): Promise<string> {
  const install = async (home: string) => new CodeServer(home).installExtension(await packageExtension());
  return join(await oncePerBuild("installed", install), "extensions");
}
