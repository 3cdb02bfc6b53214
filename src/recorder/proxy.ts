// A loopback server that passes every request on to its upstream, and lets an observer look on.
import { once } from "node:events";
import http, { type IncomingMessage, type ServerResponse } from "node:http";
import https from "node:https";
import type { AddressInfo } from "node:net";
import { unescape } from "node:querystring";
import { urlToHttpOptions } from "node:url";
import { refusalOf } from "./guard";
import type { Route } from "./route";
import { standInOf } from "./stand-in";

export type Ending = "complete" | "dropped" | "aborted";

/** Listens to one call's streams. It must neither pause them nor throw. */
export interface CallObserver {
  response(response: IncomingMessage): void;
  end(ending: Ending): void;
}

export interface ProxyEvents {
  call(request: IncomingMessage): CallObserver;
  unreachable(upstream: URL, cause: string): void;
}

export interface Proxy {
  origin: string;
  close(): Promise<void>;
}

/** These describe one connection, not the message. */
const HOP_BY_HOP =
  /^(connection|keep-alive|proxy-connection|proxy-authorization|upgrade|http2-settings|expect|host)$/i;
const MAX_HEADER_BYTES = 256 * 1024;

export async function startProxy(route: Route, events: ProxyEvents): Promise<Proxy> {
  const open = new Set<Promise<unknown>>();
  // The agent decides how long to wait. With no listener for CONNECT, Node closes such a connection.
  const options = { requestTimeout: 0, keepAliveTimeout: 0, maxHeaderSize: MAX_HEADER_BYTES };
  const server = http.createServer(options, (request, response) => {
    const refusal = refusalOf(request);
    if (refusal) return refuse(response, ...refusal);
    try {
      const upstream = route.upstreamFor(request.headers);
      forward(request, response, upstream, route.pathFor(request.url ?? "/", upstream), events);
    } catch {
      return refuse(response, 400, "The request is not valid HTTP.");
    }
    const closed: Promise<unknown> = new Promise((resolve) => response.once("close", resolve)).then(() =>
      open.delete(closed),
    );
    open.add(closed);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: async () => {
      server.close().closeAllConnections();
      await Promise.all(open);
    },
  };
}

function refuse(response: ServerResponse, status: number, message: string): void {
  response
    .writeHead(status, { "content-type": "application/json", connection: "close" })
    .end(JSON.stringify({ type: "error", error: { type: "context_budget_refusal", message } }));
}

function forward(
  request: IncomingMessage,
  response: ServerResponse,
  upstream: URL,
  target: string,
  events: ProxyEvents,
): void {
  const standIn = standInOf(request);
  if (standIn) [upstream, target] = [standIn, request.url ?? "/"];
  const { hostname, port } = urlToHttpOptions(upstream);
  const outgoing = (upstream.protocol === "https:" ? https : http).request({
    hostname,
    port,
    method: request.method,
    path: target + (target.includes("?") ? upstream.search.replace("?", "&") : upstream.search),
    headers: ["Host", upstream.host, ...endToEnd(request.rawHeaders), ...basicAuth(request, upstream)],
    maxHeaderSize: MAX_HEADER_BYTES,
  });
  request.pipe(outgoing);
  const observer = events.call(request);
  let answer: IncomingMessage | undefined;
  let dropped = false;

  const drop = (): void => {
    dropped = true;
    // What came before the drop still reaches the agent.
    if (response.socket && response.headersSent) response.socket.end(() => response.destroy());
    else response.destroy();
  };
  outgoing.on("error", (error: NodeJS.ErrnoException) => {
    if (answer || response.destroyed) return;
    if (error.code !== "ECONNRESET" && error.code !== "EPIPE")
      events.unreachable(upstream, error.code ?? error.name);
    drop();
  });
  outgoing.on("response", (incoming) => {
    answer = incoming;
    incoming.on("error", drop);
    response.sendDate = false;
    try {
      response.writeHead(incoming.statusCode ?? 502, incoming.statusMessage, endToEnd(incoming.rawHeaders));
    } catch {
      dropped = true;
      response.destroy();
      return;
    }
    response.flushHeaders();
    incoming.on("end", () => response.addTrailers(incoming.trailers));
    incoming.pipe(response);
    observer.response(incoming);
  });
  response.on("close", () => {
    const complete = answer?.readableEnded === true;
    if (!complete || !outgoing.writableEnded) outgoing.destroy();
    // An upstream may answer before it has read the request.
    request.unpipe(outgoing).resume();
    observer.end(complete ? "complete" : dropped ? "dropped" : "aborted");
  });
}

function endToEnd(rawHeaders: string[]): string[] {
  return rawHeaders.filter((_, position) => !HOP_BY_HOP.test(rawHeaders[position - (position % 2)] ?? ""));
}

function basicAuth({ headers }: IncomingMessage, { username, password }: URL): string[] {
  if (headers.authorization !== undefined || !(username || password)) return [];
  return ["Authorization", `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString("base64")}`];
}
