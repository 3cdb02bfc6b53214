// Packs the example agent so that Node alone runs it: its own files without their types, and its packages bundled.
import { readFile, writeFile } from "node:fs/promises";
import { basename, join, relative, sep } from "node:path";
import { build, type Metafile } from "esbuild";
import { format } from "prettier";
import { globSync } from "tinyglobby";
import ts from "typescript";
import manifest from "../package.json";
import { PLAYGROUND_FILE, type PackedPlayground } from "../src/playground/copy";
import { noticesFor } from "./notices/notices";

const SOURCE = "examples/research-agent";
const TOKENIZER = "gpt-tokenizer/encoding/o200k_base";
/** By package: the paths that the example imports from it. The tokenizer is too large to ship twice. */
const BUNDLED: Record<string, string[]> = { "@anthropic-ai/sdk": [".", "./helpers/beta/zod"], zod: ["."] };
const BLANK_LINE = "//blank-line";

type Texts = Record<string, string>;

const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;

/** `programs` describes dist/node. Resolves to the files that were bundled. */
export async function buildPlayground(programs: Metafile): Promise<string[]> {
  const { texts: packages, inputs } = await bundledPackages();
  const tokenizer = tokenizerIn(programs);
  const texts: Texts = {
    ...packages,
    "node_modules/gpt-tokenizer/package.json": json({
      name: "gpt-tokenizer",
      exports: { "./encoding/o200k_base": `./${basename(tokenizer.entry)}` },
    }),
    "node_modules/THIRD-PARTY-NOTICES.txt": noticesFor([...inputs, `node_modules/${TOKENIZER}`]),
    "package.json": json({ name: "research-agent", private: true, type: "module" }),
    ".gitignore": "node_modules\n",
    "README.md": await readFile("docs/tutorial.md", "utf8"),
    "transcript.json": await readFile(join(SOURCE, "transcript.json"), "utf8"),
  };
  for (const path of globSync("**/*.ts", { cwd: SOURCE }).sort())
    texts[path.replace(/\.ts$/, ".mjs")] = await withoutTypes(await readFile(join(SOURCE, path), "utf8"));
  const borrowed = Object.fromEntries(
    tokenizer.files.map((file) => [`node_modules/gpt-tokenizer/${basename(file)}`, `node/${basename(file)}`]),
  );
  await writeFile(
    join("dist", PLAYGROUND_FILE),
    JSON.stringify({ version: 1, texts, borrowed } satisfies PackedPlayground),
  );
  return inputs;
}

/** The user reads this code. Unlike esbuild, TypeScript keeps comments, and so blank lines pass as comments. */
function withoutTypes(source: string): Promise<string> {
  const { outputText } = ts.transpileModule(source.replace(/(?<=\n)\r?\n/g, `${BLANK_LINE}\n`), {
    compilerOptions: { target: ts.ScriptTarget.ES2023, module: ts.ModuleKind.ESNext },
  });
  const code = outputText.replaceAll(BLANK_LINE, "").replace(/(from "\.[^"]+)"/g, '$1.mjs"');
  return format(code, { ...manifest.prettier, parser: "babel" });
}

async function bundledPackages(): Promise<{ texts: Texts; inputs: string[] }> {
  const texts: Texts = {};
  const entryPoints: Texts = {};
  for (const [name, paths] of Object.entries(BUNDLED)) {
    const fileOf = (path: string): string => (path === "." ? "./index" : path);
    for (const path of paths) entryPoints[name + fileOf(path).slice(1)] = name + path.slice(1);
    const exports = Object.fromEntries(paths.map((path) => [path, `${fileOf(path)}.mjs`]));
    texts[`node_modules/${name}/package.json`] = json({ name, exports });
  }
  const { outputFiles, metafile } = await build({
    entryPoints,
    bundle: true,
    minify: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    outdir: "unwritten",
    outExtension: { ".js": ".mjs" },
    write: false,
    metafile: true,
    logLevel: "warning",
  });
  for (const { path, text } of outputFiles)
    texts[`node_modules/${relative("unwritten", path).replaceAll(sep, "/")}`] = text;
  return { texts, inputs: Object.keys(metafile.inputs) };
}

/** The file that our own `import()` of the tokenizer loads, and all that it imports. */
function tokenizerIn({ outputs }: Metafile): { entry: string; files: string[] } {
  const entry = Object.keys(outputs).find((path) => outputs[path]?.entryPoint?.endsWith("/o200k_base.js"));
  if (!entry) throw new Error(`dist/node has no file for ${TOKENIZER}, which the playground needs.`);
  const files = new Set([entry]);
  for (const file of files)
    for (const { path, external } of outputs[file]?.imports ?? []) if (!external) files.add(path);
  return { entry, files: [...files] };
}
