// The edit that puts `mcp wrap` in front of a server in its client's file, and the one that takes it away.
import { READER, SPARE_READER } from "../runtime/constants";
import { isFields, isReaderName } from "../runtime/kinds";
import { ALLOW_LISTS, type ClientConfig, type ServerEntry } from "./config";
import type { Place, Span } from "./config-syntax";

export interface Edit extends Span {
  text: string;
}

export type WrapChange = { edits: Edit[] } | { reason: string };

/** Where the server's own command stands in `args`, if it is wrapped: by us, or by hand through `npx` or `node`. */
export function wrappedAt({ fields: { command, args } }: ServerEntry): number | undefined {
  if (!Array.isArray(args)) return undefined;
  const at = args.findIndex((arg, index) => arg === "mcp" && args[index + 1] === "wrap");
  const isOurs = /context-budget|cli\.js/.test([command, ...(args as unknown[]).slice(0, at)].join(" "));
  const own = args.indexOf("--", at) + 1;
  return at >= 0 && isOurs && own > 0 && own < args.length ? own : undefined;
}

/** Text is moved as it is written, so variables, secrets and comments stay what they were. */
export function wrapEdits(config: ClientConfig, server: ServerEntry, launcher: string): WrapChange {
  const entry = new EntryText(config, server);
  const { command, args, dev } = server.fields;
  const place = entry.placeOf("command");
  if (!place || typeof command !== "string")
    return {
      reason:
        "Only a server that is started by a command can be paged. Put a stdio bridge in front of a remote one.",
    };
  if (args !== undefined && !Array.isArray(args)) return { reason: 'Its "args" is not a list.' };
  if (args === undefined && /^[\w.-]+\s/.test(command))
    return { reason: 'Its "command" holds arguments too. Move them to "args" first.' };
  if (isFields(dev) && dev["debug"])
    return { reason: "The debugger would attach to the pager, not to the server." };

  const words = `"mcp", "wrap", "--", ${entry.sourceOf(place)}`;
  const edits = [
    { ...place, text: JSON.stringify(launcher) },
    args ? entry.prepend("args", words) : entry.addArgs(place, `[${words}]`),
  ];
  for (const [key, list] of entry.allowLists()) {
    const reader = list.includes(READER) ? SPARE_READER : READER;
    if (!list.includes("*")) edits.push(entry.prepend(key, JSON.stringify(reader)));
  }
  return { edits };
}

export function unwrapEdits(config: ClientConfig, server: ServerEntry): WrapChange {
  const entry = new EntryText(config, server);
  const at = wrappedAt(server) ?? NaN;
  const [command, args, own] = [entry.placeOf("command"), entry.placeOf("args"), entry.placeOf("args", at)];
  if (!command || !args || !own) return { reason: "It is not paged." };
  const emptied = entry.placeOf("args", at + 1) ? undefined : entry.removeArgs(command, args);
  const edits = [{ ...command, text: entry.sourceOf(own) }, emptied ?? entry.dropFirst("args", at + 1)];
  for (const [key, list] of entry.allowLists())
    if (isReaderName(list[0])) edits.push(entry.dropFirst(key, 1));
  return { edits };
}

const insert = (at: number, text: string): Edit => ({ start: at, end: at, text });

/** One server's part of the file. JSON and TOML write strings and lists alike. */
class EntryText {
  private readonly text: string;
  private readonly lineEnd: string;

  constructor(
    private readonly config: ClientConfig,
    private readonly server: ServerEntry,
  ) {
    this.text = config.text;
    this.lineEnd = config.text.includes("\r\n") ? "\r\n" : "\n";
  }

  placeOf(...keys: Array<string | number>): Place | undefined {
    return this.config.placeOf([...this.server.keyPath, ...keys]);
  }

  sourceOf({ start, end }: Span): string {
    return this.text.slice(start, end);
  }

  /** A client that allows only some tools must allow the reader too. */
  allowLists(): Array<[string, unknown[]]> {
    return ALLOW_LISTS.flatMap((key): Array<[string, unknown[]]> => {
      const list = this.server.fields[key];
      return Array.isArray(list) && list.length > 0 ? [[key, list]] : [];
    });
  }

  /** Straight after the bracket, so that a comment stays with the item that it is about. */
  prepend(key: string, items: string): Edit {
    const opening = (this.placeOf(key)?.start ?? 0) + 1;
    if (!this.placeOf(key, 0)) return insert(opening, items);
    const gap = /^\s*/.exec(this.text.slice(opening))?.[0] ?? "";
    return insert(opening + gap.length, `${items},${gap || " "}`);
  }

  /** With their commas, and any comment between them. */
  dropFirst(key: string, count: number): Edit {
    const start = this.placeOf(key, 0)?.start ?? 0;
    const end = this.placeOf(key, count - 1)?.end ?? 0;
    const comma = /^\s*,\s*/.exec(this.text.slice(end))?.[0] ?? "";
    return { start, end: end + comma.length, text: "" };
  }

  addArgs({ key, start, end }: Place, list: string): Edit {
    const lineStart = this.text.lastIndexOf("\n", start) + 1;
    const before = this.text.slice(lineStart, key?.start);
    const assignment = this.text.slice(key?.start, start).replace("command", "args") + list;
    if (!this.config.isToml)
      return insert(end, `,${before.trim() ? " " : this.lineEnd + before}${assignment}`);
    const restOfLine = /^[^\r\n]*/.exec(this.text.slice(end))?.[0] ?? "";
    const isInline = this.text[this.placeOf()?.start ?? 0] === "{";
    // `before` holds the first parts of a dotted key.
    return isInline
      ? insert(end, `, ${assignment}`)
      : insert(end + restOfLine.length, this.lineEnd + before + assignment);
  }

  /** Only where `addArgs` would have put them. Elsewhere an empty list stays. */
  removeArgs(command: Place, args: Place): Edit | undefined {
    const added = this.addArgs(command, this.sourceOf(args));
    const end = added.start + added.text.length;
    return this.text.startsWith(added.text, added.start) ? { start: added.start, end, text: "" } : undefined;
  }
}
