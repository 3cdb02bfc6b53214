import type { IncomingMessage } from "node:http";

/** Why the recorder does not forward a request, if it does not. */
export function refusalOf({
  headers,
  url,
  socket,
}: IncomingMessage): [status: number, reason: string] | undefined {
  const ownHosts = ["127.0.0.1", "localhost"].map((name) => `${name}:${socket.localPort ?? 0}`);
  if (!ownHosts.includes(headers.host?.toLowerCase() ?? ""))
    return [403, "The Host header is not the recorder's."];
  // Node's fetch sends Sec-Fetch-Mode too, but only browsers send these.
  if (["origin", "sec-fetch-site", "sec-fetch-dest"].some((name) => name in headers))
    return [403, "The recorder takes no requests from web pages."];
  if (!url?.startsWith("/")) return [403, "The recorder forwards only to its upstream."];
  if (headers.upgrade?.toLowerCase() === "websocket") return [426, "The recorder does not carry WebSockets."];
  return undefined;
}
