// Calls that bring in data of any size.
import { bindingOf } from "../syntax/bindings";
import { importOf, resolve } from "../syntax/constants";
import { asCall, asMember, literalText, type Call } from "../syntax/expressions";
import { enclosingFunction, isFunction } from "../syntax/functions";
import type { Node } from "../syntax/tree";
import { verbOf, wordsOf } from "./calls";
import { RESPONSE_BODY } from "./parts";
import { comesFromCaller, ingredientText, spell, type Frame } from "./frames";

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
};

export type SourceKind = keyof typeof WHAT_IS_READ;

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
  /^(fetchall|fetch_all|fetchdf|findMany|read_sql(_query)?|\$queryRaw(Unsafe)?|toArray|to_list|findAll|getMany|getRawMany|(execute|exec|run)_?([qQ]uery|[sS]ql|SQL|[cC]ypher|[sS]tatement))$/;
const DATABASE_NAMES =
  /db|database|pool|conn|cursor|\bcur\b|sql|stmt|statement|prepare|\bpg\b|knex|prisma|supabase|sequelize|clickhouse|bigquery|\.(objects|query|scalars)\b/i;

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
  if (/^(diff|show|log|blame|raw|grep)$/.test(name) && /git(\(.*\))?$/i.test(receiver?.text ?? ""))
    return "command";
  if (/^(content|inner_?text|text_?content)$/i.test(name) && /page$/i.test(receiver?.text ?? ""))
    return "page";
  if (name === "fetch" && (!receiver || /^(globalThis|window)$/.test(receiver.text))) return "http";
  if (asMember(call.node)) return undefined;
  if (HTTP_VERBS.test(ownName) && origin && HTTP_MODULES.test(origin)) return "http";
  if (receiver && HTTP_VERBS.test(name)) {
    const isClient = /client|api/i.test(receiver.text) && URL_ARGUMENT.test(firstArgument);
    const isRoute = /^f?["'`]([A-Z]+ )?\/\w/.test(firstArgument);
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

/** What libraries, and the clients of services, call the methods that give all that there is. Tested on its words. */
const LIBRARY_READS: Array<[SourceKind, RegExp]> = [
  ["folder", /^(readdir( sync)?|read dir|listdir|scandir|iterdir|walk|[ir]?glob( sync)?|globby|fast glob)$/],
  // Redis
  [
    "collection",
    /^(s ?(members|union|inter|diff)|h ?(get ?all|vals|keys)|[hsz]?scan iter(ator)?|[lxz] ?(rev ?)?range( ?by ?score)?)$/,
  ],
  [
    "command",
    /^(run|exec|execute) (code|command|cmd|script|python|shell|cell)$|^code run$|\blogs?$(?<!^(\w+ )?log)|^read .* log$/,
  ],
  [
    "page",
    /^(a?(scrape|crawl)\w*( urls?)?|(aria|accessibility) snapshot|inner html|all (inner texts|text contents))$/,
  ],
  [
    "document",
    /^(diff|get (\w+ )?(contents?|transcript|diff|object|media)|export( media)?|extract (raw )?text|download (file|as \w+))$/,
  ],
  ["search", /\bsearch\b|^find similar/],
  [
    "list",
    /^(\w+ )?list( (?!roots|regions)|$)|^(get|fetch|find|load|read) all\b|^(scan|paginate|aggregate|distinct|process iter)$|^describe .*[^su]s$/,
  ],
];

/** A guess from the name of a function that cannot be looked into. */
export function libraryKindOf(call: Call, frame: Frame | undefined): SourceKind | undefined {
  const { name, receiver, callee, args, keywords } = call;
  const owner = receiver?.text ?? "";
  const lookup = receiver ? undefined : asCall(resolve(callee));
  if (lookup?.name === "getattr" && /client/i.test(lookup.args[0]?.text ?? "") && lookup.args[1])
    return comesFromCaller(lookup.args[1], frame) ? "http" : undefined;
  if (!receiver && !importOf(callee)) return undefined;
  if (name === "request" && receiver && args[0] && spell(args[0], frame).startsWith("/")) return "http";
  if (name === "getvalue")
    return /redirect_stdout|sys\.stdout\s*=/.test(enclosingFunction(callee)?.text ?? "")
      ? "command"
      : undefined;
  if (/^(evaluate|eval|execute_?(async_?)?script)$/i.test(name) && args[0]) {
    const takesAll = /\b(body|documentElement)\.(inner|outer|text)/.test(ingredientText(args[0], frame));
    const isPage = /page|frame|driver|tab|browser|worker/i.test(owner);
    return isPage && (takesAll || (!isFunction(args[0]) && comesFromCaller(args[0], frame)))
      ? "page"
      : undefined;
  }
  if (/^(keys|get)$/.test(name)) {
    const isWhole =
      name === "keys"
        ? args.length > 0 && owner !== "Object"
        : owner.endsWith(".json()") && /redis/i.test(ingredientText(callee, frame));
    return isWhole ? "collection" : undefined;
  }
  if (name === "find" && /collection|\bdb\b/i.test(owner) && !(args[0] && isFunction(args[0])))
    return "query";
  if (
    /^(select|from|where|order_?by|eq|filter)$/i.test(name) &&
    /^(this\.|self\.)?(db|knex|supabase)\b.*\bselect\(|\.objects\b/s.test(call.node.text)
  )
    return "query";
  const takesUrl = [...args, ...keywords.map(({ node }) => node)].some(({ text }) =>
    /^\W*(\w+[.(])?urls?\b/i.test(text),
  );
  if (takesUrl && receiver && /^(extract|map|fetch|convert|load|read)/.test(name)) return "page";
  const words = wordsOf(name);
  if (words === "execute command" && args[0] && literalText(args[0]) !== undefined) return undefined;
  if (name === "search" && /^re$|pattern|regex|_RE$/i.test(owner)) return undefined;
  return verbOf(name) === "writes" ? undefined : LIBRARY_READS.find(([, names]) => names.test(words))?.[0];
}

/** Shows that an unknown call was a read after all: only a process has `stdout`, and only a response `json()`. */
export function sourceKindByUse(fields: string[]): SourceKind | undefined {
  if (fields.some((field) => /^std(out|err)$/.test(field))) return "command";
  if (
    /^(raw_?content|page_?source|markdown|(inner|outer|raw)_?html|text_content)$/i.test(fields.at(-1) ?? "")
  )
    return "document";
  return fields[0] === RESPONSE_BODY ? "http" : undefined;
}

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
