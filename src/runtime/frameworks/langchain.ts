// Bounds what LangChain's agent sends to its model. With wrapToolCall, a tool that throws would end the run.
import { READ_PAGE, READER, SPARE_READER, UNKNOWN_REF } from "../constants";
import { changed } from "../copies";
import { isFailure, isToolMessage, type Fields } from "../kinds";
import {
  boundTextBlocks,
  boundValue,
  isOurReader,
  readerParameters,
  readOwnPage,
  type BoundOptions,
} from "./bounds";

/** What a middleware's runtime and a tool's config have in common. */
interface LangChainRun {
  context?: unknown;
  configurable?: Fields;
}

interface PagingMiddleware {
  name: string;
  wrapModelCall: <Request, Response>(
    request: Request,
    handler: (request: Request) => Response,
  ) => Promise<Awaited<Response>>;
}

/** For `createAgent`. The agent's state keeps whole results, and the model gets pages and the reader. */
export function pagingMiddleware<Context = LangChainRun>(
  options: BoundOptions<Context> = {},
): PagingMiddleware {
  const readerTool = (name: string): Fields & { name: string } => ({
    lc_runnable: true,
    name,
    description: READ_PAGE,
    schema: readerParameters(),
    invoke: async (call: Fields, config: Context) =>
      (await readOwnPage(call["args"], config, options)) ?? UNKNOWN_REF,
  });
  // Tools are registered before the user's can be seen, so there is a reader under each name. One is offered.
  const [first, spare] = [readerTool(READER), readerTool(SPARE_READER)];

  async function wrapModelCall(
    request: { tools: Fields[]; messages: Fields[]; runtime: Context },
    handler: (request: object) => unknown,
  ): Promise<unknown> {
    const others = request.tools.filter((tool) => tool !== first && tool !== spare);
    if (others.some(({ name }) => name === READER)) first.name = SPARE_READER;
    const reader = first.name === READER ? first : spare;
    const readers = [reader, ...others.filter(isOurReader)].map(({ name }) => name);

    async function boundMessage(message: Fields): Promise<Fields> {
      const { name, content, tool_call_id: callId } = message;
      if (!isToolMessage(message) || isFailure(message) || readers.includes(name)) return message;
      const call = {
        tool: String(name),
        context: request.runtime,
        reader: () => reader.name,
        replayKey: (scope: unknown) => [callId, scope],
      };
      const bound = <Value>(value: Value): Promise<Value> => boundValue(value, call, options);
      return changed(message, {
        content: await (Array.isArray(content) ? boundTextBlocks(content, bound) : bound(content)),
      });
    }
    const messages = await Promise.all(request.messages.map(boundMessage));
    return handler({ ...request, messages, tools: [...others, reader] });
  }
  const middleware = { name: "PagingMiddleware", tools: [first, spare], wrapModelCall };
  return middleware as PagingMiddleware;
}
