// Amazon Bedrock's model invocation logs, from S3 or as CloudWatch events.
import { NO_USAGE } from "../../model/draft";
import { readConverseUsage } from "../dialects/bedrock";
import { readExchange, type Exchange } from "../exchanges/exchange";
import { asTime } from "../figures";
import { asObject, asObjects, asString, asText, type JsonObject } from "../json";
import { traceFormat, type TraceStep } from "../otel/trace-format";
import { unpacked } from "./logged-call";

export const bedrockLog = traceFormat({
  id: "bedrock-log",
  description: "an Amazon Bedrock model invocation log",
  recognises: (record) => invocationsOf(record).length > 0,
  stepsOf: (record) => {
    const invocations = invocationsOf(record);
    return invocations.length > 0 ? invocations.filter(isModelCall).map(stepOf) : undefined;
  },
  toCaptureContent: "Bedrock keeps a body of over 100 kB in a file of its own, which is not read.",
});

const SCHEMA = "ModelInvocationLog";

function invocationsOf(record: JsonObject): JsonObject[] {
  return [record, ...asObjects(record.events ?? record.logEvents)]
    .map((event) => (asString(event.message)?.includes(SCHEMA) ? asObject(unpacked(event.message)) : event))
    .filter(({ schemaType }) => schemaType === SCHEMA);
}

/** Embeddings, pictures and token counts have no output tokens. */
function isModelCall({ output, errorCode }: JsonObject): boolean {
  const { outputTokenCount, outputBodyJson } = asObject(output);
  return Boolean(errorCode ?? outputTokenCount ?? asObject(outputBodyJson).usage);
}

function stepOf(invocation: JsonObject): TraceStep {
  const start = asTime(invocation.timestamp);
  return {
    // Calls that were logged without their bodies have only these to tell their thread.
    traceId: `${asText(asObject(invocation.identity).arn)} ${asText(invocation.modelId)}`,
    id: asText(invocation.requestId),
    parentId: "",
    name: "",
    role: "call",
    start,
    end: null,
    failed: Boolean(invocation.errorCode),
    readCall: () => ({ ...readCall(invocation), startedAt: start }),
  };
}

function readCall(invocation: JsonObject): Exchange {
  const [input, output] = [asObject(invocation.input), asObject(invocation.output)];
  const request = { messages: [], ...asObject(unpacked(input.inputBodyJson)) };
  const read = readExchange({ request, response: output.outputBodyJson });
  const reply = typeof read?.reply === "object" ? read.reply : undefined;
  const counted = readConverseUsage({
    inputTokens: input.inputTokenCount,
    outputTokens: output.outputTokenCount,
    cacheReadInputTokens: input.cacheReadInputTokenCount,
    cacheWriteInputTokens: input.cacheWriteInputTokenCount,
  });
  const usage = [reply?.usage, counted].find((figures) => figures?.input) ?? NO_USAGE;
  // An inference profile is named by an ARN that ends in the model's id.
  const model = asString(invocation.modelId)?.split("/").at(-1) ?? null;
  return {
    previousResponseId: null,
    keepsSetup: false,
    setup: [],
    history: [],
    ...read,
    model,
    reply: invocation.errorCode
      ? "failed"
      : { id: null, pieces: [], outputIsFinal: true, ...reply, model, usage },
  };
}
