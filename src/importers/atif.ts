// The Agent Trajectory Interchange Format. An agent's step is a model call together with what its tools returned.
import { NO_USAGE, type DraftBlock, type Usage } from "../model/draft";
import type { Piece } from "../model/piece";
import { ThreadBuilder } from "./builder/thread-builder";
import { callPiece, contentPieces, readContent, thinkingPiece, unknownContent } from "./dialects/content";
import type { Content } from "./dialects/content";
import { readRequest } from "./dialects/read";
import type { RecordContext } from "./format";
import { asCount } from "./figures";
import { asIndex, asObject, asObjects, asString, asText, isObject, type JsonObject } from "./json";
import { withWholePrompt } from "./litellm";
import { exitCodeOf, withTextCall } from "./text-actions";
import { wholeRunFormat } from "./whole-runs";

export const atif = wholeRunFormat({
  id: "atif",
  description: "an ATIF trajectory, as Harbor writes",
  recognises: (record) => asText(record.schema_version).startsWith("ATIF-") && Array.isArray(record.steps),
  readRun: readTrajectory,
});

function readTrajectory(trajectory: JsonObject, id: string, context: RecordContext): ThreadBuilder[] {
  const steps = asObjects(trajectory.steps);
  const thread = new AtifThread(id, asObject(trajectory.agent), context);
  for (const step of steps) thread.read(step);

  const subagents = asObjects(trajectory.subagent_trajectories);
  const embedded = new Set(subagents.map((subagent) => subagent.trajectory_id));
  const references = steps.flatMap(resultsOf).flatMap((result) => asObjects(result.subagent_trajectory_ref));
  const elsewhere = references.filter((reference) => !embedded.has(reference.trajectory_id)).length;
  if (elsewhere > 0) context.warn(`Subagent trajectories in other files are not counted: ${elsewhere}.`);
  if (trajectory.continued_trajectory_ref)
    context.warn("The run goes on in another file, which is not counted.");

  const children = subagents.flatMap((subagent, position) =>
    readTrajectory(subagent, `${id}/subagent-${position + 1}`, context),
  );
  for (const child of children) child.parentId ??= id;
  return [thread.builder, ...children];
}

class AtifThread {
  readonly builder: ThreadBuilder;
  private history: DraftBlock[] = [];
  private started = false;
  private inReply = false;
  /** A compaction gave no summary, so the next user step is what it left. */
  private awaitsHandoff = false;

  constructor(
    id: string,
    private readonly agent: JsonObject,
    private readonly context: RecordContext,
  ) {
    this.builder = new ThreadBuilder(id);
    for (const piece of readRequest({ tools: agent.tool_definitions }).setup) this.add(piece);
  }

  read(step: JsonObject): void {
    if (step.source === "agent") this.readAgentStep(step);
    else if (step.source === "system") this.readSystemStep(step);
    else if (step.source === "user") this.readUserStep(step);
    else this.add({ kind: "injected", ...unknownContent({ ...step, type: asText(step.source) }) });
    this.started ||= step.source !== "system";
    this.inReply = isCall(step) && resultsOf(step).length === 0;
  }

  private readUserStep(step: JsonObject): void {
    for (const piece of contentPieces(this.awaitsHandoff ? "summary" : "user", contentOf(step.message)))
      this.add(piece);
    for (const result of resultsOf(step)) this.inject("observation", result.content);
    this.awaitsHandoff = false;
  }

  private readSystemStep(step: JsonObject): void {
    const { type, boundary } = asObject(asObject(step.extra).context_management);
    const results = resultsOf(step);
    // Before version 1.7, only its words set a summarisation apart from any other delegation.
    const summarises =
      results.some((result) => result.subagent_trajectory_ref) && /summari[sz]/i.test(asText(step.message));
    if (boundary === "replace" || (boundary === undefined && summarises)) return this.compact(results);
    if (boundary === "truncate") this.builder.note("trimming");
    else if (boundary && boundary !== "append") this.context.skipUnknown(`boundary ${asText(boundary)}`);

    // The message of a step that manages the context describes it, and is not sent.
    if (!boundary && this.started) this.inject("system step", step.message);
    else if (!boundary) for (const piece of contentPieces("system", contentOf(step.message))) this.add(piece);
    for (const result of results) this.inject(asString(type) ?? "observation", result.content);
  }

  private compact(results: JsonObject[]): void {
    // Terminus has its system prompt in the first user step, and keeps it.
    const kept = asText(this.agent.name).startsWith("terminus") ? 1 : 0;
    for (const block of this.history.splice(kept)) this.builder.end(block);
    this.builder.note("compaction");
    const summary = results.flatMap((result) => contentPieces("summary", contentOf(result.content)));
    for (const piece of summary) this.add(piece);
    this.awaitsHandoff = summary.length === 0;
  }

  private readAgentStep(step: JsonObject): void {
    const results = resultsOf(step);
    const isReply = isCall(step);
    // Some writers spread one reply over several steps, and give its figures once.
    const continuesReply = this.inReply && !isObject(step.metrics) && !step.llm_call_count;
    if (isReply && !continuesReply) {
      const { finish_reason: finish, stop_reason: stop } = asObject(step.extra);
      this.builder.addTurn({
        model: asString(step.model_name ?? this.agent.model_name) ?? null,
        usage: usageOf(step),
        outputWasCut: finish === "length" || stop === "max_tokens",
      });
    }
    const reply = replyOf(step, results.length > 0);
    for (const piece of reply) this.add(piece, isReply);

    // Results that name no call go, in order, to the calls that none names.
    const named = new Set(results.map((result) => result.source_call_id));
    const open = reply.filter(({ kind, callId }) => kind === "toolCalls" && !named.has(callId));
    let unnamed = 0;
    for (const result of results) {
      const call = result.source_call_id ? undefined : (open[unnamed++] ?? open.at(-1));
      this.add({ ...resultPiece(result, step), ...(call && { callId: call.callId, label: call.label }) });
    }
    this.awaitsHandoff = false;
  }

  private inject(label: string, content: unknown): void {
    for (const piece of contentPieces("injected", contentOf(content))) this.add({ ...piece, label });
  }

  private add(piece: Piece, isReply = false): DraftBlock {
    const block = this.builder.add(this.context.place(piece), { isReply });
    if (piece.kind !== "system" && piece.kind !== "tools") this.history.push(block);
    return block;
  }
}

function isCall(step: JsonObject): boolean {
  return step.source === "agent" && !step.is_copied_context && step.llm_call_count !== 0;
}

function resultsOf(step: JsonObject): JsonObject[] {
  return asObjects(asObject(step.observation).results);
}

function contentOf(content: unknown): Content {
  if (!Array.isArray(content)) return readContent(content);
  return readContent(
    content.map((part: unknown) => (asObject(part).type === "audio" ? { type: "input_audio" } : part)),
  );
}

function replyOf(step: JsonObject, isAnswered: boolean): Piece[] {
  const reasoning = asString(step.reasoning_content);
  const said = [
    ...(reasoning ? [thinkingPiece(reasoning)] : []),
    ...contentPieces("assistant", contentOf(step.message)),
  ];
  const calls = asObjects(step.tool_calls).map((call) =>
    callPiece(call.tool_call_id, call.function_name, call.arguments),
  );
  return calls.length === 0 && isAnswered ? withTextCall(said) : [...said, ...calls];
}

function resultPiece(result: JsonObject, step: JsonObject): Piece {
  const content = contentOf(result.content);
  const flag =
    result.is_error ?? asObject(result.extra).is_error ?? asObject(step.extra).tool_result_is_error;
  return {
    kind: "toolResults",
    callId: asText(result.source_call_id),
    isError: flag === true || Boolean(exitCodeOf(content.text)),
    ...content,
    // What a subagent returned may be in its own trajectory alone.
    ...(!result.content && result.subagent_trajectory_ref ? { visibility: "hidden" } : {}),
  };
}

function usageOf(step: JsonObject): Usage {
  const metrics = asObject(step.metrics);
  const extra = asObject(metrics.extra);
  const usage = withWholePrompt({
    input: asCount(metrics.prompt_tokens),
    output: asCount(metrics.completion_tokens),
    thinking: asCount(extra.reasoning_tokens ?? extra.reasoning_output_tokens),
    cacheRead: asCount(metrics.cached_tokens ?? extra.cache_read_input_tokens),
    cacheWrite: asCount(extra.cache_creation_input_tokens),
    cacheWriteHour: asCount(asObject(extra.cache_creation).ephemeral_1h_input_tokens),
  });
  const isSum = (asIndex(step.llm_call_count) ?? 1) > 1;
  return isSum ? { ...NO_USAGE, output: usage.output, billed: [{ ...usage, isSum }] } : usage;
}
