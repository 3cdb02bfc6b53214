// Inputs whose cost could grow faster than they do. All are synthetic. Pass --gigabyte for the largest documents.
import { appendFileSync, mkdirSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { analyzing, home, measure, ratio, usage } from "./cpu";

const MODEL = "claude-sonnet-4-5";
const jsonl = (records: object[]) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
const said = (text: string) => [{ type: "text", text }];
const reply = (id: string, content: object[], input_tokens: number) => ({
  id,
  role: "assistant",
  model: MODEL,
  content,
  usage: { input_tokens, output_tokens: 80 },
});

/** One conversation that is never compacted, so each request repeats all of the last. */
function writeRecording(path: string, calls: number) {
  const time = "2026-01-01T00:00:00Z";
  const lines: object[] = [{ format: "context-budget-recording", version: 1, command: "synthetic", time }];
  let items: unknown[] = [{ system: "Be brief." }, { message: { role: "user", content: "Go" } }];
  for (let call = 1; call <= calls; call++) {
    const id = `toolu_${call}`;
    const content = [...said(`Step ${call}`), { type: "tool_use", id, name: "read", input: { call } }];
    const result = { type: "tool_result", tool_use_id: id, content: `${call} ${"word ".repeat(100)}` };
    lines.push(
      {
        type: "request",
        call,
        time,
        path: "/v1/messages",
        settings: { model: MODEL },
        items,
        forget: [call - 1],
      },
      { type: "response", call, time, status: 200, body: reply(`msg_${call}`, content, 200 * call) },
    );
    items = [
      [call, 0, 2 * call],
      { message: { role: "assistant", content } },
      { message: { role: "user", content: [result] } },
    ];
  }
  writeFileSync(path, jsonl(lines));
}

/** As Claude Code 2.0 lays them out: each session's subagent is beside it. */
function writeSessions(folder: string, sessions: number) {
  mkdirSync(folder);
  for (let n = 0; n < sessions; n++) {
    const log = (id: string, more: object) => {
      const common = { sessionId: `session-${n}`, ...more };
      return jsonl([
        {
          ...common,
          parentUuid: null,
          uuid: id,
          type: "user",
          message: { role: "user", content: `Task ${id}` },
        },
        {
          ...common,
          parentUuid: id,
          uuid: `${id}.`,
          type: "assistant",
          message: reply(id, said("Done"), 9000 + n),
        },
      ]);
    };
    writeFileSync(join(folder, `session-${n}.jsonl`), log(`s${n}`, {}));
    writeFileSync(join(folder, `agent-${n}.jsonl`), log(`a${n}`, { isSidechain: true, agentId: `${n}` }));
  }
}

/** Each format's opening, its nth item, and its end. Conversations have 30 calls, with a result of 4 kB each. */
const outputOf = (n: number) => `${n} ${"word ".repeat(800)}`;
const roundsTo = (n: number) => Array.from({ length: (n % 30) + 1 }, (_, at) => n - (n % 30) + at);
const DOCUMENTS: Record<string, [string, (n: number) => object, string]> = {
  HAR: [
    '{"log":{"creator":{"name":"synthetic"},"entries":[',
    (n) => {
      const messages = roundsTo(n).flatMap((at) => [
        { role: "assistant", content: `Step ${at - 1}` },
        { role: "user", content: outputOf(at) },
      ]);
      const text = JSON.stringify({ model: MODEL, messages: messages.slice(1) });
      const response = JSON.stringify(reply(`msg_${n}`, said(`Step ${n}`), 450 * messages.length));
      return {
        startedDateTime: new Date(1767225600e3 + n * 1000),
        request: { method: "POST", url: "http://localhost/v1/messages", postData: { text } },
        response: { status: 200, content: { text: response } },
      };
    },
    "]}}",
  ],
  OTel: [
    '{"resourceSpans":[{"scopeSpans":[{"spans":[',
    (n) => {
      const message = (role: string, content: string) => ({ role, parts: [{ type: "text", content }] });
      const messages = roundsTo(n).flatMap((at) => [
        message("assistant", `Step ${at - 1}`),
        message("user", outputOf(at)),
      ]);
      const attributes = {
        "gen_ai.operation.name": "chat",
        "gen_ai.request.model": MODEL,
        "gen_ai.input.messages": JSON.stringify(messages.slice(1)),
        "gen_ai.output.messages": JSON.stringify([message("assistant", `Step ${n}`)]),
        "gen_ai.usage.input_tokens": 450 * messages.length,
      };
      return { traceId: `t${n - (n % 30)}`, spanId: `s${n}`, startTime: 1767225600 + n, attributes };
    },
    "]}]}]}",
  ],
  opencode: [
    '{"info":{"id":"ses_synthetic"},"messages":[',
    (n) => ({
      info: {
        id: `m${n}`,
        role: "assistant",
        modelID: MODEL,
        finish: "stop",
        tokens: { input: 3400 * (n + 1), output: 80 },
      },
      parts: [
        {
          type: "tool",
          callID: `c${n}`,
          tool: "read",
          state: { status: "completed", input: { n }, output: outputOf(n).repeat(4) },
        },
      ],
    }),
    "]}",
  ],
};

for (const [name, [opening, itemAt, end]] of Object.entries(DOCUMENTS)) {
  const path = join(home, "document.json");
  const megabytes = process.argv.includes("--gigabyte") ? 1000 : 150;
  writeFileSync(path, opening);
  for (let [n, size] = [0, 0]; size < megabytes * 1e6; n++) {
    const item = (n > 0 ? "," : "") + JSON.stringify(itemAt(n));
    appendFileSync(path, item);
    size += item.length;
  }
  appendFileSync(path, end);
  console.log(`${name}, ${megabytes} MB: ${usage(measure([analyzing(path)], { rounds: 1 })[0])}`);
  truncateSync(path, 2 ** 30 + 1);
  console.log(`  refused past 1 GB: ${usage(measure([analyzing(path)], { rounds: 1, status: 2 })[0])}`);
  rmSync(path);
}

for (const [what, write, count] of [
  ["calls in a recording", writeRecording, 200],
  ["sessions with an agent's file each", writeSessions, 100],
] as const) {
  const paths = [count, 10 * count].map((size) => {
    const path = join(home, `${write.name}-${size}`);
    write(path, size);
    return path;
  });
  const [few, many] = measure(paths.map(analyzing));
  console.log(`${count} ${what}: ${usage(few)}. Ten times as many: ${usage(many)}, ${ratio(many, few)}`);
}
