// Finds the file behind an import in TypeScript or JavaScript.
import fs from "node:fs";
import { join, relative } from "node:path";
import { ResolverFactory, type ResolveOptions, type Resolver } from "enhanced-resolve";
import { foldersUp, perKey, type Layout } from "./layout";

/** The resolver gives up on a BOM, and on a tsconfig that extends a package which is not installed. */
function readJson(path: string): Buffer {
  const isMissingBase = !path.endsWith("package.json") && !fs.existsSync(path);
  return Buffer.from(isMissingBase ? "{}" : new TextDecoder().decode(fs.readFileSync(path)));
}

const OPTIONS: ResolveOptions = {
  fileSystem: { ...fs, readFileSync: readJson } as unknown as ResolveOptions["fileSystem"],
  useSyncFileSystemCalls: true,
  extensions: [".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"],
  extensionAlias: {
    ".js": [".ts", ".tsx", ".js", ".jsx"],
    ".jsx": [".tsx", ".jsx"],
    ".mjs": [".mts", ".mjs"],
    ".cjs": [".cts", ".cjs"],
  },
  conditionNames: ["source", "development", "import", "require", "node"],
  // Other people's packages are never followed, and the project's own are found without them.
  modules: [],
};
const BUILT = /^(dist|build|lib|out)\b(\/(esm|cjs|src)\b)?/;

export function scriptModules(layout: Layout): (folder: string, module: string) => string | undefined {
  const resolverWith = perKey((configFile): Resolver =>
    ResolverFactory.createResolver({
      ...OPTIONS,
      tsconfig: configFile !== "" && { configFile, references: "auto" },
    }),
  );
  function resolveFrom(folder: string, module: string, configFile = ""): string | undefined {
    try {
      return resolverWith(configFile).resolveSync({}, folder, module) || undefined;
    } catch {
      return undefined;
    }
  }

  /** A package's manifest mostly points at what a build would write, so its source is looked for. */
  function inWorkspace(folder: string, module: string): string | undefined {
    const [, name = "", subpath = ""] = /^((?:@[^/]+\/)?[^/]+)\/?(.*)/.exec(module) ?? [];
    const home = layout.workspacesIn(layout.rootOf(folder)).get(name);
    if (home === undefined) return undefined;
    const exported = resolveFrom(home, module) ?? resolveFrom(home, `./${subpath}`);
    const path = exported === undefined ? subpath : relative(home, exported).replaceAll("\\", "/");
    if (exported !== undefined && !BUILT.test(path)) return exported;
    return resolveFrom(home, `./src/${path.replace(BUILT, "")}`) ?? exported;
  }

  return (folder, module) => {
    if (module.startsWith(".")) return resolveFrom(folder, module);
    if (module.includes(":")) return undefined;
    const config = foldersUp(folder)
      .flatMap((it) => [join(it, "tsconfig.json"), join(it, "jsconfig.json")])
      .find(layout.exists);
    return resolveFrom(folder, module, config) ?? inWorkspace(folder, module);
  };
}
