// Runs each built helper in a process of its own, with a scratch home, behind one interface.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { expect, onTestFinished } from "vitest";
import { shapeOf } from "../../src/importers/builder/shape";
import { estimateText } from "../../src/tokens/estimate";
import { hasPython, PYTHON } from "../support/python";

export const RUNTIME = join(import.meta.dirname, "../../dist/runtime");
export const HEADER =
  /^\[Page (\d+) of (\d+)\. (?:Next: call (\S+) with (the same arguments plus )?(\{"page_ref":"[^"]*"\})|End)\](?: \[(.*)\])?\n/;
export const UNKNOWN =
  "[Unknown or expired page_ref. Repeat the original call without page_ref if it is safe to run again.]";

const COMMANDS = { JavaScript: [process.execPath, "driver.mjs"], Python: [PYTHON, "driver.py"] };
export const LANGUAGES = hasPython ? ["JavaScript", "Python"] : ["JavaScript"];

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "paging-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function start(language, env = {}) {
  const [program, driver] = COMMANDS[language];
  const home = env.HOME ?? scratchFolder();
  const child = spawn(program, [join(import.meta.dirname, driver)], {
    cwd: home,
    env: {
      PATH: process.env.PATH,
      HOME: home,
      USERPROFILE: home,
      PYTHONUTF8: "1",
      PYTHONPATH: RUNTIME,
      PYTHONDONTWRITEBYTECODE: "1",
      ...env,
    },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const closed = once(child, "close");
  onTestFinished(async () => {
    child.stdin.end();
    await closed;
  });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();

  /** Gives back the very argument when the helper did, so that `toBe` can tell. */
  async function call(name, ...args) {
    child.stdin.write(`${JSON.stringify([name, args])}\n`);
    const [result, isSame, isIntact] = JSON.parse((await lines.next()).value);
    expect(isIntact, "the input is not changed").toBe(true);
    return isSame ? args[0] : result;
  }
  const readPage = (...args) => call("readPage", ...args);
  async function pagesFrom(first) {
    const pages = [first];
    for (let ref = nextRef(first); ref; ref = nextRef(pages.at(-1))) pages.push(await readPage(ref));
    return pages;
  }
  const whole = async (first) => (await pagesFrom(first)).map(bodyOf).join("");
  return {
    home,
    readPage,
    pagesFrom,
    usePager: (options) => call("usePager", options),
    paginate: (...args) => call("paginate", ...args),
    paginateList: (...args) => call("paginateList", ...args),
    whole,
    /** The whole answer to a request about the result that `first` is a page of. */
    ask: async (first, request) => whole(await readPage(`${idOf(first)}:${request}`)),
  };
}

export function nextRef(page) {
  expect(page).toMatch(HEADER);
  const hint = HEADER.exec(page)[5];
  return hint && JSON.parse(hint).page_ref;
}

export const idOf = (page) => /[0-9a-f]{32}/.exec(page)[0];
export const guideOf = (page) => HEADER.exec(page)[6];
export const bodyOf = (page) => page.replace(HEADER, "");

/**
 * In the heaviest family, with the heaviest framing (23 + 15 / 2): o200k by its real tokenizer, and Claude, which
 * has no public one, as the profiler would show it.
 */
export function tokensOf(value) {
  const text = typeof value === "string" ? value : JSON.stringify(value);
  return Math.max(claudeTokensOf(text), o200kTokensOf(text)) + 30.5;
}

export const claudeTokensOf = (text) =>
  Math.max(...["claude", "claude-4.7"].map((family) => estimateText(shapeOf(text), family)));
export const o200kTokensOf = (text) => countTokens(text, { disallowedSpecial: new Set() });
