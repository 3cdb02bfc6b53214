import type { Piece } from "../../model/piece";
import { asArray, asObject, asObjects, asString, asText, type JsonObject } from "../json";
import { readAnthropicMessage } from "./anthropic";
import {
  callPiece,
  readBlock,
  readContent,
  serverResultPiece,
  thinkingPiece,
  unknownContent,
  withSource,
} from "./content";
import { definitionPieces, namespacedName } from "./definitions";
import type { Dialect, Message, Reply } from "./dialect";
import { readOpenAiUsage } from "./openai-usage";

export const openAiResponses: Dialect = { readMessage: readItem, readReply, readStream };

/** Items that the client runs and answers with a matching `…_output`. Other calls are run by the provider. */
const CLIENT_CALL = /^(function|custom_tool|computer|local_shell|shell|apply_patch)_call$/;

/** Items with a role are plain messages, which are left to the other dialects. */
function readItem(item: JsonObject): Message | undefined {
  const type = asString(item.type);
  if (type === "additional_tools" || type === "tool_search_output")
    return { fromModel: false, pieces: loadedPieces(item) };
  if (type === undefined || "role" in item) return undefined;
  const fromModel = (piece: Piece): Message => ({
    fromModel: true,
    pieces: [{ ...piece, api: "openai-responses" }],
  });
  const tool = namespacedName(item.namespace, item.name ?? type.replace(/_call$/, ""));

  if (type === "reasoning") {
    return fromModel(thinkingPiece(readContent([...asArray(item.summary), ...asArray(item.content)]).text));
  }
  if (type === "compaction") {
    const ciphertext = asText(item.encrypted_content);
    return {
      fromModel: false,
      pieces: [{ kind: "summary", text: "", visibility: "hidden", ciphertext, native: item }],
    };
  }
  if (CLIENT_CALL.test(type) || (type === "tool_search_call" && item.call_id)) {
    return fromModel({
      ...callPiece(item.call_id, tool, item.arguments ?? item.input ?? item.action ?? item.operation),
      ...(type === "custom_tool_call" && { native: { type } }),
    });
  }
  if (type.endsWith("_call_output")) {
    const content = type === "computer_call_output" ? readBlock(item.output) : readContent(item.output);
    const result: Piece = { kind: "toolResults", callId: asText(item.call_id), ...content };
    return { fromModel: false, pieces: [withSource(result, item)] };
  }
  if (type.endsWith("_call")) {
    return fromModel(serverResultPiece(tool, item.output ?? item.results ?? item.outputs ?? item.action));
  }
  return undefined;
}

/** Definitions that enter the prompt in mid-conversation. A search that the client ran has a result, too. */
function loadedPieces({ tools, call_id }: JsonObject): Piece[] {
  const loaded = asObjects(tools)
    .flatMap(definitionPieces)
    .map((piece) => ({ ...piece, deferred: false }));
  return call_id ? [{ kind: "toolResults", callId: asText(call_id), text: "" }, ...loaded] : loaded;
}

function readReply(response: JsonObject): Reply | undefined {
  if (!Array.isArray(response.output)) return undefined;
  return {
    id: asString(response.id) ?? null,
    model: asString(response.model) ?? null,
    pieces: asObjects(response.output).flatMap((item): Piece[] =>
      "role" in item
        ? readAnthropicMessage(item).pieces
        : (readItem(item)?.pieces ?? [{ kind: "assistant", ...unknownContent(item) }]),
    ),
    usage: {
      ...readOpenAiUsage(response.usage, response.service_tier),
      webSearches: asObjects(response.output).filter(
        ({ type, action }) => type === "web_search_call" && (asObject(action).type ?? "search") === "search",
      ).length,
    },
    outputIsFinal: true,
    outputWasCut: asObject(response.incomplete_details).reason === "max_output_tokens",
  };
}

function readStream(events: JsonObject[]): Reply | undefined {
  const last = events.findLast(({ type, response }) => asString(type)?.startsWith("response.") && response);
  if (!last) return undefined;
  const response = asObject(last.response);
  // The closing event holds the whole reply, unless the stream was cut or the server leaves it out.
  const streamed = events.filter(({ type }) => type === "response.output_item.done").map(({ item }) => item);
  return readReply({ ...response, output: asArray(response.output).length > 0 ? response.output : streamed });
}
