// Finds, or installs, the Python frameworks: the interpreters from conda-forge, the packages from PyPI.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { requireSystem } from "../editor/harness/programs";

// The date holds still the packages that these depend on.
const COMMON = ["mypy==2.5.0", "pyright==1.1.414", "--exclude-newer=2026-12-26T00:00:00Z"];

// The first two differ in the major versions of `mcp` and `fastmcp`.
const ENVIRONMENTS = {
  "python-frameworks": {
    conda: ["python=3.12", "uv"],
    pypi: [
      "mcp==1.30.0",
      "fastmcp==3.4.17",
      "anthropic==2.25.0",
      "openai==3.76.1",
      "openai-agents==0.28.0",
      "google-genai==3.12.0",
      "pydantic-ai-slim[mcp]==2.82.0",
      "claude-agent-sdk==0.2.205",
      // Its wheel holds a large program that the tests never start.
      "--no-binary=claude-agent-sdk",
      ...COMMON,
    ],
  },
  "python-fastmcp": {
    conda: ["python=3.12", "uv"],
    pypi: ["mcp==2.4.1", "fastmcp==4.2.11", "langchain==1.7.1", "langchain-anthropic==1.9.3", ...COMMON],
  },
  "python-redis": { conda: ["python=3.12", "uv", "redis-server=8.8.0"], pypi: ["redis==8.2.1"] },
  "python-agents": {
    conda: ["python=3.12", "uv"],
    pypi: [
      "smolagents==1.26.0",
      "crewai==1.15.44",
      "google-adk==2.17.1",
      "llama-index-core==0.14.26",
      "strands-agents==1.70.0",
      "--exclude-newer=2026-12-26T00:00:00Z",
    ],
  },
  "python-git-server": {
    conda: ["python=3.12", "uv"],
    pypi: ["mcp-server-git==2026.10.19", "mcp==2.4.1", "--exclude-newer=2026-12-26T00:00:00Z"],
  },
  "python-oldest": { conda: ["python=3.9"], pypi: [] },
};

const prefixOf = (name) =>
  join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "context-budget", name);
export const pythonIn = (name) => join(prefixOf(name), "bin", "python");

export function requireEnvironments() {
  for (const [name, packages] of Object.entries(ENVIRONMENTS)) requireEnvironment(name, packages);
}

/** A Python with ClickHouse in it. */
export function requireClickHouse() {
  const pypi = ["chdb==4.6.0", "chdb-core==26.11.1"];
  requireEnvironment("python-chdb", { conda: ["python=3.12", "uv"], pypi });
  return pythonIn("python-chdb");
}

function requireEnvironment(name, { conda, pypi }) {
  requireSystem("linux", "darwin");
  const prefix = prefixOf(name);
  const pins = [...conda, ...pypi].join(" ");
  // Written last, so an install that was interrupted has none.
  const receipt = join(prefix, "pins.txt");
  if (existsSync(receipt) && readFileSync(receipt, "utf8") === pins) return;
  console.log(`Installing ${pins} into ${prefix}`);
  rmSync(prefix, { recursive: true, force: true });
  execFileSync("micromamba", ["create", "-y", "-q", "-p", prefix, "-c", "conda-forge", ...conda]);
  const install = ["pip", "install", "-q", "--compile-bytecode", "--python", pythonIn(name), ...pypi];
  if (pypi.length > 0) execFileSync(join(prefix, "bin", "uv"), install);
  writeFileSync(receipt, pins);
}
