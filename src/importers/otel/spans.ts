// Takes spans out of their envelope: OTLP, Tempo's export of it, or a flat list.
import { asArray, asObject, asObjects, asText, isObject, type JsonObject } from "../json";

export type Attributes = JsonObject;

export interface Span {
  traceId: string;
  id: string;
  parentId: string;
  name: string;
  /** The instrumentation that wrote it. Empty where the file does not say. */
  library: string;
  /** In milliseconds since 1970, with the fraction that orders spans within one. */
  start: number | null;
  end: number | null;
  failed: boolean;
  attributes: Attributes;
}

export function spansOf(record: JsonObject): Span[] {
  const resources = asObjects(record.resourceSpans ?? record.batches ?? asObject(record.trace).resourceSpans);
  const scopes = resources.flatMap((resource) =>
    asObjects(resource.scopeSpans ?? resource.instrumentationLibrarySpans),
  );
  const isSpan = (span: JsonObject): boolean =>
    idOf(span, "span") !== "" && ("attributes" in span || timeOf(span, "start") !== null);
  return [{ spans: [record] }, record, ...scopes].flatMap((holder) =>
    asObjects(holder.spans)
      .filter(isSpan)
      .map((span) => readSpan(span, libraryOf(holder) || libraryOf(span))),
  );
}

function libraryOf({ scope, instrumentationLibrary, instrumentation_scope }: JsonObject): string {
  return asText(asObject(scope ?? instrumentationLibrary ?? instrumentation_scope).name);
}

function readSpan(span: JsonObject, library: string): Span {
  const status = asObject(span.status);
  // The conventions let a call's messages be on an event of its span.
  const details = asObjects(span.events ?? span.span_events)
    .filter(({ name }) => name === "gen_ai.client.inference.operation.details")
    .flatMap(({ attributes }) => entriesOf(attributes));
  return {
    traceId: idOf(span, "trace"),
    id: idOf(span, "span"),
    parentId: asText(span.parentSpanId ?? span.parent_span_id ?? span.parent_id),
    name: asText(span.name),
    library,
    start: timeOf(span, "start"),
    end: timeOf(span, "end"),
    failed: /^2$|error/i.test(asText(status.code ?? status.status_code ?? span.status_code)),
    attributes: Object.fromEntries([...details, ...entriesOf(span.attributes)]),
  };
}

function idOf(span: JsonObject, of: "span" | "trace"): string {
  return asText(span[`${of}Id`] ?? span[`${of}_id`] ?? asObject(span.context)[`${of}_id`]);
}

/** An ISO date, or a count in any unit from seconds to nanoseconds. */
function timeOf(span: JsonObject, edge: "start" | "end"): number | null {
  const value = asText(span[`${edge}TimeUnixNano`] ?? span[`${edge}_time`] ?? span[`${edge}Time`]);
  const count = Number.isNaN(Number(value)) ? Date.parse(value) : Number(value);
  return [count * 1e3, count, count / 1e3, count / 1e6].find((time) => time > 0 && time < 1e13) ?? null;
}

function entriesOf(attributes: unknown): Array<[string, unknown]> {
  if (isObject(attributes)) return Object.entries(attributes);
  return asObjects(attributes).map(({ key, value }) => [asText(key), plainValue(value)]);
}

/** OTLP wraps each value in an object that names its type. */
function plainValue(value: unknown): unknown {
  if (!isObject(value)) return value;
  if (isObject(value.arrayValue)) return asArray(value.arrayValue.values).map(plainValue);
  if (isObject(value.kvlistValue)) return Object.fromEntries(entriesOf(value.kvlistValue.values));
  return Object.values(value)[0];
}

/** The list that keys such as `prefix.0.role` spell out, in order. */
export function indexed(attributes: Attributes, prefix: string): Attributes[] {
  const items = new Map<number, Array<[string, unknown]>>();
  for (const [key, value] of Object.entries(attributes)) {
    const match = key.startsWith(prefix) && /^\.(\d+)\.(.+)/.exec(key.slice(prefix.length));
    if (!match) continue;
    const entries = items.get(Number(match[1])) ?? [];
    entries.push([match[2] ?? "", value]);
    items.set(Number(match[1]), entries);
  }
  return [...items].sort(([a], [b]) => a - b).map(([, entries]) => Object.fromEntries(entries));
}
