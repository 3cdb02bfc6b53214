// A file cut down to what bears on one tool. Trying a fix parses its text several times, which for every tool of a
// whole file takes quadratic time. An excerpt only answers whether a fix works: nothing is written from it.
import { everyPlaceOf } from "./find";
import { READER_TOOL, type Handler } from "./handler";
import type { Node, SourceFile, Span } from "./syntax/tree";

/** What stays valid without one of its children. */
const LISTS =
  "root block statement_block class_body switch_body if_statement object array list dictionary".split(" ");
const NAMES = ["identifier", "type_identifier", "property_identifier", "shorthand_property_identifier"];
const NAMING =
  /^(export_statement|decorated_definition|(lexical|variable)_declaration|expression_statement)$/;

/** A part that may be left out: code of one tool, or a declaration at the top of the file. */
interface Part extends Span {
  node: Node;
  owner: Handler | undefined;
  declares: string | undefined;
  mentions: Set<string>;
}

export interface Excerpt {
  text: string;
  /** Of the tool's anchor, if that is in this file. */
  offset: number;
}

export class Excerpts {
  private readonly parts: Part[];
  private readonly byOwner: Map<Handler | undefined, Part[]>;
  private readonly declaring: Map<string | undefined, Part[]>;
  private readonly mentioning: Map<string, Part[]>;
  /** The names through which two tools can share code. */
  private readonly shared: Set<string>;
  private readonly always: Set<Part>;

  constructor(
    private readonly file: SourceFile,
    handlers: Handler[],
  ) {
    this.parts = partsOf(file, handlers);
    this.byOwner = grouped(this.parts, ({ owner }) => [owner]);
    this.declaring = grouped(this.parts, ({ declares }) => [declares]);
    this.mentioning = grouped(this.parts, ({ mentions }) => mentions);

    const nodes = new Set(this.parts.map(({ node }) => node));
    const outside = namesIn(file.root.descendants((node) => nodes.has(node)));
    const called = file.nodesOfType("call", "call_expression").flatMap((call) => {
      const callee = call.child("function");
      return (callee?.child("property") ?? callee?.child("attribute"))?.text ?? [];
    });
    this.shared = new Set([...outside, ...called, ...this.parts.flatMap(({ declares }) => declares ?? [])]);

    const ofTools = this.parts.filter(({ owner }) => owner);
    const usedByTools = this.withUsed(ofTools);
    const firsts = [...grouped(ofTools, ({ node }) => [node.parent]).values()].flatMap((it) =>
      it.slice(0, 1),
    );
    this.always = this.withUsed([
      ...this.parts.filter((part) => !usedByTools.has(part) || part.owner?.tool === READER_TOOL),
      ...[...outside].flatMap((name) => this.declaring.get(name) ?? []).filter(({ owner }) => !owner),
      ...firsts,
    ]);
  }

  /** With `keepsLines`, every line has the number that it has in the file. */
  of(handler: Handler, keepsLines = false): Excerpt {
    const own = this.byOwner.get(handler) ?? [];
    const needed = this.withUsed(own, true);
    const others = own.flatMap(({ declares = "" }) => this.mentioning.get(declares) ?? []);
    // A fix may only change what no other code uses, so one other user of each name stays.
    const isTheTools = (part: Part): boolean => needed.has(part) && (part.owner ?? handler) === handler;
    for (const name of new Set([...needed].flatMap(({ mentions }) => [...mentions]))) {
      if (!this.shared.has(name)) continue;
      others.push(this.mentioning.get(name)?.find((part) => !isTheTools(part)) ?? (own[0] as Part));
    }
    const kept = this.withUsed([...needed, ...others].filter(Boolean));

    const { text } = this.file;
    const excerpt = { text: "", offset: handler.anchor.start };
    let at = 0;
    for (const part of this.parts) {
      if (kept.has(part) || this.always.has(part)) continue;
      const gap = keepsLines ? text.slice(part.start, part.end).replace(/[^\r\n]+/g, "") : "";
      excerpt.text += text.slice(at, part.start) + gap;
      if (part.end <= handler.anchor.start) excerpt.offset -= part.end - part.start - gap.length;
      at = part.end;
    }
    return { ...excerpt, text: excerpt.text + text.slice(at) };
  }

  /** These, the rest of their tools, and the declarations that any of them name. */
  private withUsed(start: Part[], followsTools = false): Set<Part> {
    const found = new Set(start);
    for (const { mentions, owner } of found) {
      for (const part of (owner && this.byOwner.get(owner)) ?? []) found.add(part);
      for (const name of mentions)
        for (const part of this.declaring.get(name) ?? []) if (followsTools || !part.owner) found.add(part);
    }
    return found;
  }
}

/** In the order of the text. They do not overlap. */
function partsOf(file: SourceFile, handlers: Handler[]): Part[] {
  const holders = new Map<Node, Handler | "several">();
  const places = handlers.flatMap((handler) =>
    everyPlaceOf(handler).flatMap((place) => (place.file === file ? { handler, place } : [])),
  );
  for (const { handler, place } of places)
    for (let node: Node | null = place; node; node = node.parent)
      holders.set(node, (holders.get(node) ?? handler) === handler ? handler : "several");

  const isPlace = new Set(places.map(({ place }) => place));
  const partsIn = (parent: Node): Part[] =>
    parent.children.flatMap((node) => {
      const owner = holders.get(node);
      if (owner === "several") return isPlace.has(node) ? [] : partsIn(node);
      const declares = declaredBy(node);
      const isListed = parent.is(...LISTS) && (!parent.is("if_statement") || node.is("elif_clause"));
      if (!isListed || !(owner ?? (parent === file.root && declares))) return [];
      return { node, owner, declares, mentions: namesIn(node.descendants()), ...withMargins(node) };
    });
  return partsIn(file.root);
}

/** With its comma, and with its lines if it has them to itself. */
function withMargins({ file: { text }, start, end }: Node): Span {
  const indent = text.slice(text.lastIndexOf("\n", start) + 1, start);
  const after = (pattern: RegExp): string => pattern.exec(text.slice(end, end + 200))?.[0] ?? "";
  const lines = indent.trim() === "" ? after(/^[ \t]*,?\s*\n/) : "";
  return lines
    ? { start: start - indent.length, end: end + lines.length }
    : { start, end: end + after(/^\s*,/).length };
}

function declaredBy(node: Node): string | undefined {
  if (NAMING.test(node.type)) {
    const [only, ...more] = node.children.filter((it) => !it.is("decorator") && it.field !== "kind");
    return only && more.length === 0 ? declaredBy(only) : undefined;
  }
  const name = node.is("assignment") ? node.child("left") : node.child("name");
  return name?.is(...NAMES) ? name.text : undefined;
}

function namesIn(nodes: Node[]): Set<string> {
  return new Set(nodes.filter((node) => node.is(...NAMES)).map(({ text }) => text));
}

function grouped<Key>(parts: Part[], keysOf: (part: Part) => Iterable<Key>): Map<Key, Part[]> {
  const groups = new Map<Key, Part[]>();
  for (const part of parts)
    for (const key of keysOf(part)) if (!groups.get(key)?.push(part)) groups.set(key, [part]);
  return groups;
}
