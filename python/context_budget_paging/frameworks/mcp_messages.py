# Bounds an MCP server's tool lists and results, as the JSON that its clients get.
from __future__ import annotations

import contextlib
from collections.abc import Awaitable, Callable
from typing import Any

from ..constants import READ_PAGE
from ..fields import fields_of
from ..json_source import parsed_json
from ..sizes import json_of
from .bounds import READER_SCHEMA, Bounds, is_our_reader

Message = dict[str, Any]
# Gives the page of the server's own tool list that a cursor names.
ListTools = Callable[[Any], Awaitable[Message]]

_MOST_LIST_PAGES = 100


def _has_interface(tool: Message) -> bool:
    meta = fields_of(tool.get("_meta"))
    views = (
        fields_of(meta.get("ui")).get("resourceUri"),
        meta.get("ui/resourceUri"),
        meta.get("openai/outputTemplate"),
    )
    return any(views)


def _as_one_list(result: Message) -> Message | None:
    """The SDKs send a list as a block for each item, and again as {"result": …}. The list form needs one text."""
    blocks, structure = result["content"], result.get("structuredContent")
    if not blocks or any(block.keys() != {"type", "text"} for block in blocks):
        return None
    texts = [block["text"] for block in blocks]
    items = fields_of(structure).get("result")
    if structure is None and len(texts) > 1 and all(isinstance(parsed_json(text), dict) for text in texts):
        text = f"[{','.join(texts)}]"
    elif isinstance(items, list) and items in (texts, [*map(parsed_json, texts)], parsed_json("\n".join(texts))):
        text = json_of(structure)
    else:
        return None
    return {**result, "content": [{"type": "text", "text": text}]}


class McpBounds:
    def __init__(self, bounds: Bounds) -> None:
        self._bounds = bounds
        self._names: set[str] = set()

    def _offered(self, tool: Message) -> Message:
        """A bounded tool loses its output schema, which a page could not match."""
        if tool["name"] in self._bounds.exempt:
            return tool
        if tool["name"] == self._bounds.reader and is_our_reader(tool.get("description")):
            tool = {**tool, "description": READ_PAGE}
        return {key: field for key, field in tool.items() if key != "outputSchema"}

    async def _all_tools(self, page: Message, list_tools: ListTools) -> list[Message]:
        tools = list(page["tools"])
        for _ in range(_MOST_LIST_PAGES):
            if page.get("nextCursor") is None:
                break
            page = await list_tools(page["nextCursor"])
            tools += page["tools"]
        return tools

    def _note(self, tools: list[Message]) -> bool:
        self._names.update(tool["name"] for tool in tools)
        self._bounds.exempt.update(tool["name"] for tool in tools if _has_interface(tool))
        return bool(tools) and self._bounds.lacks_reader({tool["name"]: tool.get("description") for tool in tools})

    async def listed(self, page: Message, cursor: object, list_tools: ListTools) -> Message:
        """The reader is on the first page, which is all that some clients ask for."""
        lacks_reader = cursor is None and self._note(await self._all_tools(page, list_tools))
        tools = [self._offered(tool) for tool in page["tools"]]
        if lacks_reader:
            hints = {"readOnlyHint": True, "openWorldHint": False}
            reader = {"description": READ_PAGE, "inputSchema": READER_SCHEMA, "annotations": hints}
            tools.append({"name": self._bounds.reader, **reader})
        return {**page, "tools": tools}

    async def called(
        self,
        name: str,
        arguments: object,
        context: object,
        run: Callable[[], Awaitable[Message]],
        list_tools: ListTools,
    ) -> Message:
        if not self._names or (name not in self._names and name != self._bounds.reader):
            # The client may have had its list from another replica. A call must not fail for want of one.
            with contextlib.suppress(Exception):
                self._note(await self._all_tools(await list_tools(None), list_tools))
        if (page := await self._bounds.aread(name, arguments, context)) is not None:
            return {"content": [{"type": "text", "text": page}], "isError": False}
        result = await run()
        is_final = "content" in result and result.get("resultType", "complete") == "complete"
        return await self._paged(name, result, context) if is_final and not result.get("isError") else result

    async def _paged(self, name: str, result: Message, context: object) -> Message:
        whole = result.get("structuredContent")
        # Only an object has room for a page beside what it holds.
        holder = whole if whole is None or isinstance(whole, dict) else {"result": whole}
        page_field = "page"
        while page_field in (holder or {}):
            page_field = f"_{page_field}"
        copies = {"content": result["content"], "structuredContent": holder}
        for form in filter(None, [_as_one_list(copies), copies]):
            paged = await self._bounds.apage(name, form, context, page_field)
            if paged != form:
                changes = {} if paged["structuredContent"] == holder else paged
                return {**result, **changes, "content": paged["content"]}
        return result
