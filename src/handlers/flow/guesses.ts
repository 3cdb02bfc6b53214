// Whether a call that cannot be looked into is a read: by its name, by what is taken from it, and by what it is for.
import { bindingOf } from "../syntax/bindings";
import { importOf, resolve } from "../syntax/constants";
import { asCall, literalText, type Call } from "../syntax/expressions";
import { enclosingFunction, isFunction } from "../syntax/functions";
import { CALLS, isAwaited, isPure, isStandard, verbOf, wordsOf } from "./calls";
import { comesFromCaller, ingredientText, spell, type Frame } from "./frames";
import type { Declared } from "./inputs";
import { EVERY_ITEM, holdsContent, insideWrappers, RESPONSE_BODY, TABLE } from "./parts";
import { kindInWords, namesFew, purposeOf } from "./purposes";
import { originOf, type SourceKind } from "./sources";
import type { Want } from "./walk";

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
export function kindByName(call: Call, frame: Frame | undefined): SourceKind | undefined {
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
  if (name === "get" && /collection$/i.test(owner) && args.length === 0) return "query";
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
  if (name === "all" && receiver && !isStandard(call) && isAwaited(call.node)) return "list";
  const takesUrl = [...args, ...keywords.map(({ node }) => node)].some(({ text }) =>
    /^\W*(\w+[.(])?urls?\b/i.test(text),
  );
  if (takesUrl && receiver && /^(extract|map|fetch|convert|load|read)/.test(name)) return "page";
  const words = wordsOf(name);
  if (words === "execute command" && args[0] && literalText(args[0]) !== undefined) return undefined;
  if (name === "search" && /^re$|pattern|regex|_RE$/i.test(owner)) return undefined;
  if (name === "diff" && /^(sp|sympy|np|numpy|df|moment|dayjs)\b/.test(owner)) return undefined;
  return verbOf(name) === "writes" ? undefined : LIBRARY_READS.find(([, names]) => names.test(words))?.[0];
}

/** Only a process has `stdout`, a response `json()`, and a table `to_csv()`. */
export function kindByUse(fields: string[]): SourceKind | undefined {
  if (fields.some((field) => /^std(out|err)$/.test(field))) return "command";
  if (
    /^(raw_?content|page_?source|markdown|(inner|outer|raw)_?html|text_content)$/i.test(fields.at(-1) ?? "")
  )
    return "document";
  if (fields.at(-1) === TABLE) return "table";
  return fields[0] === RESPONSE_BODY ? "http" : undefined;
}

const CLIENT = /client|api|service|sdk|conn|session|driver|provider|adapter|^(this|self)\./i;
const SENDS = /^(send|call|invoke|request|exec|run)/;
/** It makes a client, or asks the user. */
const SETS_UP =
  /(.client|connect(ion)?|login|authenticate|authorize)$|^(build|resource|session|init\w*|input|prompt\w*)$/i;

/** Whether a call may leave the process: it is awaited, named like a read, or made on a package's object. */
export function reachesOutside({ name, node, callee, receiver }: Call): boolean {
  const origin = originOf(callee);
  if (/^[A-Z][a-z]/.test(name) || SETS_UP.test(name) || isPure(origin ?? receiver?.text ?? "")) return false;
  if (!receiver && (!bindingOf(callee) || CALLS.converts.test(name))) return false;
  return (
    isAwaited(node) ||
    (receiver
      ? verbOf(name) === "reads" || SENDS.test(name) || origin !== undefined || CLIENT.test(receiver.text)
      : /(^|_)(get|request|call)$/.test(name) || kindInWords(wordsOf(name)) !== undefined)
  );
}

const ITEMS = /^(items|values|rows|records|entries|objects|nodes|edges)$/i;

/** For a call that may leave the process, where nothing surer is known. */
export function weakKindOf(call: Call, { fields, frame }: Want, tool: Declared): SourceKind | undefined {
  const [purpose, words] = [purposeOf(frame, tool), wordsOf(call.name)];
  if (
    purpose === "change" ||
    purpose === "search" ||
    purpose === "fact" ||
    namesFew(words) ||
    /retriever|vector/i.test(call.callee.text)
  )
    return undefined;
  // `box.exec.code()` spreads its name over two members.
  const path = wordsOf(call.callee.text.split(".").slice(-2).join(" "));
  const named =
    kindInWords(words) ?? (/^(exec|run|accessibility)/.test(path) ? kindInWords(path) : undefined);
  if (named) return named;
  if (holdsContent(fields) || words === "read") return purpose ?? "document";
  const taken = insideWrappers(fields);
  const isLooped = taken.length > 0 && taken.every((it) => it === EVERY_ITEM || ITEMS.test(it));
  if (isLooped) return purpose ?? "list";
  // `getOwner()` gives one thing, also in a tool that lists.
  return purpose === "list" && words.startsWith("get ") ? undefined : purpose;
}
