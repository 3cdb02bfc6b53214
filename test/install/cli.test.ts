import { copyFileSync, mkdtempSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, test } from "vitest";
import { copyWorkTree, environmentWithHome, EXAMPLE, exampleTotals, run, scratchFolders } from "./scratch";

describe.skipIf(process.platform === "win32")("the installed command", () => {
  const folder = scratchFolders();
  let env;
  let gitUrl;

  beforeAll(async () => {
    env = environmentWithHome(folder("home"));
    const cwd = copyWorkTree(folder("repository"));
    const git = (...args) =>
      run("git", ["-c", "user.name=test", "-c", "user.email=test@example.invalid", ...args], { cwd, env });
    await git("init");
    await git("add", ".");
    await git("commit", "-m", "Snapshot");
    gitUrl = `git+${pathToFileURL(cwd).href}`;
  });

  async function installInProject(name, source) {
    const cwd = folder(name);
    writeFileSync(join(cwd, "package.json"), "{}");
    await run("npm", ["install", source], { cwd, env });
    return join(cwd, "node_modules/.bin/context-budget");
  }

  async function expectToWork(command) {
    const options = {
      cwd: mkdtempSync(join(folder("elsewhere"), "run-")),
      env: { PATH: env.PATH, HOME: env.HOME },
    };
    copyFileSync(EXAMPLE, join(options.cwd, "run.json"));

    const { stdout } = await run(command, ["analyze", "run.json", "--json"], options);
    expect(JSON.parse(stdout).threads[0].turns.map((turn) => turn.total)).toEqual(exampleTotals);

    const page = join(options.cwd, "run.html");
    await run(command, ["analyze", "run.json", "--html", page], options);
    expect(readFileSync(page, "utf8")).toContain(String(exampleTotals.at(-1)));
  }

  async function expectPagerToImport(cwd) {
    const use = 'const page: string = paginate("word ".repeat(9000), "read", { guide: true });\nthrow page;';
    for (const name of ["a.mts", "b.cts", "c.ts"])
      writeFileSync(join(cwd, name), `import { paginate } from "context-budget/paging";\n${use}`);
    const tsc = (...args) =>
      run(
        process.execPath,
        [resolve("node_modules/typescript/bin/tsc"), "--strict", "--lib", "es2020", ...args],
        { cwd },
      );
    await tsc("--module", "node16", "a.mts", "b.cts");
    await tsc("--module", "commonjs", "--target", "es2020", "c.ts");
    for (const name of ["a.mjs", "b.cjs", "c.js"])
      await expect(run(process.execPath, [name], { cwd, env })).rejects.toThrow(/\[Page 1 of .*find=/);

    const { resolve: find } = createRequire(join(cwd, "c.js"));
    const files = ["dist/cli.js", "package.json", "dist/budget.schema.json"];
    for (const file of [...files, "dist/node/cli.mjs", "dist/runtime/paging.py"])
      expect(find(`context-budget/${file}`)).toBe(join(cwd, "node_modules/context-budget", file));
    for (const file of files)
      expect(find(`context-budget/${file.replace(/\.\w+$/, "")}`)).toBe(find(`context-budget/${file}`));
  }

  test("works from npm pack, which holds only the bundle", async () => {
    // Packing rebuilds dist, so it is done in a copy.
    const cwd = copyWorkTree(folder("to-pack"));
    symlinkSync(resolve("node_modules"), join(cwd, "node_modules"));
    writeFileSync(join(cwd, "someone's-transcript.json"), "[]");
    const [{ filename, files }] = JSON.parse((await run("npm", ["pack", "--json"], { cwd, env })).stdout);

    const unexpected = /^(?!dist\/|package\.json$|README\.md$|LICENSE$)|\.map$/;
    expect(files.map(({ path }) => path).filter((path) => unexpected.test(path))).toEqual([]);
    expect(files.map(({ path }) => path)).toContain("dist/THIRD-PARTY-NOTICES.txt");
    await expectToWork(await installInProject("from-tarball", join(cwd, filename)));
    expect(readdirSync(folder("from-tarball/node_modules")).filter((name) => name[0] !== ".")).toEqual([
      "context-budget",
    ]);
    await expectPagerToImport(folder("from-tarball"));
  });

  test("works from a git URL", async () => {
    await expectToWork(await installInProject("from-git", gitUrl));
  });

  test("works from a git URL, installed globally", async () => {
    const prefix = folder("global");
    await run("npm", ["install", "--global", "--prefix", prefix, gitUrl], { cwd: env.HOME, env });

    await expectToWork(join(prefix, "bin/context-budget"));
  });
});
