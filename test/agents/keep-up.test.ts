// What we read and record of each real agent, against what the stand-in was sent. Run it with `npm run test:agents`.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { expect, onTestFinished, test } from "vitest";
import { CLI } from "../support/cli";
import { AGENTS, geminiLogin, KEY, scratchHome } from "./launch";
import { startStandIn } from "./stand-in";

const SOURCE = Array.from(
  { length: 150 },
  (_, n) => `export const total${n} = (items) => items.filter((item) => item.price > ${7 * n}).length;\n`,
).join("");
const NOISY = 'for n in $(seq 300); do echo "PASS test/case-$n.test.ts handles the input ($n ms)"; done';
const INSTRUCTIONS = { "claude-code": "CLAUDE.md", "gemini-cli": "GEMINI.md" };

const ours = (...args) => [process.execPath, CLI, ...args];
const inputsOf = ({ turns }) => turns.map((turn) => turn.reportedInputTokens);

/** The agent reads a file and runs a command. `setUp(url)` changes how it is started. */
async function prepare(id, setUp = () => ({})) {
  const steps = [];
  const model = await startStandIn(steps);
  const changes = setUp(model.url);
  // What an agent asks of any other host ends at the stand-in, which refuses it.
  const env = { ...AGENTS[id].env, HTTPS_PROXY: model.url, ...changes.env };
  const agent = { ...AGENTS[id], ...changes, env };
  const scratch = scratchHome(agent);
  scratch.write("project/totals.js", SOURCE);
  scratch.write("project/noisy.sh", NOISY);
  steps.push(
    () => agent.read(join(scratch.project, "totals.js")),
    () => agent.shell("sh noisy.sh"),
  );
  // Outside the project, so that the agent's own log is the only run there.
  const recording = join(scratch.home, "recording.jsonl");
  const flags = ["--out", recording, ...(agent.hasOwnUrl ? [] : ["--upstream", model.url])];
  return {
    ...scratch,
    model,
    recording,
    record: () => scratch.run(ours("record", ...flags, "--", ...agent.command)),
    async analyze(...file) {
      const { stdout, stderr } = await scratch.run(ours("analyze", ...file, "--json"));
      expect(stdout, stderr).not.toBe("");
      return JSON.parse(stdout);
    },
  };
}

function expectAgreement(report, model) {
  expect(report.warnings).toEqual([]);
  expect(model.inputs).toHaveLength(3);
  expect(inputsOf(report.threads[0])).toEqual(model.inputs);
  const sent = model.results.map((result) => countTokens(result));
  expect(Math.min(...sent), "both tools ran").toBeGreaterThan(2000);
  const shares = report.threads[0].toolResults.map(({ tokens }, position) => tokens / sent[position]);
  expect(shares).toEqual([expect.closeTo(1, 1), expect.closeTo(1, 1)]);
}

/** Gives the sizes that `watch` has printed so far, by turn. */
function watch(options) {
  const watcher = spawn(process.execPath, [CLI, "watch", "--json"], options);
  onTestFinished(() => void watcher.kill());
  const inputs = [];
  createInterface(watcher.stdout).on("line", (line) => {
    const { reset, turn } = JSON.parse(line);
    if (reset) inputs.length = 0;
    else inputs[turn.index - 1] = turn.reportedInputTokens;
  });
  return () => inputs;
}

test.each(Object.keys(AGENTS))("%s: analyze, watch and record agree with what was sent", async (id) => {
  const { model, options, recording, record, analyze } = await prepare(id);
  const watched = watch(options);
  const { status, stderr } = await record();
  expect(status, stderr).toBe(0);
  expect(stderr).toContain(`Recorded ${model.inputs.length + model.sideInputs.length} calls`);

  const recorded = await analyze(recording);
  expectAgreement(recorded, model);
  expect(recorded.threads.slice(1).flatMap(inputsOf)).toEqual(model.sideInputs);
  expect(recorded.agent).toBe(id);
  const places = recorded.findings.flatMap(({ copy = [] }) => copy.map(({ where }) => where));
  expect(places).toContain(INSTRUCTIONS[id] ?? "AGENTS.md");
  expect(readFileSync(recording, "utf8").includes(KEY), "the recording holds the key").toBe(false);

  const logged = await analyze();
  expect(logged.format).toBe(id);
  expectAgreement(logged, model);
  await expect.poll(watched, { timeout: 30_000 }).toEqual(model.inputs);
});

/** Unsigned, with the claims that a client reads of a ChatGPT login. */
const claims = {
  exp: 4e9,
  "https://api.openai.com/auth": { chatgpt_account_id: "synthetic", chatgpt_plan_type: "plus" },
};
const TOKEN = `e30.${Buffer.from(JSON.stringify(claims)).toString("base64url")}.dummy`;
const piWith = (model) => AGENTS.pi.command.with(2, model);

test.each([
  {
    id: "codex",
    how: "with a base URL in its configuration",
    setUp: (url) => ({
      hasOwnUrl: true,
      files: { ".codex/config.toml": `openai_base_url = "${url}/own/v1"` },
    }),
    path: "/own/v1/responses",
  },
  {
    id: "codex",
    how: "with a provider of the user's",
    setUp: (url) => ({
      hasOwnUrl: true,
      files: {
        ".codex/config.toml": `model_provider = "own"\n[model_providers.own]\nname = "Own"\nbase_url = "${url}/own"`,
      },
    }),
    path: "/own/responses",
  },
  {
    id: "codex",
    how: "signed in with ChatGPT",
    setUp: () => ({
      env: { CODEX_API_KEY: undefined },
      files: {
        ".codex/auth.json": {
          tokens: { id_token: TOKEN, access_token: TOKEN, refresh_token: KEY, account_id: "synthetic" },
          last_refresh: new Date(),
        },
      },
    }),
    path: "/v1/responses",
    // By this the recorder tells where such a call goes.
    header: "chatgpt-account-id",
  },
  {
    id: "gemini-cli",
    how: "signed in with Google",
    setUp: () => ({
      files: geminiLogin("oauth-personal"),
      env: { GOOGLE_GENAI_USE_GCA: "true", GOOGLE_CLOUD_ACCESS_TOKEN: KEY },
    }),
    path: "/v1internal:streamGenerateContent",
  },
  {
    id: "gemini-cli",
    how: "on Vertex AI",
    setUp: (url) => ({
      hasOwnUrl: true,
      files: geminiLogin("vertex-ai"),
      env: { GOOGLE_API_KEY: KEY, GOOGLE_VERTEX_BASE_URL: url },
    }),
    path: "/v1beta1/publishers/google/models/gemini-2.5-pro:streamGenerateContent",
  },
  {
    id: "opencode",
    how: "on OpenAI",
    setUp: () => ({ command: AGENTS.opencode.command.with(3, "openai/gpt-5"), env: { OPENAI_API_KEY: KEY } }),
    path: "/v1/responses",
  },
  {
    id: "pi",
    how: "with a provider of the user's",
    setUp: (url) => ({
      hasOwnUrl: true,
      command: piWith("own/synthetic"),
      files: {
        ".pi/agent/models.json": {
          providers: {
            own: {
              baseUrl: `${url}/own/v1`,
              api: "openai-responses",
              apiKey: KEY,
              models: [{ id: "synthetic" }],
            },
          },
        },
      },
    }),
    path: "/own/v1/responses",
  },
  {
    id: "pi",
    how: "signed in with ChatGPT",
    setUp: () => ({
      command: piWith("openai-codex/gpt-5.5"),
      files: {
        ".pi/agent/auth.json": {
          "openai-codex": { type: "oauth", access: TOKEN, refresh: KEY, expires: 4e12 },
        },
      },
    }),
    path: "/codex/responses",
  },
  {
    id: "pi",
    how: "on Gemini",
    setUp: () => ({ command: piWith("google/gemini-2.5-pro"), env: { GEMINI_API_KEY: KEY } }),
    path: "/v1beta/models/gemini-2.5-pro:streamGenerateContent",
  },
])("$id is recorded $how", async ({ id, setUp, path, header = "user-agent" }) => {
  const { model, recording, record, analyze } = await prepare(id, setUp);
  const { status, stderr } = await record();

  expect(status, stderr).toBe(0);
  expect([...model.paths]).toEqual([path]);
  expect(model.headerNames).toContain(header);
  expectAgreement(await analyze(recording), model);
});

test("gemini-cli with no chosen login is told the setting that the other runs have", async () => {
  const { stderr } = await (await prepare("gemini-cli", () => ({ files: geminiLogin() }))).record();

  expect(stderr).toMatch(/^Invalid auth method selected.*"selectedType":"gemini-api-key"/ms);
});

test.each([
  ["claude-code", (url) => ({ ".claude/settings.json": { env: { ANTHROPIC_BASE_URL: url } } })],
  [
    "opencode",
    (url) => ({
      ".config/opencode/opencode.json": { provider: { anthropic: { options: { baseURL: `${url}/v1` } } } },
    }),
  ],
])("%s with a base URL in its settings is told to pass it as --upstream", async (id, files) => {
  const { model, record } = await prepare(id, (url) => ({ files: files(url) }));

  expect((await record()).stderr).toMatch(
    /No model call was seen from .*remove it there and pass it as --upstream/,
  );
  expect(model.inputs).toHaveLength(3);
});

test.each(["claude-code", "gemini-cli", "opencode"])(
  "%s is known by its calls when a script starts it",
  async (id) => {
    const command = ["sh", "-c", 'exec "$@"', "sh", ...AGENTS[id].command];
    const { recording, record, analyze } = await prepare(id, () => ({ command }));
    await record();

    expect((await analyze(recording)).agent).toBe(id);
  },
);
