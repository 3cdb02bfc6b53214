// Installs the locked dependencies if they are missing or stale. With --build, then builds.
// It runs on a fresh clone, so it imports nothing but Node.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, realpathSync, unlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));

/**
 * @param {string} lockFile
 * @returns {Record<string, { version?: string, optional?: boolean }>}
 */
function packagesIn(lockFile) {
  const path = join(root, lockFile);
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")).packages : {};
}

/** @returns {boolean} */
function isInstalled() {
  // npm writes this record last, so an interrupted install has none.
  const installed = packagesIn("node_modules/.package-lock.json");
  return Object.entries(packagesIn("package-lock.json")).every(
    ([path, locked]) => path === "" || locked.optional || installed[path]?.version === locked.version,
  );
}

/**
 * Runs through a shell, because npm is a batch file on Windows. Output goes to standard error,
 * because `npm pack --json` and the like share our standard output.
 * @param {string} command
 * @returns {void}
 */
function run(command) {
  const { status } = spawnSync(command, { cwd: root, shell: true, stdio: ["ignore", 2, 2] });
  if (status === 0) return;
  console.error(`"${command}" failed in ${root}`);
  process.exit(status ?? 1);
}

/**
 * `npm install -g GIT_URL` prepares its temporary clone with a second, equally global, npm. That one
 * puts a link to the clone where the package belongs, and the clone is then deleted (npm/cli#3692).
 * Once the second npm is done, put back the empty folder that the first is about to unpack into.
 * @returns {void}
 */
function undoLinkToTemporaryClone() {
  const {
    npm_config_global_prefix: prefix,
    npm_package_name: name,
    _PACOTE_NO_PREPARE_: inSecondNpm,
  } = process.env;
  if (!prefix || !name || inSecondNpm || !basename(root).startsWith("git-clone")) return;
  const target = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", name);
  if (!existsSync(target) || realpathSync(target) !== realpathSync(root)) return;
  unlinkSync(target);
  mkdirSync(target);
}

undoLinkToTemporaryClone();
// --ignore-scripts keeps this script, which is also `prepare`, from starting itself. The other flags
// undo what an outer `npm install -g`, `--omit=dev` or `--dry-run` hands down in the environment.
if (!isInstalled()) {
  run(
    "npm ci --ignore-scripts --include=dev --global=false --location=project --dry-run=false --no-audit --no-fund",
  );
}
if (process.argv.includes("--build")) run("npm run --silent --global=false --location=project build");
