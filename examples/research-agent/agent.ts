import type Anthropic from "@anthropic-ai/sdk";
import { tools } from "./tools";

const model = "claude-sonnet-4-5";
const system =
  "You are a research assistant for a town's energy office. Work only from the project library: search it, " +
  "read the studies that the notes refer to, and write the report one section at a time. Cite documents by " +
  "id. Keep each section to one or two paragraphs, and say plainly where the evidence is thin.";
const task =
  "Should the harbour district replace its gas boilers with a heat network? Write a short report that " +
  "covers demand, the heat source, the pipe route and storage, and cost, and ends with a recommendation.";

type Reply = Pick<Anthropic.Beta.BetaMessage, "model" | "stop_reason" | "usage">;

/** The request as it stands, where each assistant message also keeps its response's figures. */
export interface Transcript {
  model: string;
  system: string;
  tools: typeof tools;
  messages: (Anthropic.Beta.BetaMessageParam & Partial<Reply>)[];
}

/** Runs the task to its end. Yields the transcript after each turn, so that a failed run can still be saved. */
export async function* research(client: Anthropic): AsyncGenerator<Transcript> {
  const messages: Transcript["messages"] = [{ role: "user", content: task }];
  const runner = client.beta.messages.toolRunner({
    model,
    system,
    tools,
    messages: [...messages],
    max_tokens: 4096,
    max_iterations: 40,
    // Send the whole history each turn: the stand-in keeps no state.
    thread: false,
  });

  for await (const reply of runner) {
    const { role, content, stop_reason, usage } = reply;
    messages.push({ role, content, model: reply.model, stop_reason, usage });
    const results = stop_reason === "tool_use" ? await runner.generateToolResponse() : null;
    if (results) messages.push(results);
    yield { model, system, tools, messages };
  }
}
