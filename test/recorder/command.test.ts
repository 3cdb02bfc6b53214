import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:https";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { startStandIn } from "../../examples/research-agent/stand-in/server";
import { commandName } from "../../src/recorder/recording-file";
import { CLI, cli } from "../support/cli";
import { openFile, scratchFolder } from "../support/transcripts";
import { ask, inputsOf, json, KEY, message, recordAgainst, serve, user } from "./support";

const onPosix = test.skipIf(process.platform === "win32");
const node = (script) => ["--", process.execPath, "-e", script];
const reply = (response) => json(response, message(100));
const callModel = (body = ask()) =>
  `fetch(process.env.ANTHROPIC_BASE_URL + "/v1/messages", { method: "POST", body: ${JSON.stringify(JSON.stringify(body))} })
     .then((response) => console.log(response.status), () => console.log("failed"))`;

/** Without `upstream`, both base URLs must be in `env`. */
function start(folder, upstream, args, env = {}, launcher = []) {
  const [program, ...rest] = [
    ...launcher,
    process.execPath,
    CLI,
    "record",
    ...(upstream ? ["--upstream", upstream] : []),
    ...args,
  ];
  return spawn(program, rest, {
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: folder, USERPROFILE: folder, TMPDIR: folder, ...env },
  });
}

async function record(...args) {
  const child = start(...args);
  const [stdout, stderr, [status, signal]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "exit"),
  ]);
  return { stdout, stderr, status, signal };
}

test(
  "the example agent's recording gives the stand-in's figures, privately",
  { timeout: 60_000 },
  async () => {
    const standIn = await startStandIn();
    onTestFinished(() => standIn.close());
    const folder = scratchFolder();
    const agent = [
      process.execPath,
      resolve("node_modules/tsx/dist/cli.mjs"),
      resolve("examples/research-agent/main.ts"),
    ];

    const { status, stderr } = await record(folder, standIn.url, ["--", ...agent], {
      ANTHROPIC_API_KEY: KEY,
    });

    const runs = join(folder, ".context-budget/runs");
    const path = join(
      runs,
      readdirSync(runs).find((name) => name.endsWith(".jsonl")),
    );
    const { threads, turns, toolResults, warnings } = await openFile(path);
    expect([status, threads.length, toolResults.length, warnings]).toEqual([0, 1, 21, []]);
    expect(stderr).toContain("Recorded 20 calls");
    expect(turns.map((turn) => [turn.total, turn.outputTokens])).toEqual(
      standIn.reported.map((usage) => [usage.input_tokens, usage.output_tokens]),
    );
    expect(readFileSync(path, "utf8")).not.toContain(KEY);
    expect(statSync(path).size).toBeLessThan(1.5 * statSync("examples/research-agent/transcript.json").size);
    expect(readFileSync(join(runs, ".gitignore"), "utf8")).toBe("*\n");
    if (process.platform !== "win32") expect(statSync(path).mode & 0o777).toBe(0o600);
  },
);

test("keeps output, sets tool search, and says when no call was seen", async () => {
  const folder = scratchFolder();
  const script = "console.log(process.env.ENABLE_TOOL_SEARCH)";
  const { stdout, stderr, status } = await record(folder, (await serve(reply)).url, node(script));

  expect([stdout, status]).toEqual(["true\n", 0]);
  expect(stderr).toMatch(/ENABLE_TOOL_SEARCH=true.*No model call was seen.*ANTHROPIC_BASE_URL/s);
  expect(readdirSync(join(folder, ".context-budget/runs"))).toEqual([".gitignore"]);
});

test("a crash keeps its status, and is not blamed on the base URL", async () => {
  const { stderr, status } = await record(scratchFolder(), (await serve(reply)).url, node("process.exit(7)"));

  expect(status).toBe(7);
  expect(stderr).toMatch(/The command failed with status 7 before any model call was seen.\n$/);
});

test.each([
  [[401], "No call succeeded", "1 model call failed with status 401: the key or login was refused."],
  [[429, 500, 200], "Recorded 1 call in", "2 model calls failed, the last with status 500."],
])("calls answered with %j are told apart, by record and by analyze", async (statuses, summary, failures) => {
  const folder = scratchFolder();
  const { url } = await serve((response, _seen, number) => json(response, message(100), statuses[number]));
  const script = `(async () => { ${statuses.map(() => `await ${callModel()};`).join("")} })()`;
  const { stderr } = await record(folder, url, ["--out", "run.jsonl", ...node(script)]);

  expect(stderr).toContain(summary);
  expect(stderr).toContain(failures);
  const { stdout } = cli(folder, "analyze", "run.jsonl");
  expect(stdout).toContain(failures);
  expect(stdout).not.toContain("logged yet");
});

test("leaves tool search alone when it or a base URL was set", async () => {
  const { url } = await serve(reply);
  const print = node("console.log(String(process.env.ENABLE_TOOL_SEARCH))");

  expect((await record(scratchFolder(), url, print, { ENABLE_TOOL_SEARCH: "auto" })).stdout).toBe("auto\n");
  expect(
    (await record(scratchFolder(), null, print, { ANTHROPIC_BASE_URL: url, OPENAI_BASE_URL: url })).stdout,
  ).toBe("undefined\n");
});

onPosix("relays a signal to the command, and dies of the signal that killed it", async () => {
  const { url } = await serve(reply);
  const script =
    'process.on("SIGINT", () => process.exit(9)); console.log("ready"); setTimeout(() => {}, 20000)';
  for (const [signal, exit] of [
    ["SIGINT", [9, null]],
    ["SIGTERM", [null, "SIGTERM"]],
  ]) {
    const child = start(scratchFolder(), url, node(script));
    await once(child.stdout, "data");
    child.kill(signal);
    expect(await once(child, "exit")).toEqual(exit);
  }
});

onPosix("calls pass when the disk takes no more, and no half of a line stays", async () => {
  const limited = ["sh", "-c", 'ulimit -f 1; exec "$@"', "sh"];
  const large = callModel(ask([user("word ".repeat(1000))]));
  const folder = scratchFolder();
  const run = await record(
    folder,
    (await serve(reply)).url,
    ["--out", "run.jsonl", ...node(`${large}.then(() => ${large})`)],
    {},
    limited,
  );

  expect([run.stdout, run.status]).toEqual(["200\n200\n", 0]);
  expect(run.stderr).toMatch(/Recording has stopped.*incomplete/s);
  expect(JSON.parse(readFileSync(join(folder, "run.jsonl"), "utf8"))).toMatchObject({ version: 1 });
});

onPosix("a full disk leaves no empty .gitignore for the next run to trust", async () => {
  const folder = scratchFolder();
  const full = ["sh", "-c", 'ulimit -f 0; exec "$@"', "sh"];

  expect((await record(folder, (await serve(reply)).url, node(""), {}, full)).status).toBe(2);
  expect(readdirSync(join(folder, ".context-budget/runs"))).toEqual([]);
});

onPosix("an unused recording is not removed once another file has its name", async () => {
  const run = await recordAgainst(reply);
  rmSync(run.path);
  writeFileSync(run.path, "kept");
  await run.stop();

  expect(readFileSync(run.path, "utf8")).toBe("kept");
});

onPosix("reaches an HTTPS upstream only if its certificate is trusted", async () => {
  const folder = scratchFolder();
  const request =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem -subj /CN=synthetic -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", request.split(" "), { cwd: folder, stdio: "ignore" });
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => readFileSync(join(folder, name)));
  const url = (await serve(reply, (listener) => createServer({ key, cert }, listener))).url.replace(
    "http",
    "https",
  );

  const untrusted = await record(folder, url, node(callModel()));
  await record(folder, url, ["--out", "run.jsonl", ...node(callModel())], {
    NODE_EXTRA_CA_CERTS: join(folder, "cert.pem"),
  });

  expect(untrusted).toMatchObject({
    stdout: "failed\n",
    stderr: expect.stringMatching(/Cannot reach.*SELF_SIGNED/),
  });
  expect(inputsOf(await openFile(join(folder, "run.jsonl")))).toEqual([100]);
});

test.each([
  [["--out", "old.jsonl", ...node("console.log(1)")], /old.jsonl already exists/],
  [["--", "./no-such-agent"], /Cannot run .\/no-such-agent/],
  [["--", "MY_API_KEY=a/hidden", "node"], /^(?!.*hidden).*Cannot run MY_API_KEY=…/s],
  [["--upstream", "nonsense", ...node("console.log(1)")], /--upstream must be a URL/],
])("refuses bad usage %#", async (args, cause) => {
  const folder = scratchFolder({ "old.jsonl": "kept" });

  expect(await record(folder, (await serve(reply)).url, args)).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringMatching(cause),
  });
  expect(readFileSync(join(folder, "old.jsonl"), "utf8")).toBe("kept");
});

test("names a command by its program and script alone", () => {
  expect(commandName(["/usr/bin/python3", "-u", "--key=a.js", "src/agent.py", "secret"])).toBe(
    "python3 agent.py",
  );
  expect(commandName(["sh", "-c", "KEY=secret node a.js; echo secret"])).toBe("sh a.js");
});
