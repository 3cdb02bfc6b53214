// opencode keeps its sessions in a database. A run is a file, so each session is copied to one, as `opencode export` gives it.
import { hash } from "node:crypto";
import { mkdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { join, resolve } from "node:path";
import { cacheFolder } from "../../files/cache-folder";
import { writeWhole } from "../../files/write-whole";
import { asObject, asText, parseJson, type JsonObject } from "../../importers/json";
import { Database, type Row } from "../../io/sqlite/database";
import { namesIn, withinAny, type RunFile, type Search, type Whereabouts } from "./run-files";

const COPIES_FOLDER = "opencode-sessions.v1";
const MAX_SESSIONS = 200;

/** By database: its files as of the last look, and the state that they were found in. */
const lastLooks = new Map<string, { stamp: string; files: RunFile[] }>();

export async function opencodeFiles({ folders, env, home }: Whereabouts): Promise<Search> {
  const data = resolve(env.XDG_DATA_HOME || join(home, ".local", "share"), "opencode");
  const names = env.OPENCODE_DB
    ? [env.OPENCODE_DB]
    : (await namesIn(data)).filter((name) => /^opencode(-.+)?\.db$/.test(name));
  const files: RunFile[] = [];
  for (const path of names.map((name) => resolve(data, name))) {
    try {
      const states = [path, `${path}-wal`].map((file) => statSync(file, { throwIfNoEntry: false }));
      const stamp = JSON.stringify([folders, states.map((state) => [state?.size, state?.mtimeMs])]);
      if (lastLooks.get(path)?.stamp !== stamp)
        lastLooks.set(path, { stamp, files: await copySessions(path, folders) });
    } catch {
      // A database that is damaged or in mid-write must not cost the list its other runs. The next look tries again.
    }
    files.push(...(lastLooks.get(path)?.files ?? []));
  }
  return { places: [data], files };
}

async function copySessions(path: string, folders: string[]): Promise<RunFile[]> {
  const copies = join(cacheFolder(), COPIES_FOLDER, hash("sha256", path).slice(0, 16));
  const earlier = await namesIn(copies);
  const database = new Database(path);
  try {
    // Version 2 leaves the old tables as they were, and takes their sessions over under the same ids.
    const all = ["session", "session_v2"].flatMap((table) =>
      database.rows(table).map((row): Row => ({ ...row, table })),
    );
    const sessions = new Map(all.map((session) => [`${asText(session.id)}.json`, session]));
    const isOurs = withinAny(folders);
    const files = [...sessions]
      // An id must not be able to name a path.
      .filter(([name, { directory }]) => /^[\w-]+\.json$/.test(name) && isOurs(asText(directory)))
      .sort(([, a], [, b]) => Number(b.time_updated) - Number(a.time_updated))
      .slice(0, MAX_SESSIONS)
      .flatMap(([name, session]) => copySession(database, session, join(copies, name)) ?? []);
    for (const name of earlier)
      if (name.endsWith(".json") && !sessions.has(name)) rmSync(join(copies, name), { force: true });
    return files;
  } finally {
    database.pages.close();
  }
}

/** Undefined while the session has no message. The copy has the time of the session's last change. */
function copySession(database: Database, session: Row, path: string): RunFile | undefined {
  const rowsIn = (table: string): Array<() => Row> =>
    database.rowsWith(table, "session_id", asText(session.id));
  const isVersion2 = session.table === "session_v2";
  const rows = rowsIn(isVersion2 ? "session_message" : "message");
  const last = rows.at(-1)?.();
  if (!last) return undefined;
  const changed = Math.max(Number(session.time_updated), Number(last.time_updated));
  if (Math.round(statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? NaN) !== changed) {
    const messages = isVersion2 ? flatMessages(rows) : messagesWithParts(rows, rowsIn("part"));
    if (!database.pages.areCurrent) throw new Error("The database changed while it was read.");
    mkdirSync(join(path, ".."), { recursive: true, mode: 0o700 });
    const content = JSON.stringify({ info: infoOf(session), messages });
    writeWhole({ path, content, mode: 0o600, flush: false });
    utimesSync(path, new Date(), new Date(changed));
  }
  return { path, belongs: () => true, folder: asText(session.directory), needs: "title" };
}

function infoOf({ id, title, directory, parent_id, fork_session_id, time_created }: Row): JsonObject {
  return {
    id,
    directory,
    parentID: parent_id ?? undefined,
    title: title || id,
    fork: fork_session_id ? { sessionID: fork_session_id } : undefined,
    time: { created: time_created },
  };
}

const fieldsOf = ({ id, data }: Row): JsonObject => ({ id, ...asObject(parseJson(asText(data))) });

function flatMessages(rows: Array<() => Row>): JsonObject[] {
  return rows
    .map((read) => read())
    .sort((a, b) => Number(a.seq) - Number(b.seq))
    .map((row) => ({ type: row.type, ...fieldsOf(row) }));
}

function messagesWithParts(messageRows: Array<() => Row>, partRows: Array<() => Row>): JsonObject[] {
  const byId = (a: Row, b: Row): number => (asText(a.id) < asText(b.id) ? -1 : 1);
  const rows = messageRows
    .map((read) => read())
    .sort((a, b) => Number(a.time_created) - Number(b.time_created) || byId(a, b));
  const messages = new Map(rows.map((row) => [row.id, { info: fieldsOf(row), parts: [] as JsonObject[] }]));
  for (const part of partRows.map((read) => read()).sort(byId))
    messages.get(part.message_id)?.parts.push(fieldsOf(part));
  return [...messages.values()];
}
