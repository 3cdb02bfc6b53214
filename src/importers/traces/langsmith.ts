// LangSmith's runs: rows of an export, a page from its API, or a run with its children.
import { NO_USAGE, type Usage } from "../../model/draft";
import { readLangChainMessage } from "../dialects/langchain";
import type { Exchange } from "../exchanges/exchange";
import { asArray, asObject, asObjects, asText, type JsonObject } from "../json";
import { traceFormat, type TraceStep } from "../otel/trace-format";
import { readLoggedCall, unpacked, utcTime } from "./logged-call";

export const langSmith = traceFormat({
  id: "langsmith",
  description: "LangSmith runs",
  recognises: (record) => runsOf(record).length > 0,
  stepsOf: (record) => {
    const runs = runsOf(record);
    return runs.length > 0 ? runs.flatMap((run) => stepsOf(run, undefined)) : undefined;
  },
  toCaptureContent: "Export the runs with their inputs and outputs.",
});

const TYPES = /^(llm|chain|tool|retriever|embedding|prompt|parser)$/;

function runsOf(record: JsonObject): JsonObject[] {
  return [record, ...asObjects(record.runs)].filter(
    (run) => TYPES.test(asText(run.run_type)) && ("inputs" in run || "trace_id" in run),
  );
}

function stepsOf(run: JsonObject, parent: TraceStep | undefined): TraceStep[] {
  const step: TraceStep = {
    traceId: parent?.traceId ?? asText(run.trace_id),
    id: asText(run.id ?? run.run_id),
    parentId: parent?.id ?? asText(run.parent_run_id),
    name: asText(run.name),
    role: run.run_type === "llm" ? "call" : run.run_type === "tool" ? "tool" : "other",
    start: utcTime(run.start_time),
    end: utcTime(run.end_time),
    failed: Boolean(run.error) || run.status === "error",
  };
  if (step.role === "call") step.readCall = () => readCall(run, step);
  return [step, ...asObjects(run.child_runs).flatMap((child) => stepsOf(child, step))];
}

function readCall(run: JsonObject, step: TraceStep): Exchange {
  const [outputs, extra] = [asObject(unpacked(run.outputs)), asObject(unpacked(run.extra))];
  const [settings, metadata] = [asObject(extra.invocation_params), asObject(extra.metadata)];
  const [generation] = asObjects(asArray(outputs.generations).flat());
  const call = {
    input: run.inputs,
    cost: run.total_cost,
    output: generation ? (generation.message ?? generation.text) : unpacked(run.outputs),
    tools: settings.tools ?? settings.functions,
    model: metadata.ls_model_name ?? settings.model ?? settings.model_name,
    usage: standardUsage(outputs.usage_metadata ?? metadata.usage_metadata),
  };
  const exchange = readLoggedCall(call, step);
  const { reply } = exchange;
  if (typeof reply !== "object" || reply.usage.input) return exchange;
  // LangSmith counts these itself where the provider gave none, so they come last.
  const usage = standardUsage({
    input_tokens: run.prompt_tokens,
    output_tokens: run.completion_tokens,
    total_tokens: run.total_tokens,
    input_token_details: unpacked(run.prompt_token_details),
    output_token_details: unpacked(run.completion_token_details),
  });
  return usage.input ? { ...exchange, reply: { ...reply, usage: { ...reply.usage, ...usage } } } : exchange;
}

function standardUsage(usage_metadata: unknown): Usage {
  return readLangChainMessage({ type: "ai", content: "", usage_metadata })?.reply?.usage ?? NO_USAGE;
}
