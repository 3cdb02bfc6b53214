import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Database } from "../../src/io/sqlite/database";
import { hasPython } from "../support/python";
import { writeDatabase } from "../support/sqlite";
import { scratchFolder } from "../support/transcripts";

const NUMBERS = [0, 1, -1, 300, -70_000, 2 ** 30, 1767225600000, 2 ** 50, null];
/** Lengths on both sides of every limit for a page of 512 bytes, and keys that overflow an index's. */
const rows = Array.from({ length: 1500 }, (_, i) => ({
  owner: i % 100 ? `owner-${i % 7}` : "long".repeat(60),
  count: NUMBERS[i % NUMBERS.length],
  data: `é${"x".repeat(i)}`,
}));
const insert = ({ owner, count, data }) => ["INSERT INTO item VALUES (?, ?, ?)", owner, count, data];
const SETUP = [
  "PRAGMA page_size = 512",
  "PRAGMA journal_mode = WAL",
  "PRAGMA synchronous = OFF",
  "CREATE TABLE `item` (`owner` text DEFAULT 'a, (b', \"count\" decimal(9, 0), data text, CHECK (data != ''))",
  "CREATE INDEX some ON item (owner) WHERE count = 0",
  "CREATE INDEX by_owner ON `item` (`owner`)",
];

function opened(path) {
  const database = new Database(path);
  onTestFinished(() => database.pages.close());
  return database;
}

test.runIf(hasPython)(
  "rows are read from the file and from the log, whole or through an index, without what is not committed",
  () => {
    const path = join(scratchFolder(), "a.db");
    writeDatabase(path, [
      ...[...SETUP, "BEGIN", ...rows.slice(0, 1400).map(insert), "COMMIT", "PRAGMA wal_checkpoint"],
      ...rows.slice(1400).map(insert),
      ...["PRAGMA cache_size = 1", "BEGIN", "UPDATE item SET count = 5"],
    ]);
    const database = opened(path);
    expect(database.rows("item")).toEqual(rows);
    for (const owner of ["owner-0", "owner-3", "owner-6", rows[0].owner, "nobody", "zed"])
      expect(database.rowsWith("item", "owner", owner).map((read) => read())).toEqual(
        rows.filter((row) => row.owner === owner),
      );
    expect(database.rows("missing")).toEqual([]);
  },
);

test.runIf(hasPython)("a half-written commit is left out, and another kind of file is refused", () => {
  const folder = scratchFolder({ "b.db": "not a database" });
  const path = join(folder, "a.db");
  writeDatabase(path, [...SETUP, ...rows.slice(1, 3).map(insert)]);
  const log = readFileSync(`${path}-wal`);
  log[log.length - 1] ^= 1;
  writeFileSync(`${path}-wal`, log);
  expect(opened(path).rows("item")).toEqual([rows[1]]);
  expect(() => new Database(join(folder, "b.db"))).toThrow("not a SQLite database");
});
