// Calls that bring in data of any size.
import { bindingOf } from "../syntax/bindings";
import { importOf, resolve } from "../syntax/constants";
import { asCall, asMember, type Call } from "../syntax/expressions";
import type { Node } from "../syntax/tree";
import { ingredientText, type Frame } from "./frames";

export type SourceKind = "file" | "http" | "command" | "query";

const FILE_READS =
  /^(readFile|readFileSync|readTextFile|readTextFileSync|readJson|read_text|read_bytes|read_file|createReadStream)$/;
const FILE_OPENERS =
  /^(Bun\.file|(aiofiles\.|io\.|codecs\.|gzip\.)?open|PdfReader|PyPDF2\.PdfReader|(pd|pandas)\.read_(csv|excel|json))$/;
const HTTP_MODULES =
  /^(node:)?(requests|httpx|aiohttp|urllib3?(\.request)?|axios|got|ky|undici|node-fetch|cross-fetch|ofetch|superagent|https?)$/;
const HTTP_VERBS = /^(get|post|put|patch|delete|request|urlopen|fetch|stream|default|\*)$/;
const HTTP_CLIENT_NAMES = /(^|[._])(http|http_?client|session|axios\w*|api_?client)$/i;
const URL_ARGUMENT = /url|endpoint|https?:\/\//i;
const COMMAND_ARGUMENT = /^(\w+\.)?(command|cmd|script)$/;
const COMMAND_MODULES = /^((node:)?child_process|subprocess|execa|zx|shelljs|bun)$/;
const COMMAND_NAMES =
  /^(exec(File)?(Async|Sync|Promise)|spawnSync|create_subprocess_(shell|exec)|popen|exec_command|exec_run)$/;
const QUERY_NAMES =
  /^(fetchall|fetch_all|fetchdf|findMany|read_sql(_query)?|\$queryRaw(Unsafe)?|toArray|to_list)$/;
const DATABASE_NAMES =
  /db|database|pool|conn|cursor|\bcur\b|sql|stmt|statement|prepare|\bpg\b|knex|prisma|supabase/i;

export function sourceKindOf(call: Call): SourceKind | undefined {
  const { name, callee, receiver } = call;
  const origin = originOf(callee);
  const firstArgument = call.args[0]?.text ?? "";
  const ownName = importOf(callee)?.name ?? name;

  if (FILE_READS.test(name) || FILE_OPENERS.test(callee.text)) return "file";
  if (name === "read" && /(^|\.)(files|fs)$/.test(receiver?.text ?? "")) return "file";
  if (name === "open" && receiver && !origin && callee.file.isPython) return "file";
  if (COMMAND_NAMES.test(name) || /^(Bun\.spawn|Deno\.Command)$/.test(callee.text)) return "command";
  if (origin && COMMAND_MODULES.test(origin) && (importOf(callee) ?? !receiver)) return "command";
  if (/^(run|exec|invoke)/.test(name) && COMMAND_ARGUMENT.test(firstArgument)) return "command";
  if (/^(diff|show|log|blame)$/.test(name) && /(^|\.)git$/.test(receiver?.text ?? "")) return "command";
  if (/^(content|inner_?text|text_?content)$/i.test(name) && /page$/i.test(receiver?.text ?? ""))
    return "http";
  if (name === "fetch" && (!receiver || /^(globalThis|window)$/.test(receiver.text))) return "http";
  if (HTTP_VERBS.test(ownName) && origin && HTTP_MODULES.test(origin)) return "http";
  if (receiver && HTTP_VERBS.test(name) && !asMember(call.node)) {
    const isClient = /client|api/i.test(receiver.text) && URL_ARGUMENT.test(firstArgument);
    if (isClient || HTTP_CLIENT_NAMES.test(receiver.text)) return "http";
  }
  if (
    QUERY_NAMES.test(name) &&
    (!/^to/.test(name) || /\.(find|aggregate)\(/.test(ingredientText(callee, undefined)))
  )
    return "query";
  if (receiver && /^(query|execute|all|fetch|raw|unsafe|select)$/.test(name)) {
    const isDatabase =
      DATABASE_NAMES.test(receiver.text) ||
      (/client/i.test(receiver.text) && /(query|sql)$/i.test(firstArgument)) ||
      /\b(select\s|sql\b)/i.test(ingredientText(call.node, undefined));
    if (isDatabase) return "query";
  }
  return name === "sql" ? "query" : undefined;
}

/** Shows that an unknown call was a read after all: only a process has `stdout`, and only a response `json()`. */
export function sourceKindByUse(fields: string[]): SourceKind | undefined {
  if (/^std(out|err)$/.test(fields[0] ?? "")) return "command";
  return fields[0] === RESPONSE_BODY ? "http" : undefined;
}

/** Stands among the fields for a call of `json()` or `text()`. */
export const RESPONSE_BODY = "()body";

/** The module behind a function or a client: `requests` for `session.get` after `session = requests.Session()`. */
function originOf(callee: Node, steps = 4): string | undefined {
  const imported = importOf(callee)?.module;
  if (imported ?? steps === 0) return imported;
  const owner = asMember(callee)?.object ?? callee;
  const [definition] = bindingOf(owner)?.definitions ?? [];
  const made = asCall(resolve(definition?.kind === "value" ? definition.value : owner));
  if (!made) return undefined;
  return originOf(made.name === "promisify" ? (made.args[0] ?? made.callee) : made.callee, steps - 1);
}

const LIMITS: Record<SourceKind, RegExp> = {
  file: /["']base64["']/,
  http: /(?<!rate.?)limit\b|per_?page|page_?size|(max|num|n)_?(results|items|count|records)|\b(count|num|size|rows|retmax|top_?[kn]?)["']?\s*[:=,]|["']HEAD["']/i,
  command:
    /\|\s*(head|tail|wc)\b|--max-count|-(First|Last|Tail)\b|["'\s]-n["',\s]*(\d|\$?\{|str\(|String\()|log\b.*["'\s]-\d|\bLIMIT\b|--version|\b(rev-parse|whoami|pwd|which|uname|hostname|uptime)\b/,
  query:
    /\blimit\b|\btop\s*\(?\d|\b(count|sum|avg|min|max)\s*\(|\b(take|top_?k|n_results)\b|\bpragma\b|sqlite_master|information_schema|\b(show|describe)\s+\w|select\s+\w+\(\)\s*[;"']|where\s+(\w+\.)?id\s*=/i,
};

/** Whether the request asks for a limited amount. */
export function isLimited(kind: SourceKind, call: Call, frame: Frame | undefined): boolean {
  return LIMITS[kind].test(ingredientText(call.node, frame));
}

const BULKY_FIELD =
  /(text|content|body|html|markdown|stdout|stderr|output|data|result|items|rows|records|recordset|entries|documents|diff|logs|transcript|extract|lines|pages|values|hits)s?$|^#\d|^\*$/i;

/** Whether what is taken from a source can still be large. One picked field, such as a temperature, cannot. */
export function staysBulky(fields: string[], kind?: SourceKind): boolean {
  const last = fields.at(-1);
  if (last === undefined) return true;
  return (
    BULKY_FIELD.test(last) || (kind === "command" && fields.length === 1 && !SMALL_PROCESS_FIELD.test(last))
  );
}

const SMALL_PROCESS_FIELD = /code|status|signal|pid|killed|length|success|ok|args|error|^\[\]$/i;
