import type { Edit } from "./syntax/edits";
import type { Node, Source, SourceFile } from "./syntax/tree";

export const READER_TOOL = "read_page";
export const PAGE_PARAMETER = "page_ref";
export const PAGE_DESCRIPTION = "Only to continue a paged result. Copy it from the header of the last page.";

/** Finds the tools of one framework. */
export interface Framework {
  /** Tested on a file's text before anything is parsed, so that files without tools cost next to nothing. */
  hint: Pick<RegExp, "test">;
  /** For a file with no hint of its own, whose code other files may make a tool of. It parses nothing either. */
  isHintedElsewhere?(source: Source): boolean;
  /** The tools whose name this file declares. `taken` are those that earlier frameworks found in it. */
  find(file: SourceFile, taken?: ReadonlySet<string>): Handler[];
  /** The declarations whose name varies, as in a wrapper or a loop. Each is anchored at the name's expression. */
  templates?(file: SourceFile): Handler[];
}

/** What a framework takes as a result. */
export type ResultShape =
  /** A string, or a list of Anthropic content blocks. */
  | "text"
  /** MCP's `{content: [blocks]}`. */
  | "envelope"
  /** A list of MCP content blocks. */
  | "blocks"
  /** Any JSON value. */
  | "json"
  /** Whatever the user's own loop expects. */
  | "own";

/** The code that produces one tool's result. */
export interface Handler {
  tool: string;
  /** The name that the model is offered, where the framework respells it. */
  calledAs?: string | undefined;
  /** Such as "mcp" or "ai-sdk". */
  framework: string;
  /** The tool's name, in the file that declares it: diagnostics and the lens go here. */
  anchor: Node;
  /** The whole definition, or the branch of a dispatch. A cursor in here is on this tool. */
  extent: Node;
  /** It may be in another file than the anchor. */
  body: Body;
  /** The expression for the server that it is registered on, where its declaration names one. */
  server?: Node | undefined;
  shape: ResultShape;
  /** An output schema, or code that maps the output, fixes the result's fields. */
  hasOutputSchema: boolean;
  /** That schema. It is "unknown" where one may be declared out of sight. */
  outputSchema: Node | "unknown" | undefined;
  /** The loop writes the result as JSON with `\uXXXX` escapes, which take more tokens. */
  escapesAscii?: boolean;
  /** It needs approval, or declares that it changes something, so it should not be called once for each page. */
  isGated: boolean;
  /**
   * Adds `page_ref` to the tool's schema, and a guard that answers it before any of the handler's code runs.
   * Throws a Refusal if that cannot be done safely. Only called on a body of the kind "own".
   */
  acceptPageRef(writer: Writer): Edit[];
  /**
   * Registers the `read_page` tool beside this one, in every list that must name it. No edits if ours is there
   * already. Throws a Refusal if the list is out of reach or the name is taken.
   */
  addReader(writer: Writer): Edit[];
}

export type Body =
  /** Code that runs for this tool alone, so it can be edited. */
  | {
      kind: "own";
      /** The function that holds the code. Undefined for a dispatch at the top of a script. */
      fn: Node | undefined;
      /** Its statements, the statements of its branch, or its one expression. */
      code: Node[];
      /** The expressions whose value becomes the result: returned, or assigned to the dispatch's variable. */
      results: Node[];
      /** Set when it cannot be edited after all, such as a decorated function that other code calls too. */
      obstacle?: string;
      /** The expressions that change a result between a dispatch and the model, such as `output[:2000]`. */
      afterwards?: Node[];
    }
  /** A reference to a function that is imported, exported or used elsewhere too. A rewrite wraps the reference. */
  | {
      kind: "shared";
      reference: Node;
      /** Replaces the reference by a function that passes the call on, which makes the body "own". May refuse. */
      forward(): Edit[];
    };

export type OwnBody = Extract<Body, { kind: "own" }>;

/** The file that holds a tool's code, or the reference to it. Undefined for a tool with none. */
export function fileOf(body: Body): SourceFile | undefined {
  return (body.kind === "own" ? (body.fn ?? body.code[0]) : body.reference)?.file;
}

export const codeFileOf = ({ body, anchor }: Handler): SourceFile => fileOf(body) ?? anchor.file;

/** What the helper file exports. */
export type HelperName =
  | "paginate"
  | "paginateList"
  | "readPage"
  | "PAGE_REF"
  | "READ_PAGE"
  | "boundServer"
  | "boundAgent"
  | "boundTools"
  | "pagingMiddleware"
  | "pagingCapability";

export interface Writer {
  /** What to write for one of the helper's exports, in the code's file or another. Its import is added afterwards. */
  helper(name: HelperName, file?: SourceFile): string;
  /** An expression that has this handler's result type and holds the string that `text` evaluates to. May refuse. */
  reply(text: string): string;
}

/** Ends a refusal that the fix for every tool gets round. */
export const USE_SERVER = "Page every tool instead, with --as server";

/** A rewrite would not be safe. The message finishes the sentence "It cannot be fixed because …". */
export class Refusal extends Error {
  override name = "Refusal";
}
