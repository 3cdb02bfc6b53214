import { bindingOf } from "../syntax/bindings";
import { importOf, resolve } from "../syntax/constants";
import { asCall, outermost, type Call } from "../syntax/expressions";
import type { Node } from "../syntax/tree";

/** What a function that is not the project's own does with data, judged by its name. */
export const CALLS = {
  /** Gives something small, however large its input. */
  reduces:
    /^(len|bool|Boolean|int|float|Number|parseInt|parseFloat|round|abs|sum|min|max|any|all_?of|some|every|count|includes|has|test|startsWith|endsWith|startswith|endswith|indexOf|findIndex|toFixed|hash|digest|hexdigest|byteLength|\w?exists\w*|is[A-Z_]\w*|isinstance|type|count_?[dD]ocuments|estimatedDocumentCount|[hlx]len|[sz]card|strlen|dbsize|p?ttl|[sh]ismember|zscore|zrank|l?stat(Sync)?|getsize)$/,
  /** Gives a time, an id or a path. */
  stamps:
    /^(Date|now|utcnow|today|time|strftime|isoformat|toISOString|toLocale\w*String|getTime|timestamp|total_seconds|uuid\w*|randomUUID|nanoid|random|randint|basename|dirname|extname|abspath|realpath|expanduser|getcwd|cwd|homedir|as_posix|URL|getenv|Path|relpath|splitext|tmpdir|gettempdir|cpu_count)$/,
  /** Asks a database for one row, or a stated number. */
  picksRows:
    /^(fetchone|fetchrow|fetchval|first|one|one_or_none|scalar(_one\w*)?|single|maybeSingle|limit|take|find_?[oO]ne\w*|findUnique\w*|findFirst\w*|findByPk|findById)$/,
  /** Gives one item of the list that it is called on. */
  picksItem: /^(pop|shift|at|findLast|readline)$/,
  /** Adds its arguments to the value that it is called on. */
  gathers: /^(push|unshift|append|extend|insert|add|set|update|write|writerow|writerows)$/,
  /** Calls its callback once for each item. */
  iterates: /^(map|flatMap|forEach|filter|reduce|each)$/,
  /** Hands its callback the value, or pieces of it. */
  delivers: /^(then|on|once)$/,
  /** Runs the function that it is given first. */
  runs: /^(to_thread|run_sync|run_in_(executor|threadpool)|submit|call|apply|partial)$|retry/i,
  /** Does so for a library's function too. */
  runsInThread: /^(to_thread|run_sync|run_in_(executor|threadpool))$/,
  /** Gives one cell or page of a sheet or a document. */
  picksCell: /^(cell|getCell|getRow|getPage|load_page)$/,
  decodes: /^((urlsafe_)?b64decode|atob)$/,
  /** A method that is likely to give all of its object, as text or plain data. */
  serialises: /^(to|as)[A-Z_]|dump|serial|format|render|^(dict|json|result|collect|get_?[tT]ext)$/,
  asksModel: /generate|complet|summar|stream_?(text|object)|\.a?stream$|agent|llm|chain|model\b|runner/i,
  truncates: /^_?(truncate|clip)/i,
  /** Gives what it is called on in another form. */
  reshapes:
    /^(toString|__str__|toJSON|trim\w*|[lr]?strip|replace(All)?|[lr]?split(lines)?|to(Lower|Upper)Case|lower|upper|title|capitalize|pad(Start|End)|[lr]just|repeat|encode|decode|filter|sort|toSorted|reverse|flat|items|values|entries|copy|catch|finally|model_dump(_json)?|to_?(dict|json|string|markdown|csv|list)|keys|charAt|getvalue|read(lines|all)?|execute|exec|promise|lean)$/,
  reshapesTable: /^(drop|rename|merge|assign|set_index|reset_index|sort_values|dropna|fillna)$/,
  /** Gives its arguments back in another form, and nothing else. */
  converts:
    /^(str|String|repr|list|dict|set|Set|Map|tuple|sorted|reversed|enumerate|zip|iter|map|filter|from|fromEntries|assign|entries|values|keys|defaultdict|next|range|wrap_future|create_task|ensure_future|concat|join|resolve|all|allSettled|race|gather|wait_for|run_until_complete|loads?|safe_load|dumps?|stringify|parse|format|dedent|(un)?escape|safeParse|model_validate|encodeURIComponent|structuredClone|deepcopy|asdict|cast)$/,
  /** Is likely to give its arguments back. Any other function may well summarise or store them. */
  passesOn:
    /^(run|reader|DictReader|BeautifulSoup|JSDOM|Readability|DataFrame|tabulate|markdownify|md|turndown|handle|sub|decode|encode|ok|success|json|pdf)$|format|render|stringify|dump|pretty|saniti|_diff|to_?(string|json|csv|yaml|md)|normali|(?<!con)text|content|result|response|message|output|parse|convert|clean|strip|extract|serial|markdown|html|document/i,
};

/** `listIssues` and `list_issues` are both "list issues". */
export const wordsOf = (name: string): string =>
  name
    .replace(/(?<=[a-z\d])(?=[A-Z])|[_\W]+/g, " ")
    .trim()
    .toLowerCase();

const WRITES =
  /^(\w+ )?(create|add|insert|upsert|update|edit|modify|set|write|save|store|put|patch|delete|remove|drop|destroy|publish|upload|submit|cancel|close|move|rename|copy|commit|push|deploy|install|assign|merge|reply|toggle|stop|kill|restart|register|approve|archive|enable|disable|invite|mkdir|unlink|click|fill)\b|^(\w+ )?(post|send) (?!command|request|query|raw)\w|^(([hlm]?set(ex|nx)?|[hx]?del|[sxz]add|xack|[lsz]rem|[lr]push|h?(in|de)cr\w*|p?expire)$)/;
const READS =
  /^(\w+ )?(get|read|list|iter|search|find|fetch|query|show|view|load|download|export|describe|scrape|crawl|extract|retrieve|parse)\b/;

/** In `mergeRequestDiffs` and `commit_history`, what looks like a verb is a noun. */
const NOUN_FIRST =
  /^(\w+ )?(merge requests?|commit|deploy|patch|store|archive) (\w+ )?(diffs?|changes|logs?|history|list|search|get|read)$/;

/** Whether a function's name says that it changes something, or reads. The first verb decides. */
export function verbOf(name: string): "writes" | "reads" | undefined {
  const words = wordsOf(name);
  if (NOUN_FIRST.test(words)) return "reads";
  for (const start of [words.split(" ", 1).join(), words]) {
    if (READS.test(start)) return "reads";
    if (WRITES.test(start)) return "writes";
  }
  return undefined;
}

const STANDARD =
  /^(node:)?(JSON|Object|Array|Promise|Buffer|json|orjson|(js-)?yaml|toml(lib)?|path|os|util|html|copy|textwrap|typing|dataclasses|collections|asyncio)\b/;

/** Whether a call of a name in `CALLS.converts` is the language's own or a validator's, and no client's method. */
export function isStandard({ callee, receiver }: Call): boolean {
  const module = importOf(callee)?.module;
  if (!receiver) return module === undefined || STANDARD.test(module);
  // `Object.values(rows)` is data, as is a variable named `html`.
  const isGlobal = /^[\w.]+$/.test(receiver.text) && !bindingOf(receiver);
  return STANDARD.test(module ?? (isGlobal ? receiver.text : "")) || /schema$/i.test(receiver.text);
}

const PURE =
  /^(node:)?(re|sys|math|cmath|decimal|statistics|datetime|time|calendar|zoneinfo|pytz|dateutil|itertools|functools|operator|string|base64|hashlib|crypto|uuid|random|secrets|urllib\.parse|url|pathlib|mimetypes|platform|logging|enum|ast|io|zod|pydantic|lodash|date-fns|dayjs|moment|luxon|sympy|numpy|difflib|psutil)\b(?!-)/;

/** Whether a module computes, and fetches nothing. */
export const isPure = (module: string): boolean => STANDARD.test(module) || PURE.test(module);

const BUILT_IN = /^(Boolean|String|Number|Object|Array|str|int|float|bool|list|dict|set|len)$/;

/** A type or a function of the language, as in `filter(Boolean)`. */
export const isBuiltIn = (name: Node): boolean => BUILT_IN.test(name.text) && !bindingOf(name);

export const isAwaited = (node: Node): boolean => /^\(*await\b/.test(outermost(node).text.slice(0, 20));

/** The AWS SDK names an operation by its command: `s3.send(new ListBucketsCommand({}))`. */
export function operationOf(call: Call): Call {
  const command = call.name === "send" && call.args[0] ? asCall(resolve(call.args[0])) : undefined;
  return command?.name.endsWith("Command") ? { ...call, name: command.name.replace(/Command$/, "") } : call;
}
