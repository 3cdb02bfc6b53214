// How large the part is that a chain of members takes from a value.

/** These stand among the members' names for an index, a loop, and a call of `json()`, `to_csv()` or `read()`. */
export const ONE_ITEM = "[]";
export const EVERY_ITEM = "*";
export const RESPONSE_BODY = "()body";
export const TABLE = "()rows";
export const CONTENT = "()content";
export const isConversion = (field: string | undefined): boolean => field?.startsWith("()") === true;

const MAX_FIELDS = 6;

/** The first members pick among entries, and the last say how large the part is, so a long chain loses its middle. */
export const shortened = (fields: string[]): string[] =>
  fields.length > MAX_FIELDS ? [...fields.slice(0, 3), ...fields.slice(-2)] : fields;

const BULKY_FIELD =
  /(text|content|body|html|markdown|stdout|stderr|output|data|result|items|rows|records|recordset|entries|documents|diff|logs|transcript|extract|lines|pages|values|hits|patch|xml|history|page_?source)s?$|^#\d|^\*$/i;
const SMALL_FIELD =
  /(^|_|(?<=[a-z])(?=[A-Z]))([iI]d|ID|[uU]r[il]|[nN]ame|[tT]itle|[pP]ath|[cC]ount|[lL]ength|[sS]ize|[sS]tatus(Text)?|[tT]ype|[vV]ersion|[tT]ime|[dD]ate|[aA]t|[tT]otal|[nN]umber|[wW]idth|[hH]eight)$|^((status|exit|return)_?[cC]ode|ok|success|signal|pid|killed|args|error|sha|hexsha)$/;

/** Whether what is taken from a source can still be large. One picked field, such as a temperature, cannot. */
export function staysBulky(fields: string[]): boolean {
  const last = fields.at(-1);
  return last === undefined || (BULKY_FIELD.test(last) && !isSmall(fields));
}

const CONTENT_FIELD = /^(\w+_|[a-z]+(?=[A-Z]))?(contents?|body|text|html|transcript|patch|diff|logs?)$/i;

/** Whether a document's or a message's own text is taken. A lone `body` is often the whole of a reply. */
export const holdsContent = (fields: string[]): boolean =>
  staysBulky(fields) &&
  fields.some((it, at) => it === CONTENT || (CONTENT_FIELD.test(it) && (it !== "body" || at > 0)));

/** The members in which a service wraps its answer. */
const WRAPPER = /^(\(\)body|data|body|results?|response|value)$/i;
export const insideWrappers = (fields: string[]): string[] => fields.filter((it) => !WRAPPER.test(it));

/** An id, a name, a number or the like, whatever it is taken from. */
export const isSmall = (fields: string[]): boolean => SMALL_FIELD.test(fields.at(-1) ?? "");

/** One item, or a field that is named like a list or like prose, may have any size. */
export const mayBeLarge = (fields: string[]): boolean =>
  !isSmall(fields) &&
  /s$|^\[\]$|value|response|message|answer|description|children|tree|schema|source|code|payload|document|script|report|spec|manifest|definition|trace|graph|plan|json|yaml|raw|file$/i.test(
    fields.at(-1) ?? "",
  );
