// Hooks the message logic into a server of the MCP SDK, version 1 or 2, or of fastmcp.
import { isFields, type Fields } from "../kinds";
import { digestOf, type BoundOptions } from "./bounds";
import { boundFastMcp, isFastMcp } from "./fastmcp";
import { boundToolCall, boundToolList } from "./mcp-messages";

interface McpAuth {
  token: string;
  clientId: string;
  extra?: Fields;
}

/** What a tool's handler gets. The caller is in `authInfo` in version 1, `http` in 2 and `session` in fastmcp. */
interface McpContext {
  sessionId?: string;
  authInfo?: McpAuth;
  http?: { authInfo?: McpAuth };
  session?: Fields;
}

type McpHandler = (request: Fields, context: unknown) => Promise<unknown>;
type McpMiddleware = (request: Fields, context: unknown, next: McpHandler) => Promise<unknown>;

interface SdkServer {
  _requestHandlers: Map<string, McpHandler>;
  fallbackRequestHandler?: McpHandler;
  use?: (method: string, middleware: McpMiddleware) => unknown;
}

/** Bounds every tool of an MCP server, now or later, and adds the reader. Returns the server. */
export function boundServer<Server extends object, Context = McpContext>(
  server: Server,
  options: BoundOptions<Context> = {},
): Server {
  const scoped = { ...options, scope: options.scope ?? callerIn } as BoundOptions<unknown>;
  const sdkServer = [server, (server as Fields)["server"]].find(isSdkServer);
  if (sdkServer) boundSdkServer(sdkServer, scoped);
  else if (isFastMcp(server)) boundFastMcp(server, scoped);
  else throw new TypeError("boundServer takes a McpServer or Server of the MCP SDK, or a recent FastMCP.");
  return server;
}

const isSdkServer = (value: unknown): value is SdkServer =>
  isFields(value) && isFields(value["_requestHandlers"]);

/** A client id is shared by an app's users, so it is never enough. A scope is stored, so it is a digest. */
async function callerIn({ authInfo, http, session }: McpContext): Promise<string | undefined> {
  const auth = authInfo ?? http?.authInfo ?? session;
  if (!auth) return undefined;
  const claims: Fields = { ...(isFields(auth.extra) ? auth.extra : {}), ...auth };
  const [key] = ["sub", "userId", "token", "accessToken"].filter((name) => claims[name]);
  return digestOf(key ? [claims["clientId"], key, claims[key]] : auth);
}

function boundSdkServer(server: SdkServer, options: BoundOptions<unknown>): void {
  const handlers = server._requestHandlers;
  const registered = handlers.get.bind(handlers);
  const ownHandler = (method: string): McpHandler | undefined =>
    registered(method) ?? server.fallbackRequestHandler;
  const middlewareOf =
    (bound: typeof boundToolCall): McpMiddleware =>
    (request, context, next) => {
      const params = isFields(request["params"]) ? request["params"] : {};
      const list = async (listParams: Fields): Promise<unknown> =>
        ownHandler("tools/list")?.({ ...request, method: "tools/list", params: listParams }, context);
      return bound({ params, context, list, forward: () => next(request, context) }, options);
    };
  const middlewares = new Map([
    ["tools/list", middlewareOf(boundToolList)],
    ["tools/call", middlewareOf(boundToolCall)],
  ]);
  if (server.use) {
    for (const [method, middleware] of Array.from(middlewares)) server.use(method, middleware);
    return;
  }
  // Version 1 has no middleware, but looks up its handler anew for each request.
  handlers.get = (method) => {
    const [middleware, next] = [middlewares.get(method), ownHandler(method)];
    return middleware && next ? (request, context) => middleware(request, context, next) : registered(method);
  };
}
