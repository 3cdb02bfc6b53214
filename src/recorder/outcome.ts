// Decides what a response came to, and what a recording keeps of it.
import { parseEvents } from "../importers/dialects/read";
import { asObject, asObjects, asText, isObject, parseJson, type JsonObject } from "../importers/json";
import type { Outcome } from "../importers/recording/lines";
import type { Ending } from "./proxy";

/** An error's text is never kept, since it may quote a key. */
export function outcomeOf(text: string, ending: Ending): Outcome {
  const json = parseJson(text);
  if (isObject(json)) return json.error ? { failure: "error" } : { body: withoutEcho(unwrapped(json)) };
  const events = asObjects(json ?? parseEvents(text)).map(unwrapped);
  if (events.some(({ type, error }) => Boolean(error) || type === "error" || type === "response.failed"))
    return { failure: "error" };
  // Clients may hang up as soon as they have the last event, and servers may close cleanly before it.
  if (!events.some(endsReply) && !/^data: ?\[DONE\]/m.test(text)) {
    if (ending !== "complete") return { failure: ending };
    return { failure: events.length > 0 ? "dropped" : "unreadable" };
  }
  return {
    body: events
      .filter(({ type }) => !REDUNDANT_EVENT.test(asText(type)))
      .map((event) =>
        isObject(event.response) ? { ...event, response: withoutEcho(event.response) } : event,
      ),
  };
}

/** Google's Code Assist wraps a Gemini response, and each event of its stream. */
function unwrapped(event: JsonObject): JsonObject {
  const { response } = event;
  return isObject(response) && (response.candidates ?? response.usageMetadata) ? response : event;
}

/** The Responses API sends each item whole after its deltas. */
const REDUNDANT_EVENT = /^(ping|response\..*\.delta)$/;

function endsReply({ type, delta, choices, candidates }: JsonObject): boolean {
  return (
    /^(message_stop|response\.(completed|incomplete))$/.test(asText(type)) ||
    Boolean(asObject(delta).stop_reason) ||
    asObjects(choices ?? candidates).some((choice) => Boolean(choice.finish_reason ?? choice.finishReason))
  );
}

/** The Responses API repeats these parts of the request, credentials and all. */
function withoutEcho(response: JsonObject): JsonObject {
  return { ...response, tools: undefined, instructions: undefined, metadata: undefined, prompt: undefined };
}
