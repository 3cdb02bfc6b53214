// The user's source files, each parsed once, and the imports between them.
import { statSync } from "node:fs";
import { basename, dirname, parse, relative } from "node:path";
import { importedModules } from "../syntax/bindings";
import { isSameLanguage, languageOf, Parsers, type Parse } from "../syntax/parser";
import type { Answers, Modules, PickWords, SourceFile, Texts, WordIndex } from "../syntax/tree";
import { readSourceText } from "./files";
import { isTestFrom, Layout, perKey } from "./layout";
import { pythonModules } from "./python-modules";
import { scriptModules } from "./script-modules";

/** A parsed file takes some sixty times the memory of its text. */
const MAX_PARSED_CHARACTERS = 2_000_000;
/** How long the folders are taken to be as they were. A file's own text is checked for every question. */
const LAYOUT_LIFE_MS = 5000;

export class Project implements Modules {
  private readonly parsers: Parsers;
  /** The one used longest ago is first. */
  private readonly parsed = new Map<string, SourceFile>();
  /** By what picked them, then by path. */
  private readonly words = new Map<PickWords, Map<string, { stamp: string; words: string[] }>>();
  texts: Texts = new Map();
  answers: Answers = [];
  private onDisk = perKey(readSourceText);
  private view = viewOfDisk();
  private isDiskFixed = false;

  constructor(wasmFolder: string) {
    this.parsers = new Parsers(wasmFolder);
  }

  /**
   * Begins a question about one file. Until the next, every file that is reached keeps its identity. Once this has
   * resolved, nothing else about files of that language needs to be awaited.
   */
  async open(path: string, text: string, unsaved: Texts = new Map()): Promise<SourceFile> {
    await this.parsers.load(path);
    const texts = new Map(unsaved).set(path, text);
    const isSameQuestion = this.isDiskFixed && texts.size === this.texts.size && this.holds(texts);
    if (!isSameQuestion) {
      this.texts = texts;
      this.answers = [];
      this.onDisk = perKey(readSourceText);
      this.refreshView();
      this.makeRoom();
    }
    return this.version(path, text);
  }

  /** For a command that only reads: one look at the folders then serves its whole run. */
  keepLayout(): void {
    this.isDiskFixed = true;
  }

  /** Parses other versions of a file, which the rest of the project does not see. */
  parserFor(path: string): Parse {
    return (text) => this.parsers.parse(path, text, this);
  }

  /** Answers as if these texts were saved. */
  withTexts<T>(texts: Texts, ask: () => T): T {
    if (this.holds(texts)) return ask();
    const before = { texts: this.texts, answers: this.answers };
    this.texts = new Map([...before.texts, ...texts]);
    this.answers = [];
    try {
      return ask();
    } finally {
      Object.assign(this, before);
    }
  }

  file(path: string): SourceFile | undefined {
    const text = languageOf(path) && (this.texts.get(path) ?? this.onDisk(path));
    return text === undefined ? undefined : this.version(path, text);
  }

  imported(from: SourceFile, module: string): SourceFile | undefined {
    const path = this.view.importsFrom(from.path)(module);
    // An index file may import from itself what it passes on. Python's `from . import x` there means a submodule.
    if (path === from.path) return from.dialect.hasSubmodules ? undefined : from;
    return path === undefined ? undefined : this.file(path);
  }

  importersOf(file: SourceFile): SourceFile[] {
    const { layout } = this.view;
    const folder = dirname(file.path);
    const { name } = parse(file.path);
    const isIndex = /^(index|__init__)$/.test(name);
    const word = isIndex ? basename(folder.replace(/[\\/]src$/, "")) : name;
    // Parsing is what takes the time, so a file is first asked whether it could name this one at all.
    const mayImport = (path: string): boolean =>
      (isIndex && path.startsWith(folder)) ||
      this.wordsIn(path, importLines).some((line) => line.includes(word));
    return layout
      .sourcesLike(file.path, layout.rootOf(folder))
      .filter((path) => path !== file.path && mayImport(path))
      .flatMap((path) => this.file(path) ?? [])
      .filter((other) => importedModules(other).map(this.view.importsFrom(other.path)).includes(file.path));
  }

  naming(file: SourceFile, pick: PickWords, words: ReadonlySet<string>, limit = Infinity): SourceFile[] {
    const { layout } = this.view;
    return layout
      .sourcesLike(file.path, layout.packageOf(dirname(file.path)))
      .map((path) => ({ path, hits: this.wordsIn(path, pick).filter((it) => words.has(it)).length }))
      .filter(({ path, hits }) => hits > 0 && path !== file.path && !isTestFrom(file.path, path))
      .sort((a, b) => b.hits - a.hits)
      .slice(0, limit)
      .flatMap(({ path }) => this.file(path) ?? []);
  }

  indexOf(path: string, pick: PickWords): WordIndex {
    this.refreshView();
    const { layout, indexes } = this.view;
    const root = layout.rootOf(dirname(path));
    const known = indexes.find((it) => it.root === root && it.pick === pick);
    if (known) return known.index;

    const index = new Map<string, string[]>();
    for (const other of layout.sourcesLike(path, root))
      for (const word of this.savedWords(other, pick))
        if (!index.get(word)?.push(other)) index.set(word, [other]);
    indexes.push({ root, pick, index });
    return index;
  }

  private holds(texts: Texts): boolean {
    return [...texts].every(([path, text]) => this.texts.get(path) === text);
  }

  private refreshView(): void {
    if (!this.isDiskFixed && Date.now() - this.view.time > LAYOUT_LIFE_MS) this.view = viewOfDisk();
  }

  private version(path: string, text: string): SourceFile {
    const known = this.parsed.get(path);
    const file = known?.text === text ? known : this.parsers.parse(path, text, this);
    this.parsed.delete(path);
    this.parsed.set(path, file);
    return file;
  }

  private makeRoom(): void {
    let size = Array.from(this.parsed.values()).reduce((sum, { text }) => sum + text.length, 0);
    for (const [path, { text }] of this.parsed) {
      if (size <= MAX_PARSED_CHARACTERS) return;
      size -= text.length;
      this.parsed.delete(path);
    }
  }

  private wordsIn(path: string, pick: PickWords): string[] {
    const unsaved = this.texts.get(path);
    return unsaved === undefined ? this.savedWords(path, pick) : pick(unsaved, path);
  }

  private savedWords(path: string, pick: PickWords): string[] {
    const byPath = this.words.get(pick) ?? new Map<string, { stamp: string; words: string[] }>();
    this.words.set(pick, byPath);
    const { layout, stampOf } = this.view;
    if (byPath.get(path)?.stamp !== stampOf(path)) {
      const words = pick(readSourceText(path) ?? "", relative(layout.rootOf(dirname(path)), path));
      // They are cloned, since a match would keep the whole text alive.
      byPath.set(path, { stamp: stampOf(path), words: structuredClone(words) });
    }
    return byPath.get(path)?.words ?? [];
  }
}

const importLines: PickWords = (text) =>
  text.match(/\b(from|import|require)\b(?:[^\n(]{0,300}\([^)]{0,2000}\)|[^\n]{0,300})/g) ?? [];

interface View {
  time: number;
  layout: Layout;
  indexes: Array<{ root: string; pick: PickWords; index: WordIndex }>;
  importsFrom: (path: string) => (module: string) => string | undefined;
  stampOf: (path: string) => string;
}

function viewOfDisk(): View {
  const layout = new Layout();
  const perFolder = (resolve: ReturnType<typeof pythonModules>): View["importsFrom"] =>
    perKey((folder) => perKey((module) => resolve(folder, module)));
  const [python, scripts] = [perFolder(pythonModules(layout)), perFolder(scriptModules(layout))];
  return {
    time: Date.now(),
    layout,
    indexes: [],
    importsFrom: perKey((from) => {
      const resolve = (languageOf(from) === "python" ? python : scripts)(dirname(from));
      return perKey((module) => {
        const path = resolve(module);
        return path !== undefined && isSameLanguage(path, from) ? path : undefined;
      });
    }),
    stampOf: perKey((path) => {
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats ? `${stats.size} ${stats.mtimeMs}` : "";
    }),
  };
}
