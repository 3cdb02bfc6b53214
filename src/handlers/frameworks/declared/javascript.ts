// Tools in JavaScript and TypeScript: a schema, and a function that gets the arguments as one object.
import { PAGE_PARAMETER, READER_TOOL, type Writer } from "../../handler";
import { methodCallOn } from "../../flow/changes";
import { follow } from "../../project/follow";
import { addPageProperty, isJsonSchema } from "../../routes/schema";
import { acceptInArguments } from "../../routes/signature";
import { isRetyped, readsOf } from "../../routes/uses";
import { addZodField, isZodObject, pageRefField, privateShape, zodIn } from "../../routes/zod";
import { resolve } from "../../syntax/constants";
import { type Edit, hang, styleOf } from "../../syntax/edits";
import { asCall, asMember, outermost } from "../../syntax/expressions";
import { parametersOf } from "../../syntax/functions";
import type { Node, SourceFile } from "../../syntax/tree";
import { type Declaration, refuse } from "./declaration";
import { listBeside, registerBeside } from "./readers";
import { usesOf } from "./tool-uses";

export interface SchemaUse {
  /** The call or object that makes the tool. */
  node: Node;
  schema: Node | undefined;
  /** The framework takes only a plain object of Zod fields. */
  isShape?: boolean;
  /** OpenAI's strict mode. */
  isStrict?: boolean;
  /** The framework derives the arguments' type from a JSON Schema too. */
  typesJsonSchema?: boolean;
}

export function acceptWithSchema(fn: Node, writer: Writer, use: SchemaUse): Edit[] {
  const { node, isShape = false, isStrict = false } = use;
  const schema = use.schema ?? refuse("it has no schema of named arguments");
  if (sharesInferredType(node))
    refuse("its list has no declared type, and would not take the tools that are added to it");
  const value = follow(schema);
  const isZod = isShape || isZodObject(value) || asMember(value)?.name === "shape" || value.is("object");
  const isTypedByHand =
    !asCall(node) ||
    !node.contains(fn) ||
    isRetyped(schema) ||
    node.child("type_arguments") !== undefined ||
    outermost(node).parent?.child("type") !== undefined;
  return [
    ...(isShape && !isJsonSchema(value)
      ? addZodField(schema, pageRefField(writer), false, true)
      : addPageProperty(schema, writer, isStrict)),
    ...acceptInArguments(fn, writer, {
      isAlwaysPassed: true,
      isInferred: !isTypedByHand && (isJsonSchema(value) ? use.typesJsonSchema === true : isZod),
      followsSchema: followsSchema(parametersOf(fn)[0]?.type, schema),
      isNullable: isStrict,
    }),
  ];
}

/** TypeScript types `const tools = [a]` by `a`'s schema, and checks `tools.push(b)` against that. */
function sharesInferredType(tool: Node): boolean {
  return (
    tool.file.language === "typescript" &&
    usesOf(tool).uses.some(({ parent }) => {
      const pushedTo = parent?.parent && asCall(parent.parent);
      const list = pushedTo?.name === "push" && pushedTo.receiver ? resolve(pushedTo.receiver) : parent;
      const name = list?.is("array") && list.children.length > 0 ? list.parent?.child("name") : undefined;
      return (
        name &&
        !name.parent?.child("type") &&
        readsOf(name).some((read) => methodCallOn(read)?.name === "push")
      );
    })
  );
}

/** Whether the type is `z.infer<typeof Schema>` of a schema that is edited where it is defined. */
function followsSchema(type: Node | undefined, schema: Node): boolean {
  const written = type && (resolve(type).child("value") ?? type).text;
  const source = /^z\.(?:infer|input|output)<typeof (\w+)>$/.exec(written ?? "")?.[1];
  return source === schema.text && !isRetyped(schema) && privateShape(schema) !== undefined;
}

/** The pieces that a `read_page` tool is written from. */
export class ReaderParts {
  /** Imports that the pieces used so far need. */
  readonly edits: Edit[] = [];

  constructor(
    private readonly file: SourceFile,
    private readonly writer: Writer,
  ) {}

  get name(): string {
    return styleOf(this.file).quote(READER_TOOL);
  }

  get description(): string {
    return this.writer.helper("READ_PAGE");
  }

  shape(): string {
    return `{ ${PAGE_PARAMETER}: ${this.zod()}.string() }`;
  }

  zodObject(): string {
    return `${this.zod()}.object(${this.shape()})`;
  }

  jsonSchema(): string {
    const style = styleOf(this.file);
    const properties = `{ ${PAGE_PARAMETER}: { type: ${style.quote("string")} } }`;
    const type = style.quote("object") + this.typed(" as const");
    return `{ type: ${type}, properties: ${properties}, required: [${style.quote(PAGE_PARAMETER)}] }`;
  }

  /** Returns the page as a string. Without `isInferred` the parameter says its type. */
  handler(isInferred = true): string {
    const type = isInferred ? "" : this.typed(`: { ${PAGE_PARAMETER}: string }`);
    return `async ({ ${PAGE_PARAMETER} }${type}) => ${this.page}`;
  }

  /** Returns the page in MCP's envelope. */
  envelopeHandler(): string {
    const block = `{ type: ${styleOf(this.file).quote("text")}, text: ${this.page} }`;
    return `async ({ ${PAGE_PARAMETER} }) => ({ content: [${block}] })`;
  }

  typed(annotation: string): string {
    return this.file.language === "typescript" ? annotation : "";
  }

  object(entries: Record<string, string>): string {
    return `{${this.lines(Object.entries(entries).map(([key, value]) => `${key}: ${value}`))}}`;
  }

  call(callee: string, ...args: string[]): string {
    return `${callee}(${this.lines(args)})`;
  }

  private lines(items: string[]): string {
    return `${hang(items.map((item) => `\n${item},`).join(""), styleOf(this.file).indent)}\n`;
  }

  private get page(): string {
    return `${this.writer.helper("readPage")}(${PAGE_PARAMETER})`;
  }

  private zod(): string {
    const { z, edits } = zodIn(this.file);
    if (this.edits.length === 0) this.edits.push(...edits);
    return z;
  }
}

/** `addReader` for a tool that is a value in lists. `write` gives the reader as an expression. */
export function listedReader(
  node: Node,
  write: (parts: ReaderParts) => string,
  isKeyed = false,
): Declaration["addReader"] {
  return (writer, readers) => {
    const parts = new ReaderParts(node.file, writer);
    return listBeside(node, readers, () => ({ code: write(parts), edits: parts.edits }), isKeyed);
  };
}

/** `addReader` for a tool that is registered on a server. `write` gives the call that registers the reader. */
export function registeredReader(
  node: Node,
  server: Node,
  write: (parts: ReaderParts) => string,
): Declaration["addReader"] {
  return (writer, readers) => {
    const parts = new ReaderParts(node.file, writer);
    const edits = registerBeside(node, server, readers, () => write(parts) + styleOf(node.file).end);
    return [...parts.edits, ...edits];
  };
}
