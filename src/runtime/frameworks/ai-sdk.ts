// Bounds the AI SDK's tools in toModelOutput, so that the program and its interface still get whole outputs.
import { READ_PAGE, READER, UNKNOWN_REF } from "../constants";
import { changed } from "../copies";
import { isFields, type Fields } from "../kinds";
import type { PagerOptions } from "../pager";
import { defaultStore, type Store } from "../stores";
import {
  boundTextBlocks,
  boundValue,
  isExemptTool,
  readerNameBeside,
  readerParameters,
  readerSchema,
  readOwnPage,
  type BoundOptions,
} from "./bounds";

/** The second argument of `execute`. */
interface AiCallOptions {
  toolCallId: string;
  experimental_context?: unknown;
}

interface AiOutput {
  toolCallId: string;
  input: unknown;
  output: unknown;
}

interface AiTool {
  type?: string;
  execute?(input: unknown, call: unknown): unknown;
  toModelOutput?(output: AiOutput): Fields | Promise<Fields>;
}

/**
 * The same tools, bounded, and the reader. Its name must be in any `activeTools`.
 * It is typed like the others, so that code which reads their calls and results still compiles.
 */
export function boundTools<Tools extends object, Context = AiCallOptions>(
  tools: Tools | undefined,
  options: BoundOptions<Context> = {},
): Tools & { read_page: Tools[keyof Tools] } {
  const given = new Map(Object.entries<AiTool>(tools ?? {}));
  if (given.size === 0) return tools as Tools & { read_page: never };
  const reader = readerNameBeside(given.get(READER));
  const earlier = given.get(reader);
  // toModelOutput is told nothing of the call, but gets the same input as execute.
  const calls = new WeakMap<object, Context>();
  let isReaderOffered = false;

  async function boundOutput(name: string, tool: AiTool, result: AiOutput): Promise<Fields> {
    const { toolCallId, input, output } = result;
    const shown = (await tool.toModelOutput?.(result)) ?? {
      type: typeof output === "string" ? "text" : "json",
      value: output ?? null,
    };
    const context = isFields(input) ? calls.get(input) : undefined;
    const { scope, store = defaultStore } = options;
    const isScopeLost = typeof scope === "function" && !context;
    const bound = <Value>(value: Value): Promise<Value> =>
      boundValue(
        value,
        {
          tool: name,
          context: context as Context,
          reader: () => (context && !isReaderOffered ? undefined : reader),
          replayKey: () => [toolCallId, typeof scope === "string" && scope],
          settings: isScopeLost ? onlyIfHeld(store) : undefined,
        },
        isScopeLost ? { ...options, scope: undefined } : options,
      );
    const { type, value } = shown;
    if (type === "content" && Array.isArray(value))
      return changed(shown, { value: await boundTextBlocks(value, bound) });
    return type === "text" || type === "json" ? changed(shown, { value: await bound(value) }) : shown;
  }

  function boundTool(name: string, tool: AiTool): AiTool {
    // A provider reads the outputs of the tools that it defines.
    if (tool.type === "provider" || isExemptTool(name, options)) return tool;
    function execute(input: unknown, call: Context): unknown {
      if (isFields(input)) calls.set(input, call);
      return tool.execute?.(input, call);
    }
    const toModelOutput = (result: AiOutput): Promise<Fields> => boundOutput(name, tool, result);
    return changed(tool, { toModelOutput, execute: tool.execute && execute });
  }

  const readerTool = {
    description: READ_PAGE,
    // The schema is asked for only when the tool is offered, which activeTools may prevent.
    inputSchema: readerSchema(() => {
      isReaderOffered = true;
      return readerParameters();
    }),
    execute: async (input: unknown, call: Context): Promise<unknown> =>
      (await readOwnPage(input, call, options)) ?? earlier?.execute?.(input, call) ?? UNKNOWN_REF,
    toModelOutput: async (result: AiOutput): Promise<Fields> =>
      typeof result.output === "string"
        ? { type: "text", value: result.output }
        : ((await earlier?.toModelOutput?.(result)) ?? { type: "json", value: result.output }),
  };
  const bounded = Array.from(given, ([name, tool]) => [name, boundTool(name, tool)]);
  return Object.fromEntries([...bounded, [reader, readerTool]]) as Tools & { read_page: Tools[keyof Tools] };
}

/** With its scope unknown, a result can point to the copy that its call stored, and otherwise stays whole. */
const onlyIfHeld = (store: Store): PagerOptions => ({
  onError: undefined,
  store: {
    get: (id) => store.get(id),
    async set(id) {
      if (!(await store.get(id))) throw new RangeError("Not held");
    },
  },
});
