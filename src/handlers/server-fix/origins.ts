// Follows what a call names back to a framework: through aliases, subclasses and the project's own modules.
import { existsSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { isFrom } from "../frameworks/declared/declaration";
import { bindingOf } from "../syntax/bindings";
import { importOf, isClass, resolve, type Import } from "../syntax/constants";
import { asCall, asMember, literalText, unwrap } from "../syntax/expressions";
import { SOURCE_EXTENSIONS, type Parse } from "../syntax/parser";
import type { Language, Node, SourceFile } from "../syntax/tree";
import { dialectOf, MAY_CREATE, type Maker } from "./makers";

const MAX_STEPS = 6;

export interface Origin {
  maker: Maker;
  /** The project's own classes on the way, which may take other options. */
  subclasses: Node[];
}

export class Origins {
  private readonly modules = new Map<string, Promise<SourceFile | undefined>>();

  constructor(private readonly parserFor: (path: string) => Promise<Parse>) {}

  async ofCallee(callee: Node): Promise<Origin | undefined> {
    const { object, name = "" } = asMember(callee) ?? {};
    const isFactory = ({ factories }: Maker): boolean => factories?.includes(name) ?? false;
    if (!object || !dialectOf(callee.file).makers.some(isFactory)) return this.of(callee, MAX_STEPS);
    const owner = await this.of(object, MAX_STEPS);
    return owner && isFactory(owner.maker) ? owner : undefined;
  }

  private async of(expression: Node, steps: number): Promise<Origin | undefined> {
    if (steps === 0) return undefined;
    const node = resolve(expression);
    const generic = node.is("subscript") ? node.child("value") : undefined;
    if (generic) return this.of(generic, steps - 1);
    if (isClass(node)) {
      for (const base of basesOf(node)) {
        const origin = await this.of(base, steps - 1);
        if (origin) return { ...origin, subclasses: [node, ...origin.subclasses] };
      }
      return undefined;
    }
    const source = importOf(node) ?? takenFromModule(node);
    const own = source && (await this.inProject(node.file, source));
    if (own) return this.of(own, steps - 1);
    const maker = dialectOf(node.file).makers.find(({ modules, names }) =>
      source ? modules.test(source.module) && names.includes(source.name) : isFrom(node, modules, ...names),
    );
    return maker && { maker, subclasses: [] };
  }

  /** The class that one of the project's own modules exports, or its import of it. */
  private async inProject(
    from: SourceFile,
    { module, name }: Import,
    steps = MAX_STEPS,
  ): Promise<Node | undefined> {
    if (steps === 0 || !/^_?[A-Z]|^default$/.test(name)) return undefined;
    const path = MODULE_PATHS[from.language](from.path, module).find(isFile);
    const file = path === undefined || path === from.path ? undefined : await this.read(path);
    if (!file) return undefined;
    if (name === "default") {
      const statement = file
        .nodesOfType("export_statement")
        .find(({ text }) => /^export\s+default/.test(text));
      return statement?.children.at(-1);
    }
    const local = file
      .nodesOfType("identifier", "type_identifier")
      .find((node) => node.text === name && bindingOf(node)?.scope === file.root);
    if (local) return local;
    for (const statement of file.nodesOfType("export_statement")) {
      const passedOn = statement.child("source");
      if (!passedOn || !(statement.text.includes(name) || statement.children.length === 1)) continue;
      const found = await this.inProject(file, { module: literalText(passedOn) ?? "", name }, steps - 1);
      if (found) return found;
    }
    return undefined;
  }

  read(path: string): Promise<SourceFile | undefined> {
    const parse = async (): Promise<SourceFile | undefined> => {
      const text = await readFile(path, "utf8").catch(() => "");
      return MAY_CREATE.test(text) || /\bexport \*/.test(text)
        ? (await this.parserFor(path))(text)
        : undefined;
    };
    const file = this.modules.get(path) ?? parse();
    this.modules.set(path, file);
    return file;
  }
}

function basesOf(owner: Node): Node[] {
  const heritage = owner.children.find((node) => node.is("class_heritage"))?.children[0];
  return (owner.child("superclasses") ?? heritage)?.children ?? [];
}

/** `require("m").Name`, `(await import("m")).Name`, and `const { Name } = namespace`. */
function takenFromModule(node: Node): Import | undefined {
  const definition = bindingOf(node)?.definitions[0];
  const { object, name } =
    definition?.kind === "value"
      ? { object: definition.value, name: definition.fields[0] }
      : (asMember(node) ?? {});
  if (!object || !name) return undefined;
  const load = asCall(unwrap(object));
  const specifier = load && /^(require|import)$/.test(load.callee.text) ? load.args[0] : undefined;
  const module = specifier ? literalText(specifier) : importOf(object)?.module;
  return module === undefined ? undefined : { module, name };
}

const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();

function scriptPaths(from: string, module: string): string[] {
  if (!module.startsWith(".")) return [];
  const stem = join(dirname(from), module.replace(/\.[cm]?[jt]sx?$/, ""));
  const extensions = SOURCE_EXTENSIONS.filter((extension) => extension !== ".py");
  return [stem, join(stem, "index")].flatMap((path) => extensions.map((extension) => path + extension));
}

function pythonPaths(from: string, module: string): string[] {
  const dots = /^\.*/.exec(module)?.[0].length ?? 0;
  const above = (levels: number): string => join(from, ...Array<string>(levels).fill(".."));
  const roots =
    dots > 0
      ? [above(dots)]
      : [1, 2, 3, 4, 5].map(above).filter((folder) => !existsSync(join(folder, "__init__.py")));
  return roots
    .map((root) => join(root, ...module.split(".")))
    .flatMap((stem) => [join(stem, "__init__.py"), `${stem}.py`]);
}

/** Where the project may keep a module that a file imports. */
const MODULE_PATHS: Record<Language, typeof scriptPaths> = {
  typescript: scriptPaths,
  javascript: scriptPaths,
  python: pythonPaths,
};
