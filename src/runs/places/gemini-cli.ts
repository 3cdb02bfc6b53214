// Gemini CLI keeps a folder for each project, named by a short name or, formerly, by the hash of its path.
import { hash } from "node:crypto";
import { basename, dirname, join, parse, resolve } from "node:path";
import pMap from "p-map";
import { asObject, parseJson } from "../../importers/json";
import { cachedReader, FEW_AT_ONCE } from "./small-files";
import {
  isWindowsPath,
  logsIn,
  namesIn,
  withinAny,
  type RunFile,
  type Search,
  type Whereabouts,
} from "./run-files";

const readRegistry = cachedReader((text) => Object.entries(asObject(asObject(parseJson(text)).projects)));
const readRoot = cachedReader((text) => text.trim());

export async function geminiCliFiles({ folders, env, home }: Whereabouts): Promise<Search> {
  const base = env.GEMINI_CLI_HOME || home;
  // Under the macOS sandbox it keeps them in the second.
  const searches = await Promise.all(
    [".gemini", ".cache/.gemini"].map((name) => search(resolve(base, name), folders)),
  );
  const places = searches.flatMap((found) => found.places);
  return {
    places: places.length > 0 ? places : [resolve(base, ".gemini", "tmp", "*", "chats")],
    files: searches.flatMap(({ files }) => files),
  };
}

async function search(config: string, folders: Whereabouts["folders"]): Promise<Search> {
  const projects = join(config, "tmp");
  const registry = (await readRegistry(join(config, "projects.json"))) ?? [];
  const registered = new Map(registry.map(([root, name]) => [name, root]));
  const names = await namesIn(projects);
  const roots = await pMap(
    names,
    async (name) => (await readRoot(join(projects, name, ".project_root"))) ?? registered.get(name),
    FEW_AT_ONCE,
  );
  const isOurs = withinAny(folders);
  const hashes = folders.flatMap(spellingsOf).map((folder) => hash("sha256", folder));
  const rootOf = (name: string): string | undefined =>
    roots[names.indexOf(name)] ??
    folders.find((folder) => spellingsOf(folder).some((spelling) => hash("sha256", spelling) === name));
  const places = [
    ...names.filter((name) => hashes.includes(name)),
    ...names.filter((_name, position) => isOurs(roots[position])),
  ].map((name) => join(projects, name, "chats"));

  // The move to short names copied the logs. The later copy is the one that goes on.
  const files = (
    await Promise.all(places.map((place) => sessionsIn(place, rootOf(basename(dirname(place))))))
  ).flat();
  return {
    places,
    files: [
      ...new Map(files.map((file) => [`${file.parentId ?? ""}/${parse(file.path).name}`, file])).values(),
    ],
  };
}

/** Unknown for a project that is named by its hash. */
export async function geminiCliProject(path: string): Promise<string | undefined> {
  const project = resolve(path, "..", "..");
  const registered = async (): Promise<string | undefined> =>
    (await readRegistry(resolve(project, "..", "..", "projects.json")))?.find(
      ([, name]) => name === basename(project),
    )?.[0];
  return (await readRoot(join(project, ".project_root"))) ?? registered();
}

/** The editor writes a drive letter in lower case, and a shell in upper case. */
function spellingsOf(folder: string): string[] {
  if (!isWindowsPath(folder)) return [folder];
  return [folder.charAt(0).toLowerCase(), folder.charAt(0).toUpperCase()].map(
    (drive) => drive + folder.slice(1),
  );
}

/** Subagents are in a folder named by their parent's id. */
async function sessionsIn(chats: string, root: string | undefined): Promise<RunFile[]> {
  const parents = (await namesIn(chats))
    .filter((name) => !name.includes("."))
    .map((name) => join(chats, name));
  const files = await pMap(
    [chats, ...parents],
    async (folder) => {
      const parentId = folder === chats ? undefined : basename(folder);
      return (await logsIn(folder)).map((path): RunFile => ({
        path,
        belongs: () => true,
        folder: root,
        needs: "title",
        parentId,
      }));
    },
    FEW_AT_ONCE,
  );
  return files.flat();
}
