# Puts McpBounds outermost in each kind of MCP server, so that the server's own middleware sees whole results.
from __future__ import annotations

import dataclasses
import hashlib
import importlib
from typing import TYPE_CHECKING, Any, TypeVar

from ..fields import fields_of
from ..sizes import json_of
from .bounds import BoundOptions, Bounds
from .mcp_messages import McpBounds, Message

if TYPE_CHECKING:
    from typing_extensions import Unpack

_Server = TypeVar("_Server")


def bound_server(server: _Server, **options: Unpack[BoundOptions]) -> _Server:
    """Pages the large results of every tool of an MCP server, whenever it is registered, and adds read_page."""
    if options.get("scope") is None:
        options["scope"] = _caller_in
    bounds = McpBounds(Bounds(**options))
    # fastmcp's own middleware also runs where the server is mounted in another, which could not reach the reader.
    inner: Any = getattr(server, "_mcp_server", server)
    if isinstance(getattr(inner, "middleware", None), list):
        _attach_to_sdk_v2(inner, bounds)
    elif hasattr(inner, "request_handlers"):
        _attach_to_sdk_v1(inner, bounds)
    else:
        raise TypeError(f"bound_server takes a FastMCP, an MCPServer or a Server, not {type(server).__name__}.")
    return server


def _caller_in(context: object) -> str | None:
    """Tells apart the authenticated callers of a server. Many users may share a client id."""
    http_scope = fields_of(getattr(getattr(context, "request", None), "scope", None))
    token = getattr(http_scope.get("user"), "access_token", None)
    if token is None:
        return None
    claims = fields_of(getattr(token, "claims", None))
    subject = getattr(token, "subject", None) or claims.get("sub")
    caller = [token.client_id, claims.get("iss"), subject] if subject else [token.token]
    return hashlib.sha256(json_of(caller).encode()).hexdigest()


def _as_message(result: Any) -> Message:
    if isinstance(result, dict):
        return result
    message: Message = result.model_dump(by_alias=True, exclude_none=True, mode="json")
    return message


def _attach_to_sdk_v1(server: Any, bounds: McpBounds) -> None:
    """It has no middleware, and a low-level server's handlers come later, so they are wrapped when looked up."""
    types = importlib.import_module("mcp.types")

    async def list_tools(cursor: object) -> Message:
        request = types.ListToolsRequest(method="tools/list", params=None if cursor is None else {"cursor": cursor})
        return _as_message(await dict.__getitem__(server.request_handlers, types.ListToolsRequest)(request))

    async def bounded(request: Any, handler: Any) -> object:
        if isinstance(request, types.ListToolsRequest):
            cursor = getattr(request.params, "cursor", None)
            listed = await bounds.listed(_as_message(await handler(request)), cursor, list_tools)
            return types.ServerResult(types.ListToolsResult.model_validate(listed))
        if not isinstance(request, types.CallToolRequest) or getattr(request.params, "task", None):
            return await handler(request)

        async def run() -> Message:
            return _as_message(await handler(request))

        try:
            context = server.request_context
        except LookupError:
            context = None  # The Claude Agent SDK calls the handlers itself.
        result = await bounds.called(request.params.name, request.params.arguments, context, run, list_tools)
        return types.ServerResult(types.CallToolResult.model_validate(result))

    class Handlers(dict[object, Any]):
        def __getitem__(self, kind: object) -> Any:
            handler = super().__getitem__(kind)
            is_for_tools = kind in (types.ListToolsRequest, types.CallToolRequest)
            return (lambda request: bounded(request, handler)) if is_for_tools else handler

        def get(self, kind: object, default: Any = None) -> Any:
            return self[kind] if kind in self else default  # noqa: SIM401

    server.request_handlers = Handlers(server.request_handlers)


def _attach_to_sdk_v2(server: Any, bounds: McpBounds) -> None:
    async def paging(context: Any, call_next: Any) -> object:
        params = context.params or {}

        async def run() -> Message:
            return _as_message(await call_next(context))

        async def list_tools(cursor: object) -> Message:
            given = {key: it for key, it in {"_meta": params.get("_meta"), "cursor": cursor}.items() if it is not None}
            return _as_message(await call_next(dataclasses.replace(context, method="tools/list", params=given)))

        if context.request_id is not None and context.method == "tools/list":
            return await bounds.listed(await run(), params.get("cursor"), list_tools)
        if context.request_id is None or context.method != "tools/call" or not isinstance(params.get("name"), str):
            return await call_next(context)
        result = await bounds.called(params["name"], params.get("arguments"), context, run, list_tools)
        return {"resultType": "complete", **result} if context.protocol_version >= "2026" else result

    server.middleware.insert(0, paging)
