// Keeps keys out of a recording: those in known fields, and known values wherever they turn up.
import type { IncomingMessage } from "node:http";
import { unescape } from "node:querystring";
import { isObject, type JsonObject } from "../importers/json";
import { redactedJson, REMOVED, type Span } from "./redact";
import type { Environment } from "./upstreams";

/** Short values and plain words, such as "ollama" or "postgres", may also be words of the conversation. */
const PLACEHOLDER = /^(.{0,7}|[a-z]{8,15})$/;
const SECRET_NAME = /(auth|authorization|key|token|secrets?|password|cookie|signature|credentials?|^sig)$/i;
const SECRET_VARIABLE = /(^|_)(API_?KEY|ACCESS_KEY|SECRET_KEY|TOKEN|SECRET|PASSWORD)$/i;
/** `NAME=value`, `--name=value` or `--name value`, also within a shell's line. */
const NAMED_ARGUMENT = /(?<![\w-])(?:([\w-]+)=|--([\w-]+) +)(?=["']?([^\s"';&|$]+))/g;
/** The shape of Anthropic's, OpenAI's and Google's keys. */
const PROVIDER_KEY =
  /(?<![A-Za-z\d])(?:sk-(?:ant|proj|svcacct|admin)-[\w-]{20,}|sk-[A-Za-z0-9]{40,}|AIza[\w-]{35}(?![\w-]))/g;
/** The model reads these parts of a definition, and a parameter may well be called "token". */
const SCHEMA_FIELDS = new Set([
  "input_schema",
  "inputSchema",
  "parameters",
  "parametersJsonSchema",
  "output_schema",
  "input_examples",
]);

export class Secrets {
  private readonly values = new Set<string>();

  constructor(env: Environment, upstreams: URL[], command: string[]) {
    for (const [name, value] of Object.entries(env)) if (SECRET_VARIABLE.test(name)) this.add(value);
    for (const [, assigned, flag = "", value] of command.join(" ").matchAll(NAMED_ARGUMENT))
      if (SECRET_VARIABLE.test((assigned ?? flag).replaceAll("-", "_"))) this.add(value);
    for (const upstream of upstreams) this.addFromUrl(upstream);
  }

  addFromUrl({ username, password, search }: URL): void {
    this.add(unescape(password || username));
    this.addFromQuery(search);
  }

  addFromRequest({ headers, url = "" }: IncomingMessage): void {
    for (const [name, value] of Object.entries(headers)) {
      if (SECRET_NAME.test(name) && !name.endsWith("idempotency-key")) this.add(value);
    }
    this.addFromQuery(/\?.*/.exec(url)?.[0] ?? "");
  }

  /** A tool's or MCP server's definition without its credentials, which are remembered. */
  strip(definition: JsonObject): JsonObject {
    const kept = Object.entries(definition).flatMap(([name, value]): Array<[string, unknown]> => {
      if (SCHEMA_FIELDS.has(name)) return [[name, value]];
      if (name === "headers" || SECRET_NAME.test(name)) {
        if (isObject(value)) this.strip(value);
        else this.add(value);
        return [];
      }
      if (/url$/i.test(name) && typeof value === "string")
        return [[name, URL.canParse(value) ? new URL(value).origin : REMOVED]];
      const inner = (part: unknown): unknown => (isObject(part) ? this.strip(part) : part);
      return [[name, Array.isArray(value) ? value.map(inner) : inner(value)]];
    });
    return Object.fromEntries(kept);
  }

  /** The value as JSON, with no key in it. The strings of a stream's events are read as the text that they add up to. */
  stringify(value: unknown, isStream: boolean): string {
    const known = (text: string): Span[] => [...this.values].flatMap((secret) => placesOf(secret, text));
    return redactedJson(value, [known, shapedLikeKeys], isStream);
  }

  private addFromQuery(query: string): void {
    for (const [name, value] of new URLSearchParams(query)) if (SECRET_NAME.test(name)) this.add(value);
  }

  private add(value: unknown): void {
    const secret = typeof value === "string" ? value.replace(/^(Bearer|Basic) +/i, "").trim() : "";
    if (!PLACEHOLDER.test(secret)) this.values.add(secret);
  }
}

function placesOf(secret: string, text: string): Span[] {
  const spans: Span[] = [];
  for (let at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + secret.length))
    spans.push([at, at + secret.length]);
  return spans;
}

function shapedLikeKeys(text: string): Span[] {
  if (!text.includes("sk-") && !text.includes("AIza")) return [];
  return [...text.matchAll(PROVIDER_KEY)].map(({ 0: key, index }) => [index, index + key.length]);
}
