// A scratch project that holds the fixtures of one language, and the checks that every rewritten one must pass.
import { spawnSync } from "node:child_process";
import { copyFileSync, cpSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect } from "vitest";
import { tokensOf } from "../runtime/helpers";
import { KINDS, textOf } from "../runtime/texts";
import { cli } from "../support/cli";
import { Reader } from "./reader";

export const NODE_MODULES = join(import.meta.dirname, "../../node_modules");
export const SECTIONS = KINDS.flatMap((kind) =>
  Array(4).fill(textOf(kind, /prose|code/.test(kind) ? 18_000 : 1700)),
);
export const DOCUMENT = SECTIONS.join("\f");

export function createProject(language) {
  const outer = mkdtempSync(join(tmpdir(), "frameworks-"));
  const folder = join(outer, "project");
  afterAll(() => rmSync(outer, { recursive: true, force: true }));
  cpSync(join(import.meta.dirname, "fixtures", language), folder, { recursive: true });
  symlinkSync(NODE_MODULES, join(outer, "node_modules"), "junction");
  symlinkSync(join(import.meta.dirname, "node_modules"), join(folder, "node_modules"), "junction");
  writeFileSync(join(folder, "doc.txt"), DOCUMENT);
  return folder;
}

/** Each fixture once for each of its fixes, under a name of its own. */
export const casesOf = (fixtures) =>
  fixtures.flatMap(([fixture, drive, fixes = ["page", "artifact"]]) =>
    fixes.map((fix) => ({ fixture, drive, fix, file: fixture.replace(".", `_${fix}.`) })),
  );

export function rewrite(folder, { fixture, fix, file }) {
  copyFileSync(join(folder, fixture), join(folder, file));
  const tool = fix === "server" ? [] : ["--tool", "read_doc"];
  const { status, stderr } = cli(folder, "fix", file, ...tool, "--as", fix, "--write");
  expect(status, stderr).toBe(0);
}

export function expectToPass(folder, program, ...args) {
  const env = { PATH: process.env.PATH, HOME: folder, USERPROFILE: folder };
  const { status, stdout, stderr } = spawnSync(program, args, { cwd: folder, env, encoding: "utf8" });
  expect(status, stdout + stderr).toBe(0);
}

export async function expectToPageThrough(folder, { drive, fix }, command) {
  const reader = new Reader();
  const stderr = await drive(command, folder, reader);
  expect(Buffer.byteLength(DOCUMENT)).toBeGreaterThanOrEqual(200_000);
  expect(reader.bodies.join("") === DOCUMENT, "the pages join to the document").toBe(true);
  expect(Math.max(...reader.results.map(tokensOf))).toBeLessThanOrEqual(2000);
  expect([...reader.called]).toEqual(fix === "page" ? ["read_doc"] : ["read_doc", "read_page"]);
  expect(stderr.match(/handler ran/g)).toHaveLength(1);
}
