// Turns the calls that pass a proxy into the lines of a recording. Nothing here may fail a call.
import type { IncomingMessage } from "node:http";
import { isModelCall } from "../importers/exchanges/exchange";
import { parseJson } from "../importers/json";
import {
  failedAfter,
  isErrorStatus,
  RECORDING_FORMAT,
  RECORDING_VERSION,
  type HeaderLine,
  type Outcome,
  type RequestLine,
  type ResponseLine,
} from "../importers/recording/lines";
import type { FailedCalls } from "../model/transcript";
import { agentCalling } from "./agents/known";
import { BodyCopy } from "./body-copy";
import { outcomeOf } from "./outcome";
import type { CallObserver, Ending } from "./proxy";
import { Repeats } from "./repeats";
import { itemsOf, requestIn, settingsOf } from "./request-items";
import type { Secrets } from "./secrets";
import { isForStandIn } from "./stand-in";

/** A request is read while the model works on it, or after the call if that is quicker. */
const IN_FLIGHT_DELAY_MS = 50;
/** Other endpoints, such as those for speech and vector stores, also have an `input` or `data`. */
const MODEL_ENDPOINT =
  /(\/messages|\/chat|\/completions|\/responses|generateContent|rawPredict|\/invoke[\w-]*)\/?$/i;
const IGNORE: CallObserver = { response: () => undefined, end: () => undefined };

export class CallLog {
  requests = 0;
  /** The model calls seen, failed ones included. */
  calls = 0;
  failedCalls: FailedCalls | undefined;
  /** Set once a write has failed. A later line could refer to the lost one, so none follows. */
  isBroken = false;
  private agent: string | undefined;
  private readonly repeats = new Repeats();

  constructor(
    private readonly append: (line: string) => void,
    private readonly secrets: Secrets,
    private readonly tell: (message: string) => void,
  ) {}

  start(command: string, agent: string | undefined): void {
    this.agent = agent;
    this.write({ format: RECORDING_FORMAT, version: RECORDING_VERSION, command, agent, time: now() });
  }

  /** `prefix` is the upstream's own path, which may hold a key. */
  observe(request: IncomingMessage, prefix: string): CallObserver {
    this.requests++;
    this.secrets.addFromRequest(request);
    const target = request.url?.split("?")[0] ?? "";
    if (request.method !== "POST" || !MODEL_ENDPOINT.test(target)) return IGNORE;
    const path = target.startsWith(`${prefix}/`) ? target.slice(prefix.length) : target;
    const time = now();
    const sent = new BodyCopy(request);
    let answer: { status: number; body: BodyCopy } | undefined;
    let logged: { call: number | undefined } | undefined;
    let timer: NodeJS.Timeout | undefined;

    const logRequest = (): number | undefined => {
      clearTimeout(timer);
      logged ??= {
        call: request.readableEnded
          ? this.attempt(() => this.logRequest(request, sent, path, time))
          : undefined,
      };
      return logged.call;
    };
    request.on("end", () => (timer = setTimeout(logRequest, IN_FLIGHT_DELAY_MS).unref()));
    return {
      response: (response) => (answer = { status: response.statusCode ?? 0, body: new BodyCopy(response) }),
      end: (ending) => {
        const call = logRequest();
        if (call === undefined) return;
        const status = answer?.status ?? null;
        const line: ResponseLine = {
          type: "response",
          call,
          time: now(),
          status,
          ...(isForStandIn(request) && { standIn: true }),
          ...this.outcome(answer, ending),
        };
        this.failedCalls = failedAfter(this.failedCalls, line);
        this.write(line);
      },
    };
  }

  private logRequest(
    { headers }: IncomingMessage,
    sent: BodyCopy,
    path: string,
    time: string,
  ): number | undefined {
    const body = requestIn(parseJson(sent.text()));
    if (!isModelCall(path, body)) return undefined;
    const call = ++this.calls;
    const items = this.repeats.shorten(call, itemsOf(body, this.secrets));
    // A later call may come from an agent that the recorded one runs as a tool.
    const agent = call === 1 && !this.agent ? agentCalling(headers["user-agent"])?.id : undefined;
    this.write({ type: "request", call, time, path, agent, settings: settingsOf(body), ...items });
    return call;
  }

  private outcome(answer: { status: number; body: BodyCopy } | undefined, ending: Ending): Outcome {
    if (isErrorStatus(answer?.status)) return { failure: "error" };
    return this.attempt(() => outcomeOf(answer?.body.text() ?? "", ending)) ?? { failure: "unreadable" };
  }

  private write(line: HeaderLine | RequestLine | ResponseLine): void {
    const isStream = "body" in line && Array.isArray(line.body);
    const text = this.isBroken ? undefined : this.attempt(() => this.secrets.stringify(line, isStream));
    if (text === undefined) return;
    try {
      this.append(text);
    } catch (error) {
      this.isBroken = true;
      this.tell(`Recording has stopped, and calls still pass: ${(error as Error).message}`);
    }
  }

  private attempt<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      this.tell(`A call passed but was not recorded in full: ${(error as Error).message}`);
      return undefined;
    }
  }
}

function now(): string {
  return new Date().toISOString();
}
