// Takes a request body apart into what a recording keeps of it.
import { field } from "../importers/dialects/gemini";
import { historyOf } from "../importers/dialects/read";
import { asObject, asObjects, isObject, type JsonObject } from "../importers/json";
import type { Item } from "../importers/recording/lines";
import type { Secrets } from "./secrets";

/** Only fields known to hold no key are kept. */
const SETTINGS = [
  ...["model", "stream", "max_tokens", "max_completion_tokens", "max_output_tokens"],
  ...["thinking", "reasoning", "reasoning_effort", "tool_choice", "context_management", "truncation"],
  ...["previous_response_id", "thread", "service_tier"],
];

/** Google's Code Assist wraps a Gemini request. */
export function requestIn(sent: unknown): JsonObject {
  const body = asObject(sent);
  return isObject(body.request) && "contents" in body.request ? { model: body.model, ...body.request } : body;
}

export function settingsOf(body: JsonObject): JsonObject {
  return Object.fromEntries(SETTINGS.filter((name) => name in body).map((name) => [name, body[name]]));
}

export function itemsOf(body: JsonObject, secrets: Secrets): Item[] {
  // Not written, but their tokens could be echoed elsewhere.
  for (const server of asObjects(body.mcp_servers)) secrets.strip(server);
  const system = body.system ?? body.instructions ?? field(body, "systemInstruction") ?? [];
  return [
    ...asObjects(body.tools ?? body.functions).map((tool) => ({ tool: secrets.strip(unmarked(tool)) })),
    // Block by block, since one that changes with each call often stands beside a long one that does not.
    ...(Array.isArray(system) ? asObjects(system).map((block) => [unmarked(block)]) : [system]).map(
      (part) => ({
        system: part,
      }),
    ),
    ...(historyOf(body) ?? []).map((message) => ({ message: unmarked(message) })),
  ];
}

/** Cache marks move with every call, and would make an old message look new. */
function unmarked(value: JsonObject): JsonObject {
  const copy = { ...value };
  delete copy.cache_control;
  if (Array.isArray(copy.content))
    copy.content = copy.content.map((block: unknown) => (isObject(block) ? unmarked(block) : block));
  return copy;
}
