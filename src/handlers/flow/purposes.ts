// What the author's names say that a read is for. They count only where the code says no more.
import { verbOf, wordsOf } from "./calls";
import { framesOf, type Frame } from "./frames";
import type { Declared } from "./inputs";
import type { SourceKind } from "./sources";

const GETS = "(get|fetch|load|read|retrieve|show|view|extract|pull|iter)";
/** Plurals that name one small record, or a short fixed list. */
const FEW =
  /(ss|us|is)$|\b(alias|canvas|detail|setting|stat|statistic|credential|option|propertie|param|parameter|preference|limit|bound|coordinate|dimension|capabilitie|header|type|key|root|region|condition|count|total|url|id|direction|instruction)s?$/;

/** Tested on a name's words, up to any "by" or "for". */
const KINDS: Array<[SourceKind, RegExp]> = [
  [
    "query",
    /\b(run|exec|execute|read|select|raw) (\w+ )?(sql|query|cypher|graphql|statement)\b|^(\w+ )?sql( query)?$|^query (db|database|table|data)/,
  ],
  [
    "command",
    /\b(run|exec|execute|eval|evaluate) (\w+ )?(code|command|cmd|script|python|shell|js|javascript|cell|tests?)\b|\b(bash|shell|repl|interpreter|exec)$|\b(python|shell|code) (execute|run)$/,
  ],
  [
    "page",
    /\b(scrape|crawl)\b|\b(browse|visit)$|\b(browse|visit|fetch|read|load) (url|web ?page|website|page)$|\bweb fetch$|^fetch$/,
  ],
  [
    "document",
    new RegExp(
      `\\b${GETS} (\\w+ )*(contents?|text|body|html|markdown|source|transcript|diff|document|doc|article|thread|tree|history|log|output|dom|data|snapshot)$|^\\w+ read$|^(\\w+ )?((read|dump|cat) \\w|decompile|disassemble)|^get (db |database |full )?schema$|(page|accessibility) snapshot`,
    ),
  ],
  ["list", new RegExp(`\\blist\\b|\\b${GETS} (all\\b|(\\w+ )*(\\w+s|children)$)|^(all|history)$`)],
];

export const namesFew = (words: string): boolean => words.endsWith("s") && FEW.test(words);

export function kindInWords(words: string): SourceKind | undefined {
  const head = words.replace(/ (by|for|from|in|of|with|as) .*| (tool|async|sync|impl|handler)$/, "");
  const kind = KINDS.find(([, names]) => names.test(head))?.[0];
  return (kind === "list" || kind === "document") && FEW.test(head) ? undefined : kind;
}

/** Said of a tool, these change something. A library's function of that name may only reshape its input. */
const CHANGES =
  /^(\w+ )?(apply|replace|scale|uninstall|respond|mark|trigger|rerun|launch|link|configure|provision|reset|restore|clear|append|share|activate|pause|resume|connect|login|promote|upgrade)\b| write$/;

const FACT =
  /\b(status|info|health|count|version|price|balance|whoami|ping|time|exists|config|settings)$|^(get )?current /;

/** A client sends every request through a function of such a name. */
const PLUMBING = /^(fetch|get|read|load)( (data|json|text|body|content|url|response))?$/;

/** By the tool's name, and failing that by the outermost function on the way whose name says anything. */
export function purposeOf(
  frame: Frame | undefined,
  tool: Declared,
): SourceKind | "change" | "fact" | undefined {
  const callers = framesOf(frame).flatMap(({ call }) => (PLUMBING.test(wordsOf(call.name)) ? [] : call.name));
  for (const name of [tool?.tool ?? "", ...callers.toReversed()]) {
    const words = wordsOf(name);
    const verb = verbOf(name);
    if (verb === "writes" || (!verb && CHANGES.test(words)))
      return name === tool?.tool ? "change" : undefined;
    if (/\b(search|find|lookup|similar)\b/.test(words)) return "search";
    const kind = kindInWords(words);
    if (kind) return kind;
    if (name === tool?.tool && FACT.test(words)) return "fact";
  }
  return undefined;
}
