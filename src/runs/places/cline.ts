// Cline keeps a folder for each task: in the editor's storage, or lately in a home of its own.
import { join, resolve } from "node:path";
import pMap from "p-map";
import { asObject, asObjects, asString, parseJson } from "../../importers/json";
import type { UserFolder } from "./editor-folders";
import { cachedReader, FEW_AT_ONCE } from "./small-files";
import { namesIn, withinAny, type RunFile, type Search, type Whereabouts } from "./run-files";

const EXTENSION = "saoudrizwan.claude-dev";
const MESSAGES = ".messages.json";

const readTaskFolders = cachedReader(
  (text) =>
    new Map(asObjects(parseJson(text)).map((task) => [task.id, asString(task.cwdOnTaskInitialization)])),
);
const readSessionFolder = cachedReader((text) => asString(asObject(parseJson(text)).cwd));

export async function clineFiles({ folders, env, home }: Whereabouts, users: UserFolder[]): Promise<Search> {
  const data = resolve(env.CLINE_DATA_DIR || join(env.CLINE_DIR || join(home, ".cline"), "data"));
  const sessions = resolve(env.CLINE_SESSION_DATA_DIR || join(data, "sessions"));
  const stores = [...users.map(({ path }) => join(path, "globalStorage", EXTENSION)), data];
  const isOurs = withinAny(folders);
  // Where a list of tasks names a log's folder, the log of another folder is never opened.
  const filesOf = (paths: string[], cwd: string | undefined): RunFile[] => {
    if (cwd === undefined) return paths.map((path) => ({ path, belongs: isOurs, needs: "title and folder" }));
    return isOurs(cwd)
      ? paths.map((path) => ({ path, belongs: () => true, folder: cwd, needs: "title" }))
      : [];
  };

  const tasks = await pMap(
    stores,
    async (store) => {
      const cwds = await readTaskFolders(join(store, "state", "taskHistory.json"));
      return (await namesIn(join(store, "tasks"))).flatMap((id) =>
        filesOf([join(store, "tasks", id, "api_conversation_history.json")], cwds?.get(id)),
      );
    },
    FEW_AT_ONCE,
  );
  const newer = await pMap(
    await namesIn(sessions),
    async (id) => {
      const cwd = await readSessionFolder(join(sessions, id, `${id}.json`));
      if (cwd !== undefined && !isOurs(cwd)) return [];
      const names = (await namesIn(join(sessions, id))).filter((name) => name.endsWith(MESSAGES));
      const own = join(sessions, id, id + MESSAGES);
      return filesOf(
        names.map((name) => join(sessions, id, name)),
        cwd,
      ).map((file) => ({
        ...file,
        parentId: file.path === own ? undefined : id,
      }));
    },
    FEW_AT_ONCE,
  );
  return {
    places: [...stores.map((store) => join(store, "tasks")), sessions],
    files: [...tasks, ...newer].flat(),
  };
}
