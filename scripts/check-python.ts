// Runs Ruff or mypy, from pinned copies that it installs on first use: tsx scripts/check-python.ts ruff check
import { spawnSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

const PINS = ["ruff==0.17.8", "mypy==2.5.0"];

const isWindows = process.platform === "win32";
const cache = process.env["XDG_CACHE_HOME"] ?? join(homedir(), ".cache");
const folder = join(cache, "context-budget", PINS.join("-").replaceAll("==", "-"));
const python = join(folder, isWindows ? "Scripts" : "bin", "python");

const succeeds = (program: string, ...args: string[]): boolean =>
  spawnSync(program, args, { stdio: "inherit" }).status === 0;

function install(): boolean {
  // Written last, so an install that was interrupted has none.
  const receipt = join(folder, "installed");
  if (existsSync(receipt) && existsSync(python)) return true;
  console.log(`Installing ${PINS.join(" and ")} into ${folder}`);
  const isInstalled =
    succeeds(isWindows ? "python" : "python3", "-m", "venv", "--clear", folder) &&
    succeeds(python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", ...PINS);
  if (isInstalled) writeFileSync(receipt, "");
  return isInstalled;
}

if (!install()) {
  console.error(
    "Could not install Ruff and mypy. They need PyPI, and Python 3.10 or later with its venv module.",
  );
  process.exitCode = 1;
} else if (!succeeds(python, "-m", ...process.argv.slice(2))) process.exitCode = 1;
