// What the editor and the command line get: plain data, which can cross to another thread.
import type { Budgets } from "../analysis/budgets";
import type { Edit } from "./syntax/edits";
import type { Span, Texts } from "./syntax/tree";

export interface HandlerInfo {
  tool: string;
  framework: string;
  line: number;
  /** The tool's name. */
  anchor: Span;
  /** The whole definition. */
  extent: Span;
  /** The rules that a comment silences, whose faults are left out, and an offset on the line below its place. */
  ignoring?: { rules: string[]; head: number };
  faults: Fault[];
  verdict: Verdict;
  /** One sentence: why the verdict is believed, or where the trace ended. */
  grounds: string;
  /** It already returns its result through the paging helper. */
  isPaged: boolean;
}

export const IGNORE_COMMENT = "context-budget-ignore";

export type Verdict = "unbounded" | "lossy" | "bounded" | "paged" | "unknown";

export interface Fault {
  rule: "unbounded-result" | "lossy-truncation";
  message: string;
  remedy: string;
  /** The read or the cut, which may be in another file. */
  cause: Span & { path: string };
  /** In the cause's file. */
  line: number;
}

/** Code that makes tools at run time: from a loop, a specification or a remote list. */
export interface RunTimePlace {
  line: number;
  anchor: Span;
}

export const FIX_KINDS = ["page", "list", "artifact"] as const;
export type FixKind = (typeof FIX_KINDS)[number];

/** Later pages come from the same tool, or from `read_page`. */
export type Route = "same-tool" | "reader";

export interface Rewrite {
  /** Against the text that was given. They are in order and do not overlap. */
  edits: Edit[];
  /** The edits to other files, each against that file's own text. */
  elsewhere?: Array<{ path: string; text: string; edits: Edit[] }>;
  /** Where later pages come from, and whether the tools' definitions grow for that. */
  reading?: { route: Route; isNew: boolean };
  /** The helper file to create. Null when the project has it already. */
  helper: { path: string; text: string } | null;
  /** What the user should know or still has to do. */
  notes: string[];
}

export type Offer = { title: string } & (
  | { rewrite: Rewrite }
  /** Why it cannot be done, as a sentence. */
  | { reason: string }
);

export type Fix = Offer & { kind: FixKind; tool: string };

export const OUTDATED_HELPER = "outdated-helper";

export interface OutdatedHelper {
  path: string;
  severity: "warning" | "info";
  message: string;
  remedy: string;
  /** Its text now, and today's. There is no `after` for one that its user has edited. */
  before: string;
  after?: string;
}

/** What updating the helper means for one file: the helper itself, or a file that imports it. */
export interface HelperUpdate {
  outdated: OutdatedHelper | undefined;
  /** The helper's first line, or the import. */
  anchor: Span;
  line: number;
  /** They give this file's calls the guide, and hold only with today's helper. */
  edits: Edit[];
  notes: string[];
}

export interface FixRequest {
  /** A position in the handler. Outside any, the function there is taken as one, picked by hand. */
  offset: number;
  /** Needed only where two tools share that position. */
  tool?: string;
  /** The budget for one page. */
  pageTokens: number;
  /** Only this fix, which saves making the others. */
  only?: FixKind | "preferred";
  unsaved?: Texts;
}

export type Subject = "server" | "agent";

/** A call that creates a server, or an agent with tools. */
export interface CreationInfo {
  subject: Subject;
  /** Those of the handlers that it can run. */
  frameworks: string[];
  line: number;
  /** From its variable to its opening parenthesis. */
  anchor: Span;
  /** It pages every tool already. */
  isBound: boolean;
}

export interface CreationPlace extends CreationInfo {
  path: string;
}

export interface ServerFixRequest {
  budgets: Budgets;
  /** Only the creation on this line. */
  line?: number;
  /** Only those that run this framework's tools. */
  framework?: string;
}
