// Inputs whose cost could grow faster than they do. All are synthetic.
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Reading } from "../../src/reading/reading";
import { MODEL, reply, said, writeClaudeLog } from "./claude-log";
import { analyzing, home, measure, ratio, usage } from "./cpu";
import { median } from "./figures";

const jsonl = (records: object[]) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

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

async function measureUpdates(megabytes: number) {
  const path = join(home, "growing.jsonl");
  const [log, reading] = [writeClaudeLog(path, { megabytes }), new Reading(path)];
  const times: number[] = [];
  for (let update = 0; update < 41; update++) {
    appendFileSync(path, log.nextTurn());
    const before = process.cpuUsage();
    await reading.catchUp({ findSideFiles: false });
    await reading.snapshot();
    const { user, system } = process.cpuUsage(before);
    times.push((user + system) / 1000);
  }
  console.log(`An update by one turn, at ${megabytes} MB: ${median(times).toFixed(1)} ms of CPU`);
}

void measureUpdates(1).then(() => measureUpdates(100));
