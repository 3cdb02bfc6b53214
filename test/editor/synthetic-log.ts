// A synthetic Claude Code log whose results are far from every budget that the tests set.
const SENTENCE = "The tide gauge at the harbour records the level of the water every ten minutes. ";
const TOKENS_PER_SENTENCE = 20;
const OUTPUT_TOKENS = 40;

const prose = (tokens: number) => SENTENCE.repeat(tokens / TOKENS_PER_SENTENCE);

/** One call per turn, in order. */
export const CALLS = [
  { tool: "list_files", tokens: 20, text: prose(20) },
  { tool: "fetch_report", tokens: 5000, text: JSON.stringify({ station: "north", report: prose(5000) }) },
  { tool: "grep_notes", tokens: 1000, text: prose(1000) },
  {
    tool: "read_archive",
    tokens: 12_000,
    text: `<img src=x onerror="document.body.remove()"> ${prose(12_000)}`,
  },
  { tool: "save_draft", tokens: 20, text: prose(20) },
];

/** The prompt is line 1; each turn then writes its call and its result. */
export const resultLine = (turn: number) => 2 * turn + 1;

export function syntheticLog(calls = CALLS): string {
  const lines: string[] = [];
  const add = (type: string, message: object) =>
    lines.push(
      JSON.stringify({
        type,
        uuid: `line-${lines.length + 1}`,
        parentUuid: lines.length > 0 ? `line-${lines.length}` : null,
        isSidechain: false,
        sessionId: "synthetic",
        version: "2.0.0",
        timestamp: new Date(lines.length * 1000).toISOString(),
        message: { role: type, ...message },
      }),
    );
  let promptTokens = 3000;
  const reply = (content: object) =>
    add("assistant", {
      id: `msg_${lines.length}`,
      type: "message",
      model: "claude-sonnet-4-5",
      content: [content],
      stop_reason: "id" in content ? "tool_use" : "end_turn",
      usage: { input_tokens: promptTokens, output_tokens: OUTPUT_TOKENS },
    });

  add("user", { content: "Summarise the tide records." });
  for (const [position, { tool, tokens, text }] of calls.entries()) {
    const id = `toolu_${position}`;
    reply({ type: "tool_use", id, name: tool, input: { position } });
    add("user", { content: [{ type: "tool_result", tool_use_id: id, content: text }] });
    promptTokens += OUTPUT_TOKENS + tokens;
  }
  reply({ type: "text", text: "The tides are regular." });
  return `${lines.join("\n")}\n`;
}

/** A worker's `onProgress` event as birpc writes it, for a stand-in worker to post. */
export const progressMessage = (fraction: number) =>
  JSON.stringify({ t: "q", m: "onProgress", a: [fraction] });
