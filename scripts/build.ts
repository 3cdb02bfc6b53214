// Bundles everything into dist/. Name targets to build only those: npm run build -- cli webview
import { mkdir, writeFile } from "node:fs/promises";
import { build, type BuildOptions, type Plugin } from "esbuild";
import { budgetFileJsonSchema } from "../src/config/budget-schema";
import { NOTICES_FILE, noticesFor } from "./notices/notices";

/** Every file that went into dist/. */
const inputs: string[] = [];

async function bundle(options: BuildOptions): Promise<void> {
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
}

/** Large packages that few runs need. Each is one file in dist/lazy/, read on its first `import()`. */
const LAZY_PACKAGES = {
  "lazy/o200k": "gpt-tokenizer/encoding/o200k_base",
  "lazy/pdf": "unpdf",
  "lazy/anthropic": "@anthropic-ai/sdk",
  "lazy/mcp-client": "@modelcontextprotocol/client",
};

/** Replaces each with a module that requires its file. */
const lazyPackages: Plugin = {
  name: "lazy-packages",
  setup(build) {
    for (const [file, name] of Object.entries(LAZY_PACKAGES)) {
      build.onResolve({ filter: new RegExp(`^${name}$`) }, ({ kind }) =>
        kind === "entry-point" ? undefined : { path: file, namespace: "lazy" },
      );
    }
    build.onLoad({ filter: /./, namespace: "lazy" }, ({ path }) => ({
      contents: `module.exports = require("./${path}.js");`,
    }));
    build.onResolve({ filter: /./, namespace: "lazy" }, ({ path }) => ({ path, external: true }));
  },
};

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

const bundleForNode = (entryPoints: Record<string, string>): Promise<unknown> =>
  bundle({
    entryPoints,
    plugins: [lazyPackages, oneVscode],
    platform: "node",
    target: "node20",
    mainFields: ["module", "main"],
    // fdir, under tinyglobby, gives this to createRequire, which also takes a path.
    define: { "import.meta.url": "__filename" },
  });

const targets: Record<string, () => Promise<unknown>> = {
  cli: () => bundleForNode({ cli: "src/cli/main.ts" }),
  lazy: () => bundleForNode(LAZY_PACKAGES),
  extension: () =>
    bundleForNode({
      extension: "src/extension/main.ts",
      worker: "src/extension/worker/main.ts",
      "live-worker": "src/extension/live/worker/main.ts",
      "handler-worker": "src/extension/handlers/worker/main.ts",
      "runs-worker": "src/extension/runs/worker/main.ts",
      "mcp-worker": "src/extension/mcp/worker.ts",
      record: "src/extension/runs/record-entry.ts",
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
