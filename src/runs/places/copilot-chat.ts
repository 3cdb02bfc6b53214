// Copilot Chat keeps a workspace's chats in a folder named by a hash, beside a file that names the workspace.
import { dirname, join, posix, resolve, win32 } from "node:path";
import { fileURLToPath } from "node:url";
import { parse as parseWithComments } from "jsonc-parser";
import pMap from "p-map";
import { asObject, asObjects, asText, parseJson } from "../../importers/json";
import type { EditorStorage, UserFolder } from "./editor-folders";
import { cachedReader, FEW_AT_ONCE } from "./small-files";
import { isWindowsPath, logsIn, namesIn, withinAny, type Search, type Whereabouts } from "./run-files";

const readWorkspace = cachedReader((text) => asObject(parseJson(text)));
const readRoots = cachedReader((text) => asObjects(asObject(parseWithComments(text)).folders));

export async function copilotChatFiles(
  { folders }: Whereabouts,
  users: UserFolder[],
  editor: EditorStorage | undefined,
): Promise<Search> {
  const isOurs = withinAny(folders);
  // The window's own storage needs no file to name it, and on a remote host has none.
  const stores = new Set(editor?.workspace ? [resolve(editor.workspace, "..")] : []);
  for (const { path, isServer } of users) {
    const storage = join(path, "workspaceStorage");
    const all = (await namesIn(storage)).map((hash) => join(storage, hash));
    const roots = await pMap(all, (store) => rootsOf(store, isServer), FEW_AT_ONCE);
    for (const store of all.filter((_store, position) => roots[position]?.some(isOurs))) stores.add(store);
  }
  const places = [...stores].map((store) => join(store, "chatSessions"));
  const paths = (await Promise.all(places.map(logsIn))).flat();
  return {
    places:
      places.length > 0
        ? places
        : users.map(({ path }) => join(path, "workspaceStorage", "*", "chatSessions")),
    files: paths.map((path) => ({ path, belongs: () => true, needs: "title" })),
  };
}

/** The first folder of the workspace whose store holds this chat. */
export async function copilotChatProject(path: string): Promise<string | undefined> {
  return (await rootsOf(resolve(path, "..", ".."), true))[0];
}

/** The folders of the workspace that a store is for. */
async function rootsOf(store: string, isServer: boolean): Promise<Array<string | undefined>> {
  const { folder, workspace } = (await readWorkspace(join(store, "workspace.json"))) ?? {};
  const file = pathOf(workspace, isServer);
  if (file === undefined) return [pathOf(folder, isServer)];
  const paths = isWindowsPath(file) ? win32 : posix;
  return ((await readRoots(file)) ?? []).map(({ path, uri }) =>
    typeof path === "string" ? paths.resolve(dirname(file), path) : pathOf(uri, isServer),
  );
}

/** Undefined for a folder on another machine. */
function pathOf(uri: unknown, isServer: boolean): string | undefined {
  const local = isServer ? asText(uri).replace(/^vscode-remote:\/\/[^/]*/, "file://") : asText(uri);
  try {
    return fileURLToPath(local, { windows: /^file:\/\/(\/[a-z](:|%3A)|[^/])/i.test(local) });
  } catch {
    return undefined;
  }
}
