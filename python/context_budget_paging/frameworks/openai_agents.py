# Bounds an agent of the OpenAI Agents SDK with an output guardrail on each tool, after the tool's own.
# Wrapping the tool's function would show those guardrails only a first page, and weaken its approval check.
from __future__ import annotations

import importlib
import json
from typing import TYPE_CHECKING, Any, TypeVar, cast

from ..constants import READ_PAGE, UNKNOWN_REF
from ..json_source import parsed_json
from .bounds import READER_SCHEMA, BoundOptions, Bounds

if TYPE_CHECKING:
    from typing_extensions import Unpack

_Agent = TypeVar("_Agent")
_GUARDRAIL = "paging"


def bound_agent(agent: _Agent, **options: Unpack[BoundOptions]) -> _Agent:
    """Pages the large results of an OpenAI agent's function tools and MCP servers, and adds read_page."""
    if not hasattr(agent, "tool_use_behavior"):
        raise TypeError("bound_agent takes an OpenAI Agent. For Pydantic AI, use capabilities=[paging_capability()].")
    sdk, bounds = importlib.import_module("agents"), Bounds(**options)
    base: Any = type(agent)
    guardrail = sdk.ToolOutputGuardrail(_page_output, name=_GUARDRAIL)
    readers: dict[str, object] = {}

    async def read(context: Any, arguments: str) -> str:
        return await bounds.aread(context.tool_name, parsed_json(arguments), context) or UNKNOWN_REF

    async def get_all_tools(self: object, run_context: object) -> list[Any]:
        tools: list[Any] = await base.get_all_tools(self, run_context)
        functions = [tool for tool in tools if isinstance(tool, sdk.FunctionTool)]
        for tool in functions:
            own = [it for it in tool.tool_output_guardrails or [] if it.guardrail_function is not _page_output]
            tool.tool_output_guardrails = [*own, guardrail]
        if not functions or not bounds.lacks_reader({tool.name: tool.description for tool in functions}):
            return tools
        if bounds.reader not in readers:
            readers[bounds.reader] = sdk.FunctionTool(bounds.reader, READ_PAGE, READER_SCHEMA, read)
        return [*tools, readers[bounds.reader]]

    # A subclass, unlike an attribute, is kept by clone().
    members = {"get_all_tools": get_all_tools, "paging_bounds": bounds, "__module__": base.__module__}
    cast(Any, agent).__class__ = type(base.__name__, (base,), members)
    return agent


async def _page_output(data: Any) -> object:
    """A tool may be shared, so the bounds are those of the agent that called it."""
    verdict, call = importlib.import_module("agents").ToolGuardrailFunctionOutput, data.context
    bounds: Bounds | None = getattr(data.agent, "paging_bounds", None)
    if bounds is None or _is_for_code(data):
        return verdict.allow()
    # Where the reader is another's, it has not found our references.
    shown = await bounds.aread(call.tool_name, parsed_json(call.tool_arguments), call)
    shown_or_paged = shown or await _paged_output(bounds, call, data.output)
    return verdict.allow() if shown_or_paged is None else verdict.reject_content(shown_or_paged)


def _is_for_code(data: Any) -> bool:
    """The result may be the run's final output, or goes to a program that the model wrote."""
    behavior, call = data.agent.tool_use_behavior, data.context
    if isinstance(behavior, dict):
        names = behavior.get("stop_at_tool_names", [])
        is_final = call.tool_name in names or getattr(call, "qualified_tool_name", None) in names
    else:
        is_final = behavior != "run_llm_again"
    has_schema = any(getattr(it, "output_json_schema", None) for it in data.agent.tools if it.name == call.tool_name)
    return is_final or has_schema or getattr(getattr(call.tool_call, "caller", None), "type", None) == "program"


async def _paged_output(bounds: Bounds, call: Any, output: Any) -> object:
    """None if what the model would see of it fits."""
    seen = importlib.import_module("agents").ItemHelpers.tool_call_output_item(call.tool_call, output)["output"]
    media: list[object] = []
    if isinstance(seen, str):
        text = _as_json_if_plain(output) or seen
    else:
        text = "\n".join(part["text"] for part in seen if "text" in part)
        parts = output if isinstance(output, (list, tuple)) else [output]
        media = [parts[at] for at, part in enumerate(seen) if "text" not in part]
    page = await bounds.apage(call.tool_name, text, call)
    if page == text:
        return None
    return [{"type": "text", "text": page}, *media] if media else page


def _as_json_if_plain(output: object) -> str | None:
    """The SDK sends `str(output)`, where JSON allows the list form. An object's text may leave out secrets."""
    try:
        return json.dumps(output, ensure_ascii=False) if isinstance(output, (dict, list, tuple)) else None
    except (TypeError, ValueError):
        return None
