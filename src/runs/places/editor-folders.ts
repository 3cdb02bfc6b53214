// The user folders of VS Code and its relatives, where Copilot Chat and Cline keep their logs.
import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { namesIn, type Whereabouts } from "./run-files";

/** The folders that the editor gives this extension. */
export interface EditorStorage {
  global: string;
  workspace?: string | undefined;
}

export interface UserFolder {
  path: string;
  /** A server names its own machine's folders by remote URIs. */
  isServer: boolean;
}

const SERVER_HOME = /^\..+-(server(-insiders|-oss)?|remote)$/;

/** Those that exist, the window's own first. Never empty: with none, it is where VS Code's would be. */
export async function userFolders(
  { env, home }: Whereabouts,
  platform: NodeJS.Platform,
  editor: EditorStorage | undefined,
): Promise<UserFolder[]> {
  const settings = settingsFolder(env, home, platform);
  // Any program's name will do, since a fork changes it.
  const programsIn = async (folder: string): Promise<string[]> =>
    (await namesIn(folder)).map((name) => join(folder, name));
  const flatpaks = await programsIn(join(home, ".var", "app"));
  const desktops = [
    ...(env.VSCODE_PORTABLE ? [join(env.VSCODE_PORTABLE, "user-data")] : []),
    ...(await Promise.all([settings, ...flatpaks.map((app) => join(app, "config"))].map(programsIn))).flat(),
  ];
  const servers = [
    ...(await namesIn(home)).filter((name) => SERVER_HOME.test(name)).map((name) => join(home, name, "data")),
    platform === "win32"
      ? join(env.LOCALAPPDATA || join(home, "AppData", "Local"), "code-server", "Data")
      : join(env.XDG_DATA_HOME || join(home, ".local", "share"), "code-server"),
  ];
  const serverUsers = servers.map((data) => resolve(data, "User"));
  const others = [...desktops.map((data) => resolve(data, "User")), ...serverUsers];
  const paths = [...(editor ? [userFolderOf(editor)] : []), ...others.filter((path) => existsSync(path))];
  return [...new Set(paths.length > 0 ? paths : [resolve(settings, "Code", "User")])].map((path) => ({
    path,
    isServer: serverUsers.includes(path),
  }));
}

function settingsFolder(env: NodeJS.ProcessEnv, home: string, platform: NodeJS.Platform): string {
  if (platform === "win32") return env.APPDATA || join(home, "AppData", "Roaming");
  if (platform === "darwin") return join(home, "Library", "Application Support");
  return env.XDG_CONFIG_HOME || join(home, ".config");
}

/** From `User/globalStorage/<extension>`, or `User/profiles/<profile>/globalStorage/<extension>`. */
function userFolderOf({ global }: EditorStorage): string {
  const profile = resolve(global, "..", "..");
  return basename(dirname(profile)) === "profiles" ? resolve(profile, "..", "..") : profile;
}
