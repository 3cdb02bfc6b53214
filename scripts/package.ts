// Packs what is in dist/ as a VSIX: npm run package -- --out FILE
import { statSync } from "node:fs";
import { cp, mkdir, mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createVSIX } from "@vscode/vsce";
import { program } from "commander";
import { glob } from "tinyglobby";
import manifest from "../package.json";
import { writeWhole } from "../src/files/write-whole";

/** A zip file keeps the names of its entries as plain text. */
const isVsix = (bytes: Buffer): boolean =>
  bytes.indexOf("PK") === 0 && bytes.includes("extension.vsixmanifest");

/** vsce tests every file below its folder against every pattern, and the tests install tens of thousands. */
async function copyAllowed(folder: string): Promise<void> {
  const lines = (await readFile(".vscodeignore", "utf8")).split(/\r?\n/);
  const allowed = lines.flatMap((line) => (line.startsWith("!") ? line.slice(1) : []));
  for (const path of await glob(["package.json", ".vscodeignore", ...allowed]))
    await cp(path, join(folder, path));
}

async function pack(): Promise<Buffer> {
  const scratch = await mkdtemp(join(tmpdir(), "context-budget-"));
  const packagePath = join(scratch, `${manifest.name}.vsix`);
  try {
    const cwd = join(scratch, "extension");
    await copyAllowed(cwd);
    await createVSIX({
      cwd,
      packagePath,
      dependencies: false,
      allowMissingRepository: true,
      // The Marketplace shows the README's pictures and links only as addresses in a repository.
      rewriteRelativeLinks: "repository" in manifest,
    });
    return await readFile(packagePath);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

program
  .name("npm run package --")
  .option("-o, --out <file>", "where to write the VSIX", `${manifest.name}-${manifest.version}.vsix`)
  .option("--force", "replace that file even if it is not a VSIX")
  .action(async ({ out, force }: { out: string; force?: true }) => {
    // npm runs scripts in the project's root; INIT_CWD is where the user typed the command.
    const path = resolve(process.env.INIT_CWD ?? ".", out);
    if (!force && statSync(path, { throwIfNoEntry: false })?.size && !isVsix(await readFile(path)))
      program.error(`${out} exists. Choose another name, or replace it with --force.`, { exitCode: 2 });
    await mkdir(dirname(path), { recursive: true });
    writeWhole({ path, content: await pack() });
    console.log(`Wrote ${path}`);
  })
  .parseAsync()
  .catch((error: unknown) => program.error(`Could not package the extension: ${String(error)}`));
