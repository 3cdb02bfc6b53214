// A scripted stand-in for POST /v1/messages, on loopback.
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { z } from "zod";
import { requestSchema } from "./request";
import { nextReply } from "./script";
import { contentTokens, promptTokens } from "./usage";

export interface Usage {
  input_tokens: number;
  cache_creation_input_tokens: number;
  cache_read_input_tokens: number;
  output_tokens: number;
}

export interface StandIn {
  /** The base URL to give the SDK. */
  url: string;
  /** The usage of each reply so far, in order. */
  reported: Usage[];
  close(): Promise<void>;
}

type Answer = [status: number, body: object];

const refuse = (status: number, type: string, message: string): Answer => [
  status,
  { type: "error", error: { type, message } },
];

async function answer(
  incoming: IncomingMessage,
  script: typeof nextReply,
  reported: Usage[],
): Promise<Answer> {
  if (incoming.method !== "POST" || incoming.url?.split("?")[0] !== "/v1/messages") {
    return refuse(404, "not_found_error", "The stand-in only answers POST /v1/messages.");
  }
  const parsed = requestSchema.safeParse(await json(incoming));
  if (!parsed.success) return refuse(400, "invalid_request_error", z.prettifyError(parsed.error));

  const { turn, content } = script(parsed.data);
  const usage: Usage = {
    input_tokens: promptTokens(parsed.data),
    cache_creation_input_tokens: 0,
    cache_read_input_tokens: 0,
    output_tokens: contentTokens(content),
  };
  reported.push(usage);
  const message = {
    id: `msg_turn${turn}`,
    type: "message",
    role: "assistant",
    model: parsed.data.model,
    content,
    stop_reason: content.some((block) => block.type === "tool_use") ? "tool_use" : "end_turn",
    stop_sequence: null,
    usage,
  };
  return [200, message];
}

export async function startStandIn(script = nextReply): Promise<StandIn> {
  const reported: Usage[] = [];
  const server = createServer((incoming, response) => {
    void answer(incoming, script, reported)
      .catch((error: unknown) => refuse(400, "invalid_request_error", String(error)))
      .then(([status, body]) => {
        response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
      });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    reported,
    close: async () => {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
