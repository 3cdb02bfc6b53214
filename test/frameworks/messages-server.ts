// A scratch folder in which programs call the real Anthropic SDKs, against a synthetic API on loopback.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, symlink, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { promisify } from "node:util";
import { pythonIn } from "./python-environments";

const MODULES = join(import.meta.dirname, "../../node_modules");
const CALL = { type: "tool_use", id: "toolu_1", name: "read_file", input: {} };

/** It calls `read_file` in answer to an opening message, and otherwise says "Noted". A message counts 100 tokens. */
function answer(url, body, response) {
  const send = (type, text) => response.setHeader("content-type", type).end(text);
  if (url.includes("count_tokens"))
    return send("application/json", JSON.stringify({ input_tokens: 100 * body.messages.length }));
  // A tool runner that keeps its thread on the server sends a result alone.
  const isOpening = body.messages.length === 1 && body.messages[0].content[0]?.type !== "tool_result";
  const block = isOpening ? CALL : { type: "text", text: "Noted" };
  const stop_reason = block === CALL ? "tool_use" : body.system === "cut off" ? "max_tokens" : "end_turn";
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = { id: "msg_1", type: "message", role: "assistant", model: body.model, usage };
  if (!body.stream)
    return send("application/json", JSON.stringify({ ...message, content: [block], stop_reason }));
  const events = [
    { type: "message_start", message: { ...message, content: [] } },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason }, usage },
    { type: "message_stop" },
  ];
  send(
    "text/event-stream",
    events.map((it) => `event: ${it.type}\ndata: ${JSON.stringify(it)}\n\n`).join(""),
  );
}

export async function startScratch() {
  const folder = await mkdtemp(join(tmpdir(), "context-editing-"));
  await symlink(MODULES, join(folder, "node_modules"), "junction");
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await json(request);
    if (!request.url.includes("count_tokens"))
      requests.push({ body, betas: request.headers["anthropic-beta"] });
    answer(request.url, body, response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const env = {
    HOME: folder,
    USERPROFILE: folder,
    PATH: process.env.PATH,
    ANTHROPIC_API_KEY: "dummy",
    ANTHROPIC_BASE_URL: `http://127.0.0.1:${server.address().port}`,
  };
  const exec = (program, ...args) =>
    promisify(execFile)(program, args, { cwd: folder, env }).then(
      ({ stdout }) => stdout,
      ({ stdout, stderr }) => Promise.reject(new Error(stdout + stderr)),
    );
  const python = pythonIn("python-frameworks");
  const tsc = "--noEmit --strict --skipLibCheck --target es2022 --module preserve --types node".split(" ");

  return {
    write: (name, text) => writeFile(join(folder, name), text),
    async run(name) {
      const output = await (name.endsWith(".py")
        ? exec(python, name)
        : exec(process.execPath, "--import", "tsx", name));
      return { output: output.trim(), requests: requests.splice(0) };
    },
    tsc: (names) => exec(process.execPath, join(MODULES, "typescript/bin/tsc"), ...tsc, ...names),
    mypy: (names) => exec(python, "-m", "mypy", "--strict", ...names),
    async stop() {
      server.close();
      await rm(folder, { recursive: true });
    },
  };
}
