// OpenTelemetry spans of model calls.
import { asObject, asString, type JsonObject } from "../json";
import { producerOf, readCall, roleOf, showsCacheOnTop } from "./call";
import { spansOf, type Span } from "./spans";
import { traceFormat, type TraceStep } from "./trace-format";

export const otel = traceFormat({
  id: "otel",
  description: "OpenTelemetry spans with GenAI or OpenInference attributes (OTLP JSON, Tempo, a flat list)",
  recognises: (record) => spansOf(record).some(({ attributes }) => roleOf(attributes) !== "other"),
  longList: { key: "spans", isIn: isEnvelope },
  stepsOf: (record) => {
    const spans = spansOf(record);
    return spans.length > 0 || isEnvelope(record) ? spans.map(stepOf) : undefined;
  },
  toCaptureContent: "Have the instrumentation capture content, without a limit on the length of attributes.",
});

function isEnvelope({ resourceSpans, batches, trace, spans }: JsonObject): boolean {
  return resourceSpans !== undefined || Array.isArray(batches ?? spans ?? asObject(trace).resourceSpans);
}

function stepOf(span: Span): TraceStep {
  const { attributes, ...facts } = span;
  const role = roleOf(attributes);
  return {
    ...facts,
    role,
    name: asString(attributes["gen_ai.agent.name"]) ?? span.name,
    readCall: role === "call" ? () => readCall(span) : undefined,
    counting:
      role === "call"
        ? { producer: producerOf(span), showsCacheOnTop: showsCacheOnTop(attributes) }
        : undefined,
    callId: asString(attributes["gen_ai.tool.call.id"] ?? attributes["tool_call.id"]),
  };
}
