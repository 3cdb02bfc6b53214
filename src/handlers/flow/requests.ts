// What a read asks for: all that there is, a limited amount, or only the receipt of a change.
import { numberValue } from "../syntax/constants";
import { entriesOf, entryValue, type Call } from "../syntax/expressions";
import { isFunction } from "../syntax/functions";
import type { Node } from "../syntax/tree";
import { verbOf, wordsOf } from "./calls";
import { framesOf, ingredientsOf, spell, type Frame } from "./frames";
import { hasDefault, isLeftOpen, isReadOnly, type Declared } from "./inputs";
import { holdsContent } from "./parts";
import { purposeOf } from "./purposes";
import type { SourceKind } from "./sources";
import type { Want } from "./walk";

/** `why` goes on from "Its result is" or "The trace ends at". */
export type Request = { size: "whole" } | { size: "limited" | "receipt" | "unknown"; why: string };

const WHOLE: Request = { size: "whole" };
export const RECEIPT = { size: "receipt", why: "the receipt of a change" } satisfies Request;
const unknown = (why: string): Request => ({ size: "unknown", why });

const SEARCH = unknown("a search whose size the service decides");

/** A service has a page size of its own. A database has none. */
export const ONE_PAGE = unknown("a request whose limit the model may leave out");

const FULL_TEXT = /\b(text|include_?raw_?content)["']?\s*[:=]\s*true|search_?and_?contents/i;
const COUNT_LIMIT =
  /(?<!rate.?)limit\b|per_?page|page_?size|(max|num|(?<![a-z])n)_?(results|items|count|records|keys|entries|rows)|tail(_?lines)?\b|\b(count|num|size|rows|retmax|top_?[kn]?)["']?\s*[:=,]|\b(first|take|k)["']?\s*[:=]/i;
const LARGE_COUNT = /(limit|per_?page|page_?size|max_?(results|items))\W{1,4}([5-9]\d\d|\d{4,})\b/i;
const LENGTH_LIMIT = /max_?(char|length|tokens)/i;
const LIMITS: Record<SourceKind, RegExp> = {
  file: /["']base64["']|\bnrows\b/,
  folder: COUNT_LIMIT,
  http: new RegExp(`${COUNT_LIMIT.source}|max_?char|["']HEAD["']`, "i"),
  page: LENGTH_LIMIT,
  document: LENGTH_LIMIT,
  command:
    /\|\s*(head|tail|wc)\b|--(max-count|tail|limit)|\btail(_?[lL]ines)?\s*[:=]|\bmax_?[cC]ount\b|-(First|Last|Tail)\b|["'\s]-n["',\s]*(\d|\$?\{|str\(|String\()|log\b.*["'\s]-\d|\bLIMIT\b|--version|\b(rev-parse|whoami|pwd|which|uname|hostname|uptime)\b/,
  query:
    /\blimit\b|\btop\s*\(?\d|\b(count|sum|avg|min|max)\s*\(|\$count\b|\b(take|top_?k|n_results)\b|select\s+\w+\(\)\s*[;"']|where\s+(\w+\.)?id\s*=/i,
  collection: /\b(count|num|limit)\b|,\s*(\w*(stop|end)\w*|\d+|\w+ - 1)\s*(\)|,\s*(\w+=|\{))/i,
  list: COUNT_LIMIT,
  table: new RegExp(
    `${COUNT_LIMIT.source}|\\bnrows\\b|\\.(describe|sample|nlargest|nsmallest|head|tail)\\(`,
    "i",
  ),
  search: COUNT_LIMIT,
};

export const isCountLimit = (name: string): boolean => COUNT_LIMIT.test(`${name}=`) || /^max/i.test(name);

/** Whether a call's own arguments name a count. */
export const hasOwnLimit = ({ args, keywords }: Call): boolean =>
  [...args.flatMap((it) => (it.is("object") && entriesOf(it)) || []), ...keywords].some(
    ({ key }) => key !== undefined && COUNT_LIMIT.test(`${key}=`),
  );

/** `messages(chat, 20)` */
export const takesNumber = ({ args }: Call): boolean =>
  args.slice(1).some((it) => (numberValue(it) ?? 0) > 1);

const SETTINGS_FILE =
  /config|settings|package\.json|pyproject|credential|token|template|prompt|\.env\b|^\/(proc|etc|sys|mnt|dev)\b/i;
const CHANGING_SQL = /["'`]\s*(insert\s+into|update\s+\S+\s+set|delete\s+from|(create|drop|alter)\s+\w+)\b/i;
const SCHEMA_SQL =
  /\bpragma\b|sqlite_master|information_schema|\bpg_[a-z]+|["'`]\s*(show|describe|explain)\s+\S/i;
const CHANGING_COMMAND =
  /["'`](git["',\s]+)?(add|commit|push|checkout|mkdir|rm|mv|cp|touch|chmod|kill|open)["'\s]|\b(kubectl|docker|helm)["',\s]+(apply|create|delete|scale|rm|start|stop|restart|install|uninstall|upgrade)\b/;

export function requestOf(kind: SourceKind, call: Call, want: Want, tool: Declared): Request {
  const { frame } = want;
  const own = ingredientsOf(call.node, frame).map(({ node }) => node);
  // A client's methods may build the request in ways that no trace follows, but what they were given still shows.
  const given = framesOf(kind === "http" ? frame : undefined).flatMap(
    ({ call: { args, keywords }, caller }) =>
      [...args, ...keywords.map(({ node }) => node)]
        .filter((node) => !isFunction(node))
        .flatMap((node) => ingredientsOf(node, caller, 2).map((part) => part.node)),
  );
  const parts = [...own, ...given];
  const text = parts.map((node) => node.text).join("\n");
  const request = kind === "http" ? httpRequest(call, want, text, tool) : WHOLE;
  if (request.size === "receipt") return request;
  if ((kind === "query" && CHANGING_SQL.test(text)) || (kind === "command" && CHANGING_COMMAND.test(text)))
    return RECEIPT;

  // A limit on the number of pages says nothing of their length.
  const purpose = purposeOf(frame, tool);
  const isFullText =
    kind === "search" || request === SEARCH ? FULL_TEXT.test(text) : kind === "http" && purpose === "page";
  if (isFullText && !LENGTH_LIMIT.test(text)) return WHOLE;
  const isCounted = kind === "list" ? takesNumber(call) : kind !== "page" && hasOwnLimit(call);
  if (isCounted || LIMITS[kind].test(text)) {
    if (LARGE_COUNT.test(text)) return unknown("a request for 500 items or more");
    if (!isLeftOpen(parts, tool, isCountLimit))
      return { size: "limited", why: "a read that asks for a limited amount" };
    if (["http", "list", "search"].includes(kind)) return ONE_PAGE;
  }
  if (kind === "search") return SEARCH;
  if (kind === "query" && SCHEMA_SQL.test(text)) return unknown("a query of the database's own schema");
  if (
    (kind === "file" || kind === "folder") &&
    SETTINGS_FILE.test(spell(call.args[0] ?? call.receiver ?? call.node, frame))
  )
    return unknown("a path that is named like settings or a template");
  if (kind === "file" && framesOf(frame).some(({ call }) => /cache$/i.test(call.name)))
    return unknown("a cache, which holds what another read gave");
  if (request.size !== "whole") return request;
  if (["http", "list", "table"].includes(kind) && hasDefault(tool, (name) => COUNT_LIMIT.test(`${name}=`)))
    return unknown("a request that the tool's own limit may reach");
  if (purpose === "fact" && ["http", "command", "folder"].includes(kind))
    return unknown("a read for one small fact");
  const isIncidental = ["http", "list", "document", "command"].includes(kind) && purpose === "change";
  return isIncidental ? unknown("a read in the course of a change") : WHOLE;
}

const CHANGING_VERB = /(?<![=!]=\s*|\bin\s*[[({].*)["'`](POST|PUT|PATCH|DELETE)["'`](?!.*\.includes)/;
const READING_URL =
  /graphql|query|scrape|crawl|extract|contents|export|parse|\b(sql|list|logs|run|exec\w*)\b/i;
const ONE_RECORD =
  /\/(\{[^{}]*(id|key|number|sha|slug|repo|user(name)?|login)\)?\}|status|health|me|user|version|whoami|info|balance|usage|count|stats|profile|config|settings)(\.json)?\/?$/i;

function httpRequest(call: Call, { frame, fields }: Want, text: string, tool: Declared): Request {
  const callers = framesOf(frame).map((it) => it.call.name);
  const verb =
    [call.name, ...callers].find((name) => /^_?(post|put|patch|delete)$/.test(name)) ??
    CHANGING_VERB.exec(text)?.[1];
  const url = urlOf(call, frame);
  const purpose = purposeOf(frame, tool);
  if (!verb) {
    if (purpose === "search") return SEARCH;
    const isContent =
      holdsContent(fields.slice(1)) || (purpose !== undefined && purpose !== "change" && purpose !== "fact");
    return ONE_RECORD.test(url) && !isContent ? unknown("a request for one record") : WHOLE;
  }
  if (!/post/i.test(verb) || /["'`]\s*mutation\b/.test(text)) return RECEIPT;

  // A POST also carries searches and queries. "Fetch" is said of any request.
  const said = [call.name, ...callers]
    .map((name) => verbOf(name.replace(/fetch/i, "")))
    .findLast((it) => it !== undefined);
  const action = wordsOf(url.split("/").findLast((part) => /^\w/.test(part)) ?? url);
  if (said !== "writes" && /search/.test(action)) return SEARCH;
  if (isReadOnly(tool) || (said !== "writes" && READING_URL.test(action))) return WHOLE;
  if (said === "writes" || tool?.isGated) return RECEIPT;
  return said === "reads" ||
    (purpose && purpose !== "search" && purpose !== "fact") ||
    /^\{(\w+\.)?url\}$/.test(url)
    ? WHOLE
    : unknown("a POST request, which may read or write");
}

/** Without its query. */
function urlOf({ node, name, args }: Call, frame: Frame | undefined): string {
  const [first, second] = args;
  const url: Node | undefined =
    entryValue(node, "url") ??
    (first && entryValue(first, "url", "path")) ??
    (name === "request" && second && !second.is("object") ? second : first);
  return url ? spell(url, frame).replace(/\?.*/s, "") : "";
}
