import { execFileSync } from "node:child_process";
import { PYTHON } from "./python";

/** Python's SQLite writes the database. It stops without closing, so what is in the write-ahead log stays there. */
const WRITER = `
import json, os, sqlite3, sys
database = sqlite3.connect(sys.argv[1], isolation_level=None)
for sql, *values in json.load(sys.stdin.buffer):
    database.execute(sql, values).fetchall()
os._exit(0)`;

/** Each statement is SQL, or a list of SQL and its values. */
export function writeDatabase(path, statements) {
  const input = JSON.stringify(statements.map((statement) => [statement].flat()));
  execFileSync(PYTHON, ["-c", WRITER, path], { input });
}
