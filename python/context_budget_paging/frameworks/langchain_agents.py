# Middleware for LangChain's create_agent.
from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

from ..constants import READ_PAGE
from .bounds import READER_SCHEMA, BoundOptions, Bounds

if TYPE_CHECKING:
    from typing_extensions import Unpack


def paging_middleware(**options: Unpack[BoundOptions]) -> Any:
    """Pages the large results of every tool, and adds read_page. Middleware listed after it sees whole results."""
    bounds = Bounds(**options)
    messages, tools = (
        importlib.import_module("langchain_core.messages"),
        importlib.import_module("langchain_core.tools"),
    )

    def lacks_reader(offered: Any) -> bool:
        return bounds.lacks_reader({it.name: it.description for it in offered if isinstance(it, tools.BaseTool)})

    def with_reader(request: Any) -> object:
        if not request.tools or not lacks_reader(request.tools):
            return request
        reader = tools.StructuredTool(name=bounds.reader, description=READ_PAGE, args_schema=READER_SCHEMA)
        return request.override(tools=[*request.tools, reader])

    def call_in(request: Any) -> tuple[str, object]:
        lacks_reader(getattr(request.runtime, "tools", None) or [])  # A run may resume here, in a new process.
        return request.tool_call["name"], request.tool_call["args"]

    def reply(request: Any, page: str) -> object:
        return messages.ToolMessage(page, tool_call_id=request.tool_call["id"], name=request.tool_call["name"])

    def is_answer(request: Any) -> bool:
        """The run ends with this result, so no model could ask for the rest."""
        return bool(getattr(request.tool, "return_direct", False))

    class Paging:
        def wrap_model_call(self, request: Any, handler: Any) -> object:
            return handler(with_reader(request))

        async def awrap_model_call(self, request: Any, handler: Any) -> object:
            return await handler(with_reader(request))

        def wrap_tool_call(self, request: Any, handler: Any) -> object:
            name, arguments = call_in(request)
            if (page := bounds.read(name, arguments, request)) is not None:
                return reply(request, page)
            result = handler(request)
            return result if is_answer(request) else bounds.page(name, result, request)

        async def awrap_tool_call(self, request: Any, handler: Any) -> object:
            name, arguments = call_in(request)
            if (page := await bounds.aread(name, arguments, request)) is not None:
                return reply(request, page)
            result = await handler(request)
            return result if is_answer(request) else await bounds.apage(name, result, request)

    base = importlib.import_module("langchain.agents.middleware").AgentMiddleware
    return type("PagingMiddleware", (Paging, base), {})()
