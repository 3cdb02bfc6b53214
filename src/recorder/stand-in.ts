// An agent may start a stand-in for its model, whose port nobody knew when the recorder started.
import type { IncomingMessage } from "node:http";

/** Tells the command where the recorder listens. */
export const RECORDER_VARIABLE = "CONTEXT_BUDGET_RECORDER";
const PORT_HEADER = "x-context-budget-stand-in";

export const isForStandIn = ({ headers }: IncomingMessage): boolean => PORT_HEADER in headers;

/**
 * Where a request asks to go in place of the upstream. It can name only a port on loopback, which its sender
 * could reach anyway. Throws for anything else, so that such a call never goes to the provider.
 */
export function standInOf({ headers, socket }: IncomingMessage): URL | undefined {
  const port = headers[PORT_HEADER];
  if (port === undefined) return undefined;
  if (typeof port !== "string" || !/^[1-9]\d*$/.test(port) || Number(port) === socket.localPort)
    throw new RangeError(`${PORT_HEADER} must be the port of a stand-in.`);
  return new URL(`http://127.0.0.1:${port}`);
}
