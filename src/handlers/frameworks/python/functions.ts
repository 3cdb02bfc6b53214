// Tools that are functions. Each belongs to the file that holds its name: the function's, unless it is given another.
import type { Body } from "../../handler";
import { readsOf } from "../../routes/uses";
import { resolve, resolveFunction } from "../../syntax/constants";
import { asCall, isName } from "../../syntax/expressions";
import { isFunction, parametersOf } from "../../syntax/functions";
import type { Node, SourceFile } from "../../syntax/tree";
import { ownBody } from "../body";
import { type Declaration, nameIn, option, refuse } from "../declared/declaration";
import type { ToolName } from "../declared/names";
import { bodyOfSite, givenNameOf, nameOf } from "../declared/python";
import { borrowersOf, requireOnlyUses } from "./borrowers";
import { declare, type Found } from "./declare";
import type { Registration, Registrations } from "./registrations";

export function functionTools(file: SourceFile, registrations: Registrations): Found[] {
  const borrowers = new Map<SourceFile, string[]>();
  const isFoundThere = ({ file: home }: Node): boolean => {
    if (!borrowers.has(home)) borrowers.set(home, borrowersOf(home));
    return borrowers.get(home)?.includes(file.path) === true;
  };
  // A list may be another file's, and only this one knows that it holds tools.
  const here = registrations
    .in(file)
    .filter((it) => givenName(it) || !it.fn || it.fn.file.path === file.path || !isFoundThere(it.fn))
    .map((it) => ({ ...it, node: it.node.file === file ? it.node : it.place }));
  const lent = borrowersOf(file)
    .flatMap((path) => file.project.file(path) ?? [])
    .flatMap((other) => registrations.in(other))
    .flatMap((it) => {
      const fn = it.fn?.file.path === file.path && !givenName(it) ? twinOf(it.fn, file) : undefined;
      return fn ? [{ ...it, fn }] : [];
    });

  const tools = new Map<string, { name: ToolName; all: [Registration, ...Registration[]] }>();
  for (const registration of [...here, ...lent]) {
    const name = nameFor(registration, file);
    const { fn, code } = registration;
    const key = `${name?.text} ${fn ? `${fn.file.path} ${fn.start}` : code.text}`;
    if (tools.has(key)) tools.get(key)?.all.push(registration);
    else if (name) tools.set(key, { name, all: [registration] });
  }
  return Array.from(tools.values(), ({ name, all }) => toolOf(name, all, file));
}

/** Other files see the saved text of a file that a fix is rewriting, so its function is found again by name. */
function twinOf(fn: Node, file: SourceFile): Node | undefined {
  if (fn.file === file) return fn;
  const namesakes = (it: SourceFile): Node[] =>
    it
      .nodesOfType("function_definition")
      .filter((node) => node.child("name")?.text === fn.child("name")?.text);
  return namesakes(file)[namesakes(fn.file).indexOf(fn)];
}

function givenName(registration: Registration): Node | undefined {
  const { wrapper, options, library } = registration;
  // What `@registry.action("…")` takes first is a description.
  if (options?.name === "action") return undefined;
  if (!wrapper) return givenNameOf(registration, library.nameOption);
  const parameters = parametersOf(wrapper).filter(({ pattern }) => !/^(self|cls)$/.test(pattern.text));
  const position = parameters.findIndex(
    ({ pattern, gathers }) => gathers === "rest" || /^(tool_)?name$/.test(pattern.text),
  );
  const positional = options?.args[position];
  const isName = positional && (!parameters[position]?.gathers || positional.is("string"));
  return option(options?.node, "name", "tool_name") ?? (isName ? positional : undefined);
}

function nameFor(registration: Registration, file: SourceFile): ToolName | undefined {
  const { fn, code } = registration;
  const own = fn?.child("name");
  const anchor = own?.file === file ? own : undefined;
  const given = givenName(registration);
  const name = given && nameIn(given);
  if (given) return name && { ...name, anchor: anchor ?? name.anchor };
  if (own) return { text: own.text, anchor: anchor ?? (code.file === file ? code : registration.place) };
  // An object that some call has made is no function, and has a name of its own.
  return registration.wrapper || code.file !== file || asCall(resolve(code))
    ? undefined
    : nameOf({ ...registration, options: undefined });
}

function toolOf(name: ToolName, all: [Registration, ...Registration[]], file: SourceFile): Found {
  const [site] = all;
  const { library, wrapper, fn, options } = site;
  const uses = all.map(({ code }) => code);
  const isLent = all.some(({ code }) => code.file !== file);
  const isListed = site.maker === site.code;
  const inPlace = fn?.file === file && (isLent || isOnlyRegistered(fn, uses) || isListed) ? fn : undefined;
  const isImported = fn && fn.file.path !== file.path && fn.parent === fn.file.root && !isLent;
  const imported = library.editsImported && isImported ? fn : undefined;
  const node = inPlace && (isLent || all.length > 1) ? inPlace : site.node;
  const tool = { node, site, field: (...keys: string[]) => option(options?.node, ...keys) };

  const between =
    wrapper?.child("name")?.text ?? all.map(({ code }) => asCall(resolve(code))?.name).find(Boolean);
  const own = inPlace ?? imported;
  const found = declare(library, tool, {
    name,
    options: options?.node,
    body: own ? ownBody(own) : bodyFor(site, file),
    obstacle: between && `it goes through ${between}(), which may change its arguments or its result`,
  });
  const { declaration } = found;
  const accept: Declaration["accept"] = (code, writer) => {
    if (isLent || imported) requireOnlyUses(code, uses);
    if (all.some((it) => it.library !== library)) refuse("several frameworks use it");
    return declaration.accept(code, writer);
  };
  const addReader: Declaration["addReader"] = (writer, readers) => {
    if (isLent || imported) refuse("it is made a tool in another file than its function's");
    if (all.length > 1 && !all.every((it) => it.maker === it.code)) refuse("it is registered more than once");
    return declaration.addReader(writer, readers);
  };
  return {
    library,
    declaration: { ...declaration, accept, addReader, checksFarCode: imported !== undefined },
  };
}

function isOnlyRegistered(fn: Node, uses: Node[]): boolean {
  const name = fn.child("name");
  const isPlain = uses.every((use) => isName(use) && isFunction(resolve(use)));
  return (
    name !== undefined && isPlain && uses.length > 1 && readsOf(name).every((read) => uses.includes(read))
  );
}

function bodyFor(site: Registration, file: SourceFile): Body {
  const { fn, code, library } = site;
  if (code.file === file && (!fn || resolveFunction(code))) return bodyOfSite(site, library.nameOption);
  if (fn?.file === file) return ownBody(fn, "other code may use its function too");
  return {
    kind: "shared",
    reference: fn?.child("name") ?? code,
    forward: () => refuse("its code is in another file"),
  };
}
