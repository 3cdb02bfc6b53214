// Langfuse's observations: rows of an export, a page from its API, or a downloaded trace.
import { NO_USAGE, type Usage } from "../../model/draft";
import { field } from "../dialects/gemini";
import { asCount } from "../figures";
import { asObject, asObjects, asText, type JsonObject } from "../json";
import type { SpanRole } from "../otel/call";
import { toolsOf } from "../otel/conventions";
import { traceFormat, type TraceStep } from "../otel/trace-format";
import { readLoggedCall, unpacked, utcTime, type LoggedCall } from "./logged-call";

export const langfuse = traceFormat({
  id: "langfuse",
  description: "Langfuse observations, or a trace that holds them",
  recognises: (record) => observationsOf(record).length > 0,
  stepsOf: (record) => {
    const observations = observationsOf(record);
    return observations.length > 0 || "observations" in record ? observations.map(stepOf) : undefined;
  },
  toCaptureContent: "Export the observations with their input and output.",
});

const TYPES = /^(GENERATION|SPAN|EVENT|AGENT|TOOL|CHAIN|RETRIEVER|EVALUATOR|EMBEDDING|GUARDRAIL)$/;

function observationsOf(record: JsonObject): JsonObject[] {
  const isOwn = ({ type }: JsonObject): boolean => typeof type === "string" && TYPES.test(type);
  const nested = [record, asObject(record.trace), ...asObjects(record.data)]
    .map(({ observations }) => asObjects(observations).filter(isOwn))
    // A downloaded trace may have them both inside and beside it.
    .filter((list, position, lists) => position !== 1 || lists[0]?.length === 0);
  const rows = [record, ...asObjects(record.data)].filter(
    (row) => isOwn(row) && "id" in row && field(row, "traceId") !== undefined,
  );
  return [...rows, ...nested.flat()];
}

function roleOf({ type, name }: JsonObject): SpanRole {
  if (type === "GENERATION") return "call";
  if (type === "TOOL") return "tool";
  // LangGraph's node of this name is one step of an agent.
  return type === "AGENT" && name !== "agent" ? "agent" : "other";
}

function stepOf(row: JsonObject): TraceStep {
  const step = {
    traceId: asText(field(row, "traceId")),
    id: asText(row.id),
    parentId: asText(field(row, "parentObservationId")),
    name: asText(row.name),
    role: roleOf(row),
    start: utcTime(field(row, "startTime")),
    end: utcTime(field(row, "endTime")),
    failed: row.level === "ERROR",
  };
  return step.role === "call" ? { ...step, readCall: () => readLoggedCall(callOf(row), step) } : step;
}

function callOf(row: JsonObject): LoggedCall {
  // What came in through OpenTelemetry keeps its attributes.
  const { tools, attributes } = asObject(unpacked(row.metadata));
  return {
    input: row.input,
    output: row.output,
    tools: Array.isArray(tools) ? tools.map(unpacked) : toolsOf(asObject(unpacked(attributes))),
    model: row.model ?? field(row, "providedModelName"),
    usage: usageOf(row),
    cost: asObject(unpacked(field(row, "costDetails"))).total ?? row.calculatedTotalCost,
  };
}

function usageOf(row: JsonObject): Usage {
  const legacy = {
    input: row.inputUsage ?? row.promptTokens,
    output: row.outputUsage ?? row.completionTokens,
  };
  const usage = asObject(row.usage);
  const candidates = [
    unpacked(field(row, "usageDetails")),
    (usage.unit ?? "TOKENS") === "TOKENS" && usage,
    legacy,
  ];
  return candidates.map((details) => readDetails(asObject(details))).find(({ input }) => input) ?? NO_USAGE;
}

/** Each key is a bucket of its own, named by the client. Older clients left the details inside `input` and `output`. */
function readDetails(details: JsonObject): Usage {
  const sum = (pattern: RegExp): number | null => {
    const counts = Object.keys(details).flatMap((key) =>
      pattern.test(key) ? (asCount(details[key]) ?? []) : [],
    );
    return counts.length > 0 ? counts.reduce((all, count) => all + count) : null;
  };
  const [input, output] = [sum(/^(input|prompt)(_?tokens)?$/i), sum(/^(output|completion)(_?tokens)?$/i)];
  if (input === null) return NO_USAGE;
  const cacheRead = sum(/cached|cache_?read/i);
  const cacheWriteHour = sum(/1h/);
  const cacheWrite = sum(/5m|1h/) || sum(/cache_?(creation|write)/i);
  const thinking = sum(/reasoning|thoughts/i);
  const otherInput = sum(/^input_(audio|image|video|text)(_tokens)?$/) ?? 0;
  const onTop = (cacheRead ?? 0) + (cacheWrite ?? 0) + otherInput;
  const total = sum(/^total(_?tokens)?$/i);
  const isInside = total === input + (output ?? 0);
  return {
    // Anthropic's total leaves the cache out, as its input does.
    input: isInside && onTop <= input && !("cache_read_input_tokens" in details) ? input : input + onTop,
    output: output === null || isInside ? output : output + (thinking ?? 0),
    thinking,
    cacheRead,
    cacheWrite,
    cacheWriteHour,
  };
}
