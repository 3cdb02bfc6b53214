# A capability for Pydantic AI, which takes them only when an agent is made.
from __future__ import annotations

import dataclasses
import importlib
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

from ..constants import READ_PAGE, UNKNOWN_REF
from .bounds import BoundOptions, Bounds

if TYPE_CHECKING:
    from typing_extensions import Unpack

# What a tool gets by calling another in the same run is for its code, and not for the model.
_run_in_tool: ContextVar[object] = ContextVar("run_in_tool", default=False)


def paging_capability(**options: Unpack[BoundOptions]) -> Any:
    """Pages the large results of an agent's tools, toolsets and MCP servers, and adds read_page."""
    bounds = Bounds(**options)
    toolsets, capabilities = (importlib.import_module(f"pydantic_ai.{it}") for it in ("toolsets", "capabilities"))

    async def read(page_ref: str) -> str:
        return UNKNOWN_REF  # wrap_tool_execute answers every reference that it knows.

    async def get_tools(self: Any, ctx: object) -> object:
        tools = await self.wrapped.get_tools(ctx)
        if not tools or not bounds.lacks_reader({name: it.tool_def.description for name, it in tools.items()}):
            return tools
        reader = toolsets.FunctionToolset()
        reader.add_function(read, name=bounds.reader, description=READ_PAGE)
        return {**tools, **await reader.get_tools(ctx)}

    with_reader = type("PagingToolset", (toolsets.WrapperToolset,), {"get_tools": get_tools})

    class Paging:
        def get_ordering(self) -> object:
            return capabilities.CapabilityOrdering(position="outermost")

        def get_wrapper_toolset(self, toolset: object) -> object:
            return with_reader(toolset)

        async def wrap_tool_execute(self, ctx: Any, *, call: Any, tool_def: Any, args: object, handler: Any) -> object:
            if (page := await bounds.aread(tool_def.name, args, ctx)) is not None:
                return page
            # The framework itself reads the results of a tool that has a kind, such as its tool search.
            if getattr(tool_def, "tool_kind", None) or _run_in_tool.get() == ctx.run_id:
                return await handler(args)
            entered = _run_in_tool.set(ctx.run_id)
            try:
                result = await handler(args)
            finally:
                _run_in_tool.reset(entered)
            return await _paged_return(bounds, tool_def.name, result, ctx)

    return type("Paging", (Paging, capabilities.AbstractCapability), {})()


async def _paged_return(bounds: Bounds, tool: str, result: Any, context: object) -> object:
    messages = importlib.import_module("pydantic_ai.messages")
    if isinstance(result, messages.ToolReturn):
        value = await _paged_return(bounds, tool, result.return_value, context)
        content = await bounds.apage(tool, result.content, context)
        is_same = value is result.return_value and content is result.content
        return result if is_same else dataclasses.replace(result, return_value=value, content=content)
    part = messages.ToolReturnPart(tool, result)
    try:
        text = part.model_response_str()
    except ValueError:
        return result  # It has no JSON, so it is the framework's to deal with.
    page = await bounds.apage(tool, text, context)
    if page == text:
        return result
    media = getattr(part, "files", [])
    return [page, *media] if media else page
