// Calls that bring in data of any size.
import { bindingOf } from "../syntax/bindings";
import { importOf, resolve } from "../syntax/constants";
import { asCall, asMember, type Call } from "../syntax/expressions";
import type { Node } from "../syntax/tree";
import { ingredientText } from "./frames";

export const WHAT_IS_READ = {
  file: "a whole file",
  folder: "a folder's entries",
  http: "an HTTP body",
  page: "a web page's content",
  command: "a command's output",
  query: "a query's rows",
  collection: "a whole collection",
  list: "a service's list",
  search: "the full text of a search's hits",
  document: "a whole document",
  table: "a whole table",
};

export type SourceKind = keyof typeof WHAT_IS_READ;

const FILE_READS =
  /^(readFile|readFileSync|readTextFile|readTextFileSync|readJson|read_text|read_bytes|read_file|createReadStream)$/;
const FILE_OPENERS =
  /^(Bun\.file|(aiofiles\.|io\.|codecs\.|gzip\.)?open|(\w+\.)?(PdfReader|load_workbook)|(fitz|pymupdf|pdfplumber)\.open|(pd|pandas|pl|polars)\.read_(csv|excel|json|parquet|html|table))$/;
const DOCUMENT_OPENERS =
  /^(Document|Presentation|PdfReader|load_workbook|(?!Data|Env|Source)[A-Z]\w+Loader)$/;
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
  /^(fetchall|fetch_all|fetchdf|findMany|read_sql(_query)?|\$queryRaw(Unsafe)?|toArray|to_list|findAll|getMany|getRawMany|(execute|exec|run)_?([qQ]uery|[sS]ql|SQL|[cC]ypher|[sS]tatement))$/;
const DATABASE_NAMES =
  /db|database|pool|conn|cursor|\bcur\b|sql|stmt|statement|prepare|\bpg\b|knex|prisma|supabase|sequelize|clickhouse|bigquery|\.(objects|query|scalars)\b/i;

export function sourceKindOf(call: Call): SourceKind | undefined {
  const { name, callee, receiver } = call;
  const origin = originOf(callee);
  const firstArgument = call.args[0]?.text ?? "";
  const ownName = importOf(callee)?.name ?? name;

  if (FILE_READS.test(name) || FILE_OPENERS.test(callee.text)) return "file";
  if (DOCUMENT_OPENERS.test(name) && call.args.length > 0 && origin) return "file";
  if (name === "read" && /(^|\.)(files|fs)$/.test(receiver?.text ?? "")) return "file";
  if (name === "open" && receiver && !origin && callee.file.isPython) return "file";
  if (COMMAND_NAMES.test(name) || /^(Bun\.spawn|Deno\.Command)$/.test(callee.text)) return "command";
  if (origin && COMMAND_MODULES.test(origin) && (importOf(callee) ?? !receiver)) return "command";
  if (/^(run|exec|invoke)/.test(name) && COMMAND_ARGUMENT.test(firstArgument)) return "command";
  if (/^(diff|show|log|blame|raw|grep)$/.test(name) && /git(\(.*\))?$/i.test(receiver?.text ?? ""))
    return "command";
  if (/^(content|inner_?text|text_?content)$/i.test(name) && /page$/i.test(receiver?.text ?? ""))
    return "page";
  if (/^_?fetch(Fn|Impl)?$/.test(name) && (!receiver || /^(globalThis|window|this)$/.test(receiver.text)))
    return "http";
  if (asMember(call.node)) return undefined;
  if (HTTP_VERBS.test(ownName) && origin && HTTP_MODULES.test(origin)) return "http";
  if (receiver && HTTP_VERBS.test(name)) {
    const isClient = /client|api/i.test(receiver.text) && URL_ARGUMENT.test(firstArgument);
    const isRoute = /^f?["'`](([A-Z]+ )?\/\w|[\w-]+\/[\w/-]*\$?\{)/.test(firstArgument);
    if (isClient || isRoute || HTTP_CLIENT_NAMES.test(receiver.text)) return "http";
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

/** The module behind a function or a client: `requests` for `session.get` after `session = requests.Session()`. */
export function originOf(callee: Node, steps = 4): string | undefined {
  const imported = importOf(callee)?.module;
  if (imported ?? steps === 0) return imported;
  const owner = asMember(callee)?.object ?? callee;
  const [definition] = bindingOf(owner)?.definitions ?? [];
  const made = asCall(resolve(definition?.kind === "value" ? definition.value : owner));
  if (!made) return undefined;
  return originOf(made.name === "promisify" ? (made.args[0] ?? made.callee) : made.callee, steps - 1);
}

/** Whether a function or its client is known to come from a package. */
export function isForeign(callee: Node): boolean {
  const origin = originOf(callee);
  return origin !== undefined && !callee.file.project.imported(callee.file, origin);
}
