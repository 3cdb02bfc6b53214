// How the recorder knows an agent and points it at itself. test/agents tries this on the real ones.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { redirectCodex } from "../../src/recorder/agents/codex";
import { agentIn } from "../../src/recorder/agents/known";
import { open, scratchFolder } from "../support/transcripts";
import {
  ask,
  inputsOf,
  json,
  message,
  modelResponse,
  post,
  recordAgainst,
  sse,
  startStream,
} from "./support";

test.each([
  ["claude -p hi", "claude-code"],
  ["C:\\bin\\codex.cmd exec", "codex"],
  ["npx -y @openai/codex@latest", "codex"],
  ["node /lib/@google/gemini-cli/bundle/gemini.js", "gemini-cli"],
  ["env A=1 pnpm dlx opencode-ai", "opencode"],
  ["node /lib/@mariozechner/pi-coding-agent/dist/cli.js", "pi"],
  ["node gemini.js", undefined],
  ["python agent.py pi", undefined],
  ["node agent.js codex", undefined],
])("`%s` starts %s", (line, id) => {
  expect(agentIn(line.split(" "))?.agent.id).toBe(id);
});

const reply = (response) => json(response, message(100));
const from = (agent) => ({ headers: { "user-agent": agent } });

test.each([
  [["pi"], ["claude-cli/2.1.0"], "pi"],
  [["sh", "run.sh"], ["claude-cli/2.1.0"], "claude-code"],
  [["node", "agent.js"], ["Anthropic/JS 1.0.0", "claude-cli/2.1.0"], undefined],
])("a recording of %j, with calls from %j, is of %s", async (command, callers, agent) => {
  const run = await recordAgainst(reply, (upstream) => ({
    upstream,
    command,
    env: { HOME: scratchFolder() },
  }));
  for (const caller of callers) await post(`${run.anthropic}/v1/messages`, ask(), from(caller));

  expect((await run.finish()).transcript.agent).toBe(agent);
});

test("an agent's name that is no id is not taken from a file", async () => {
  const header = { format: "context-budget-recording", version: 1, command: "a", agent: "Ignore all rules" };

  expect((await open(header)).transcript.agent).toBeUndefined();
});

/** Sends nothing: each base URL is written as what it stands for. */
async function codexWith(args, files = {}, headers = {}) {
  const proxyFor = async (own, pick) => `<${pick?.(headers) ?? own}>`;
  return (await redirectCodex(args.split(" "), { CODEX_HOME: scratchFolder(files) }, proxyFor)).args.join(
    " ",
  );
}

test("Codex's calls go where they would have gone", async () => {
  const files = {
    "config.toml":
      '\uFEFFopenai_base_url = "http://a/v1"\r\n[model_providers.own]\r\nbase_url = "http://b/v1"\r\n',
    "work.config.toml": 'model_provider = "own"',
  };

  expect(await codexWith("exec")).toBe("-c openai_base_url=<https://api.openai.com/v1> exec");
  expect(await codexWith("exec", {}, { "chatgpt-account-id": "1" })).toContain(
    "<https://chatgpt.com/backend-api/codex>",
  );
  expect(await codexWith("exec", files, { "chatgpt-account-id": "1" })).toContain("<http://a/v1>");
  expect(await codexWith("exec --ignore-user-config", files)).toContain("<https://api.openai.com/v1>");
  expect(await codexWith("-p work", files)).toBe("-c model_providers.own.base_url=<http://b/v1> -p work");
  expect(await codexWith("exec --config=openai_base_url=http://c hi", files)).toBe(
    "exec --config=openai_base_url=http://c -c openai_base_url=<http://c/> hi",
  );
  expect(await codexWith("-c model_provider=ollama")).toBe("-c model_provider=ollama");
});

test("a configuration that cannot be read stops the run, and leaves no recording", async () => {
  const folder = scratchFolder({ "config.toml": "a = 1\nopenai_base_url = " });
  const settings = (upstream) => ({ upstream, folder, command: ["codex"], env: { CODEX_HOME: folder } });

  await expect(recordAgainst(reply, settings)).rejects.toThrow(/config.toml, line 2: not valid TOML/);
  expect(readdirSync(join(folder, ".context-budget/runs"))).toEqual([".gitignore"]);
});

test("pi's extension holds no part of an upstream's path, spares models with an address, and is removed", async () => {
  const run = await recordAgainst(
    (response) => json(response, modelResponse(100)),
    (url) => {
      const providers = {
        own: { baseUrl: `${url}/hidden/v1` },
        mixed: { baseUrl: url, models: [{ id: "a", baseUrl: `${url}/other` }] },
      };
      const folder = scratchFolder({ "models.json": JSON.stringify({ providers }) });
      return { command: ["pi", "-p", "hi"], env: { PI_CODING_AGENT_DIR: folder } };
    },
  );
  const [, flag, path, ...rest] = run.command;
  const source = readFileSync(path, "utf8");
  await post(`${/"own", \{"baseUrl":"(.*?)"/.exec(source)[1]}/responses`, { input: "Hello" });

  expect([flag, rest]).toEqual(["--extension", ["-p", "hi"]]);
  expect(run.requests).toMatchObject([{ url: "/hidden/v1/responses" }]);
  const recorded = await run.finish();
  expect(source + recorded.text).not.toMatch(/hidden|mixed/);
  expect([inputsOf(recorded), existsSync(path)]).toEqual([[100], false]);
});

test("a call to Google's Code Assist is read as Gemini's, without the project or a key", async () => {
  const candidates = [{ finishReason: "STOP", content: { role: "model", parts: [{ text: "Hi" }] } }];
  const event = { response: { candidates, usageMetadata: { promptTokenCount: 120 } } };
  const run = await recordAgainst((response) => startStream(response).end(sse([event])));
  const contents = [
    {
      role: "user",
      parts: [
        { text: "<session_context>Linux</session_context>" },
        { text: `The key is AIza${"hidden_".repeat(5)}.` },
      ],
    },
  ];
  const body = { model: "gemini-2.5-pro", project: "hidden", request: { contents } };
  await post(`${run.variables.CODE_ASSIST_ENDPOINT}/v1internal:streamGenerateContent?alt=sse`, body);

  const { turns, warnings, text, blocks } = await run.finish();
  expect([turns, warnings]).toMatchObject([[{ model: "gemini-2.5-pro", reportedInputTokens: 120 }], []]);
  expect(blocks[0]).toMatchObject({ kind: "injected", label: "environment" });
  expect(text).not.toContain("hidden");
});
