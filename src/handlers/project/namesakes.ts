// The methods that a call may reach when nothing says what it is made on: an interface, a container or no type at all.
import { declaredMember, isClass } from "../syntax/constants";
import { isFunction, returnedBy } from "../syntax/functions";
import { perQuestion, type Node, type PickWords, type SourceFile } from "../syntax/tree";

/** A name that more classes have says little about what it does. */
const MAX_FILES = 4;
/** A name of two words or more. Every other class has a `get` or a `run`. */
const METHOD = /^[ \t]+(?:(?:public|override|async|def) )*([a-z]+[A-Z_]\w+)[<(]/gm;

const methodNames: PickWords = (text) =>
  /\bclass \w/.test(text) ? [...new Set(Array.from(text.matchAll(METHOD), ([, name = ""]) => name))] : [];

const foundFrom = perQuestion(
  (file: SourceFile) => file,
  () => new Map<string, Node[]>(),
);

/** The methods of this name that return something, in the classes of the file's package. */
export function methodsNamed(file: SourceFile, name: string): Node[] {
  if (!/^[a-z]+[A-Z_]\w/.test(name)) return [];
  const known = foundFrom(file);
  const methods = known.get(name) ?? search(file, name);
  known.set(name, methods);
  return methods;
}

function search(file: SourceFile, name: string): Node[] {
  const others = file.project.naming(file, methodNames, new Set([name]), MAX_FILES + 1);
  return (others.length > MAX_FILES ? [] : [file, ...others])
    .flatMap((it) => it.nodesOfType("class_body", "class_definition"))
    .flatMap((node) => declaredMember(isClass(node) ? node : (node.parent ?? node), name) ?? [])
    .filter((member) => isFunction(member) && returnedBy(member).length > 0);
}
