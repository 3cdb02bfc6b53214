// The records of synthetic Codex logs.
export const record = (type, payload) => ({ timestamp: "2026-01-01T00:00:00.000Z", type, payload });
export const item = (payload) => record("response_item", payload);
const message = (role, type, text) => item({ type: "message", role, content: [{ type, text }] });

export const meta = (more = {}) => record("session_meta", { id: "synthetic", cwd: "/synthetic", ...more });
export const model = (name) => record("turn_context", { model: name });
export const event = (type, more = {}) => record("event_msg", { type, ...more });
export const compacted = (payload) => record("compacted", payload);
export const developer = (text) => message("developer", "input_text", text);
export const user = (text) => message("user", "input_text", text);
export const says = (text) => message("assistant", "output_text", text);
export const calls = (id) => item({ type: "function_call", call_id: id, name: "shell", arguments: "{}" });
export const output = (id, text = "ok") => item({ type: "function_call_output", call_id: id, output: text });

/** `total` is the running total, which only a new call moves. */
export const count = (input, total, window = null) =>
  event("token_count", {
    info: {
      total_token_usage: { total_tokens: total },
      last_token_usage: { input_tokens: input, cached_input_tokens: input / 2, output_tokens: 10 },
      model_context_window: window,
    },
  });
