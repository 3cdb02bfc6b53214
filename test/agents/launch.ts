// How each real agent is started: with a scratch home, a dummy key, and nothing that would call home.
import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { scratchFolder } from "../runtime/helpers";

const MODULES = join(import.meta.dirname, "node_modules");
const bin = (name) => join(MODULES, ".bin", name);
export const KEY = "dummy-key-0123456789";
const PROMPT = "What is order 800?";

export const geminiLogin = (selectedType?) => ({
  ".gemini/settings.json": {
    privacy: { usageStatisticsEnabled: false },
    security: { auth: { selectedType } },
  },
});

/** `read` and `shell` are calls of its own tools. None has a base URL: a test gives it one, or the recorder does. */
export const AGENTS = {
  "claude-code": {
    command: [
      join(MODULES, `@anthropic-ai/claude-code-linux-${process.arch}/claude`),
      ...["-p", PROMPT, "--permission-mode", "default", "--allowedTools", "Read,Bash,mcp__shop"],
    ],
    env: { ANTHROPIC_API_KEY: KEY, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
    read: (path) => ({ name: "Read", input: { file_path: path } }),
    shell: (command) => ({ name: "Bash", input: { command } }),
  },
  codex: {
    command: [
      ...[bin("codex"), "exec", "--skip-git-repo-check", "--sandbox", "danger-full-access"],
      ...["-c", "analytics.enabled=false", "-c", "features={plugins=false,apps=false}", PROMPT],
    ],
    env: { CODEX_API_KEY: KEY },
    read: (path) => AGENTS.codex.shell(`cat ${path}`),
    shell: (cmd) => ({
      name: "exec",
      input: `text((await tools.exec_command(${JSON.stringify({ cmd })})).output);`,
    }),
  },
  "gemini-cli": {
    command: [bin("gemini"), "-m", "gemini-2.5-pro", "--approval-mode", "yolo", "-p", PROMPT],
    env: { GEMINI_API_KEY: KEY, GEMINI_CLI_TRUST_WORKSPACE: "true" },
    files: geminiLogin("gemini-api-key"),
    read: (path) => ({ name: "read_file", input: { file_path: path } }),
    shell: (command) => ({ name: "run_shell_command", input: { command } }),
  },
  opencode: {
    command: [
      join(MODULES, `opencode-linux-${process.arch}/bin/opencode`),
      ...["run", "-m", "anthropic/claude-sonnet-4-5", PROMPT],
    ],
    env: {
      ANTHROPIC_API_KEY: KEY,
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      OPENCODE_PURE: "1",
      npm_config_offline: "true",
    },
    read: (filePath) => ({ name: "read", input: { filePath } }),
    shell: (command) => ({ name: "bash", input: { command, description: "Run it" } }),
  },
  pi: {
    command: [bin("pi"), "--model", "anthropic/claude-sonnet-4-5", "-p", PROMPT],
    env: { ANTHROPIC_API_KEY: KEY, PI_OFFLINE: "1", PI_TELEMETRY: "0", PI_SKIP_VERSION_CHECK: "1" },
    read: (path) => ({ name: "read", input: { path } }),
    shell: (command) => ({ name: "bash", input: { command } }),
  },
};

/** A home folder with these files, and a project in it. */
export function scratchHome({ env, files = {} }) {
  expect(Object.keys(networkInterfaces()), "only loopback is up").toEqual(["lo"]);
  const home = scratchFolder();
  const project = join(home, "project");
  mkdirSync(project);
  const write = (name, content) => {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), typeof content === "string" ? content : JSON.stringify(content));
  };
  for (const [name, content] of Object.entries(files)) write(name, content);
  const options = { cwd: project, env: { PATH: process.env.PATH, HOME: home, SHELL: "/bin/bash", ...env } };
  const run = ([program, ...args]) =>
    new Promise((resolve) => {
      const ended = (error, stdout, stderr) => resolve({ status: error ? error.code : 0, stdout, stderr });
      execFile(program, args, { ...options, timeout: 150_000 }, ended).stdin.end();
    });
  return { home, project, options, write, run };
}
