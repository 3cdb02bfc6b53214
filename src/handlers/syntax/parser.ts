import { extname, join } from "node:path";
import { Language as Grammar, Parser } from "@vscode/tree-sitter-wasm";
import { IncrementalParser } from "./incremental";
import { SourceFile, type Language, type Modules } from "./tree";

type GrammarName = "typescript" | "tsx" | "python";

/** The TSX grammar reads JavaScript too. Plain TypeScript has its own, because `<T>x` is a cast there. */
const KINDS: Record<string, [Language, GrammarName]> = {
  ".ts": ["typescript", "typescript"],
  ".mts": ["typescript", "typescript"],
  ".cts": ["typescript", "typescript"],
  ".tsx": ["typescript", "tsx"],
  ".js": ["javascript", "tsx"],
  ".mjs": ["javascript", "tsx"],
  ".cjs": ["javascript", "tsx"],
  ".jsx": ["javascript", "tsx"],
  ".py": ["python", "python"],
};

export const SOURCE_EXTENSIONS = Object.keys(KINDS);

export function languageOf(path: string): Language | undefined {
  return KINDS[extname(path).toLowerCase()]?.[0];
}

/** Parses text as the file that it was made for. */
export type Parse = (text: string) => SourceFile;

const grammarOf = (path: string): GrammarName | undefined => KINDS[extname(path).toLowerCase()]?.[1];

/** TypeScript and JavaScript import each other. */
export function isSameLanguage(path: string, other: string): boolean {
  return grammarOf(path) !== undefined && (grammarOf(path) === "python") === (grammarOf(other) === "python");
}

let runtime: Promise<void> | undefined;
const grammars = new Map<GrammarName, Promise<Grammar>>();

export class Parsers {
  private readonly loaded = new Map<GrammarName, IncrementalParser>();

  /** `wasmFolder` holds tree-sitter and its grammars. */
  constructor(private readonly wasmFolder: string) {}

  /** Loads the grammars for a file and for all that it may import. */
  async load(path: string): Promise<void> {
    if (!grammarOf(path)) throw new Error(`${path} is not TypeScript, JavaScript or Python.`);
    await (runtime ??= Parser.init({ locateFile: (file: string) => join(this.wasmFolder, file) }));
    for (const name of grammarOf(path) === "python"
      ? (["python"] as const)
      : (["typescript", "tsx"] as const)) {
      const loading = grammars.get(name) ?? Grammar.load(join(this.wasmFolder, `tree-sitter-${name}.wasm`));
      grammars.set(name, loading);
      const grammar = await loading;
      if (!this.loaded.has(name)) this.loaded.set(name, new IncrementalParser(grammar));
    }
  }

  parse(path: string, text: string, project: Modules): SourceFile {
    const [language, name] = KINDS[extname(path).toLowerCase()] ?? [];
    const parser = name && this.loaded.get(name);
    if (!language || !parser) throw new Error(`No grammar is loaded for ${path}.`);
    return parser.parse(new SourceFile(path, language, text, project));
  }
}
