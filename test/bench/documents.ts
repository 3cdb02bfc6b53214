// One JSON document that is too long to parse at once. All are synthetic. Pass --gigabyte for the largest.
import { appendFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { MODEL, reply, said } from "./claude-log";
import { analyzing, home, measure, usage } from "./cpu";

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
