// Bundles everything into dist/. Name targets to build only those: npm run build -- cli webview
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { build, type BuildOptions, type Metafile, type Plugin } from "esbuild";
import { globSync } from "tinyglobby";
import { budgetFileJsonSchema } from "../src/config/budget-schema";
import { NOTICES_FILE, noticesFor } from "./notices/notices";

/** Every file that went into dist/. */
const inputs: string[] = [];

async function bundle(options: BuildOptions): Promise<Metafile> {
  const { metafile } = await build({
    bundle: true,
    minify: true,
    sourcemap: "linked",
    outdir: "dist",
    logLevel: "warning",
    ...options,
    metafile: true,
  });
  inputs.push(...Object.keys(metafile.inputs));
  return metafile;
}

/** Without this, every file that imports the editor's API makes its own copy of some 300 getters at activation. */
const oneVscode: Plugin = {
  name: "one-vscode",
  setup(build) {
    build.onResolve({ filter: /^vscode$/ }, ({ path, namespace }) =>
      namespace === "shared" ? { path, external: true } : { path, namespace: "shared" },
    );
    build.onLoad({ filter: /./, namespace: "shared" }, () => ({ contents: 'export * from "vscode";' }));
  },
};

const FOR_NODE: BuildOptions = { platform: "node", target: "node20", mainFields: ["module", "main"] };

/** What CommonJS packages expect. For our own code, `__dirname` is dist/, where its other files are. */
const COMMONJS_NAMES = `import { createRequire as __createRequire } from "node:module";
import { fileURLToPath as __pathOf } from "node:url";
const require = __createRequire(import.meta.url), __filename = __pathOf(import.meta.url), __dirname = __pathOf(new URL("..", import.meta.url));`;

/** Differs whenever the program may read a run differently, so that it takes nothing from another build's index. */
function buildId(): string {
  const digest = createHash("sha256");
  for (const path of globSync(["src/**", "scripts/build.ts", "package*.json"]).sort())
    digest.update(path).update(readFileSync(path));
  return digest.digest("hex");
}

/** The command line and the workers share their code, and each `import()` is a file that is read on first use. */
async function bundlePrograms(): Promise<void> {
  await rm("dist/node", { recursive: true, force: true });
  const programs = await bundle({
    ...FOR_NODE,
    entryPoints: {
      cli: "src/cli/main.ts",
      worker: "src/extension/reading/worker.ts",
      "handler-worker": "src/extension/handlers/worker/main.ts",
      "runs-worker": "src/extension/runs/worker.ts",
      "mcp-worker": "src/extension/mcp/worker.ts",
    },
    format: "esm",
    splitting: true,
    outdir: "dist/node",
    outExtension: { ".js": ".mjs" },
    banner: { js: COMMONJS_NAMES },
    define: { BUILD_ID: JSON.stringify(buildId()) },
  });
  await writeFile("dist/cli.js", '#!/usr/bin/env node\nimport("./node/cli.mjs");\n', { mode: 0o755 });
  inputs.push(...(await (await import("./build-playground")).buildPlayground(programs)));
}

const targets: Record<string, () => Promise<unknown>> = {
  cli: bundlePrograms,
  extension: () =>
    bundle({
      ...FOR_NODE,
      entryPoints: { extension: "src/extension/main.ts", record: "src/extension/runs/record-entry.ts" },
      plugins: [oneVscode],
    }),
  webview: () =>
    bundle({
      entryPoints: {
        webview: "webview/main.tsx",
        live: "webview/live/main.tsx",
        compare: "webview/compare/main.tsx",
      },
      target: "es2022",
      loader: { ".svg": "text" },
    }),
  runtime: async () => inputs.push(...(await (await import("./build-runtime")).buildRuntime())),
  schema: async () => {
    await mkdir("dist", { recursive: true });
    await writeFile("dist/budget.schema.json", JSON.stringify(budgetFileJsonSchema(), null, 2));
  },
};

async function buildTargets(named: string[]): Promise<void> {
  const chosen = Object.entries(targets).filter(([name]) => named.length === 0 || named.includes(name));
  await Promise.all(chosen.map(([, run]) => run()));
  // Only a whole build knows all that is bundled.
  if (named.length === 0) await writeFile(NOTICES_FILE, noticesFor(inputs));
}

buildTargets(process.argv.slice(2)).catch((error: unknown) => {
  console.error(`Could not build: ${String(error)}`);
  process.exitCode = 1;
});
