// Makes a handler take `page_ref` and answer it.
import { PAGE_PARAMETER, Refusal, type Writer } from "../handler";
import { addItem, type Edit, insert, styleOf } from "../syntax/edits";
import { asCall, asMember } from "../syntax/expressions";
import { type Parameter, parametersOf } from "../syntax/functions";
import type { Node } from "../syntax/tree";
import { describeParameter } from "./docstring";
import { guardText, leadingString, prepend } from "./guard";
import { acceptInObject, type ArgumentTyping } from "./object-parameter";
import { readsOf, requireFreeName, wholesaleReads } from "./uses";

/** For a Python function that gets each argument as a parameter. */
export function acceptInSignature(fn: Node, writer: Writer): Edit[] {
  requireFreeName(fn);
  if (fn.descendants().some((node) => asCall(node)?.name === "locals"))
    throw new Refusal("it passes on locals(), which would gain the new parameter");
  const list = fn.child("parameters");
  const keywords = parametersOf(fn).find(({ gathers }) => gathers === "keywords")?.node;
  const empty = styleOf(fn.file).quote("");

  if (fn.is("lambda")) {
    const parameter = `${PAGE_PARAMETER}=${empty}`;
    const declared = list
      ? addItem(list, parameter, keywords)
      : [insert(fn.start + "lambda".length, ` ${parameter}`)];
    return [...declared, guardLambda(fn, writer, PAGE_PARAMETER, PAGE_PARAMETER)];
  }
  if (!list) throw new Refusal("it has no list of parameters");
  const docstring = leadingString(fn);
  return [
    ...addItem(list, `${PAGE_PARAMETER}: str = ${empty}`, keywords),
    ...(docstring ? describeParameter(docstring) : []),
    ...prepend(fn, guardText(fn.file, writer, PAGE_PARAMETER)),
  ];
}

/** For a function whose first parameter holds all the arguments. */
export function acceptInArguments(fn: Node, writer: Writer, typing: ArgumentTyping = {}): Edit[] {
  requireFreeName(fn);
  const first = parametersOf(fn).find(({ pattern }) => !["self", "cls", "this"].includes(pattern.text));
  if (first?.gathers) throw new Refusal("it passes its parameters on without naming them");
  if (!fn.file.dialect.takesKeywords) return acceptInObject(fn, first, writer, typing);
  if (!first) throw new Refusal("it has no parameter for its arguments");
  return acceptInDictionary(fn, first, writer);
}

const DICTIONARY_METHODS = /^(get|items|keys|values|copy|pop|setdefault|update)$/;

function acceptInDictionary(fn: Node, { pattern, type }: Parameter, writer: Writer): Edit[] {
  const hasFields = readsOf(pattern).some(
    ({ parent }) => parent?.is("attribute") && !DICTIONARY_METHODS.test(asMember(parent)?.name ?? ""),
  );
  if (hasFields || (type && !/\b(dict|Dict|Mapping|Any)\b/.test(type.text)))
    throw new Refusal("its arguments are not a plain dictionary");
  const name = pattern.text;
  const key = styleOf(fn.file).quote(PAGE_PARAMETER);
  const condition = `${/\b(None|Optional)\b/.test(type?.text ?? "") ? `${name} and ` : ""}${name}.get(${key})`;
  const reference = /\bobject\b/.test(type?.text ?? "") ? `str(${name}[${key}])` : `${name}[${key}]`;
  const isPassedOn = wholesaleReads(pattern).length > 0;
  if (fn.is("lambda")) {
    if (isPassedOn) throw new Refusal("its lambda passes all of its arguments on");
    return [guardLambda(fn, writer, condition, reference)];
  }
  // A copy, because the dictionary is also part of the conversation's history.
  const copy = `{k: v for k, v in ${name}.items() if k != ${key}}`;
  const strip = `\n${name} = ${condition.includes(" and ") ? `${name} and ` : ""}${copy}`;
  return prepend(fn, guardText(fn.file, writer, condition, reference) + (isPassedOn ? strip : ""));
}

function guardLambda(fn: Node, writer: Writer, condition: string, reference: string): Edit {
  const reply = writer.reply(`${writer.helper("readPage")}(${reference})`);
  return insert((fn.child("body") ?? fn).start, `${reply} if ${condition} else `);
}
