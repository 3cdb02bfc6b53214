# Bounds what the model sees of a tool's result, which in an MCP result or a message is only a part of it.
from __future__ import annotations

import dataclasses
import itertools
import sys
from typing import Any

from .constants import FRAMING, MIN_PAGE, SNIPPET
from .fields import ARRAYS, changed, changed_at, fields_of, has_fields, is_record
from .fit import fit, fit_blocks, fits_as_text, text_block
from .guide import is_fenced
from .json_source import parsed_json
from .kinds import block_text, is_blocks, is_failure, is_tool_message
from .pages import Job, Slot, first_page, room_alone
from .shorten import map_fields, places_for_page, shorten
from .sizes import is_whole, json_of, share_of, size_of


def fit_result(value: Any, job: Job) -> Any:
    slot = Slot(job.tokens - FRAMING)
    if is_whole(value):
        return value
    if isinstance(value, str):
        is_within = fits_as_text(value, slot.room, job)
        return value if is_within else first_page(value, Slot(room_alone(job.tokens, job.knows_no_model)), job)
    if (seen := _seen_parts(value)) is not None:
        if len(seen) > 1:
            job = dataclasses.replace(job, tokens=max(job.tokens // len(seen), MIN_PAGE + FRAMING))
        for keys, part in seen.items():
            value = changed_at(value, keys, fit_result(part, job))
        return value
    if size_of(value, slot.room, job.model, is_whole) <= slot.room:
        return value

    # A fence may open in one field or block and close in another.
    if job.guide and job.untrusted is None and is_fenced(json_of(_sketch(value))):
        job.untrusted = True
    if isinstance(value, tuple) and len(value) == 2 and is_blocks(value[0]) and isinstance(value[1], dict):
        # A low-level MCP server may return its content and its structure as a pair.
        pair = _fit_mcp({"content": value[0], "structuredContent": value[1]}, slot, job)
        return changed(value, dict(enumerate(pair.values())))
    is_mcp = not isinstance(value, ARRAYS) and is_blocks(fields_of(value).get("content"))
    return _fit_mcp(value, slot, job) if is_mcp else fit(value, slot, job)


def _seen_parts(value: Any) -> dict[tuple[object, ...], object] | None:
    """Of a value that also carries data for the program, what the model sees, by the keys that lead to it."""
    if isinstance(value, tuple):
        return {(0,): value[0]} if _is_content_and_artifact(value) else None
    if isinstance(value, list):
        return _seen_in_messages(value) if value and is_record(value[0]) and _seen_parts(value[0]) else None
    fields = fields_of(value)
    if is_tool_message(fields):
        return {} if is_failure(fields) else {("content",): fields["content"]}
    if is_record(value) and fields.keys() >= {"return_value", "content", "metadata"}:  # Pydantic AI's ToolReturn
        return {(key,): fields[key] for key in ("return_value", "content") if fields[key] is not None}
    if is_record(value) and fields.keys() >= {"graph", "update", "goto"}:  # LangGraph's Command
        return _seen_in_messages(fields_of(fields["update"]).get("messages"), "update", "messages")
    return None


def _seen_in_messages(messages: object, *keys: str) -> dict[tuple[object, ...], object]:
    return {
        (*keys, index, *inner): part
        for index, message in fields_of(messages).items()
        for inner, part in (_seen_parts(message) or {}).items()
    }


def _is_content_and_artifact(pair: tuple[Any, ...]) -> bool:
    """Only LangChain hides the second of a pair. Elsewhere the model sees both."""
    if len(pair) != 2 or "langchain_core" not in sys.modules:
        return False
    content = pair[0]
    return isinstance(content, (str, dict)) or (isinstance(content, list) and not any(map(is_record, content)))


def _sketch(part: Any) -> object:
    if isinstance(part, str):
        return part[:500]
    if isinstance(part, ARRAYS):
        return [_sketch(item) for item in itertools.islice(part, 10)]
    return {key: _sketch(field) for key, field in fields_of(part).items()} or None


def _fit_mcp(result: Any, slot: Slot, job: Job) -> Any:
    """A client shows the model the text or the structure, so each must be whole or lead to the rest."""
    room, model, fields = slot.room, job.model, fields_of(result)
    job = dataclasses.replace(job, ensure_ascii=False)  # The SDKs write UTF-8.
    key = "structured_content" if "structured_content" in fields else "structuredContent"
    content, whole = fields["content"], fields.get(key)
    meta = "meta" if is_record(result) else "_meta"
    seen = {name: field for name, field in fields.items() if name != meta}
    others = [[name, field] for name, field in seen.items() if name not in ("content", key)]
    left = room - size_of(others, room, model) - 20
    if left < room / 2:
        if is_record(result) or meta not in fields:
            return fit(result, slot, job)
        return {**fit(seen, slot, job), meta: fields[meta]}
    is_error = fields.get("isError") or fields.get("is_error")
    if is_error or all(size_of(copy, room, model, is_whole) <= room for copy in (content, whole)):
        return result

    structure, whole_json = _fit_structure(whole, Slot(left / 2), job)
    if whole_json and not any(_is_same_json(block_text(block), whole_json) for block in content):
        content = [*content, text_block(whole_json, [result, *content])]
    structure_size = size_of(structure, room, model)
    for_text = left if structure_size > room else max(left - structure_size, left / 2)
    return changed(result, {"content": fit_blocks(content, Slot(for_text), job), key: structure})


def _is_same_json(text: str, json_text: str) -> bool:
    return text == json_text or ((parsed := parsed_json(text)) is not None and parsed == parsed_json(json_text))


def _fit_structure(whole: Any, slot: Slot, job: Job) -> tuple[Any, str | None]:
    """The structure, and all of its JSON if a part of it is now only in a page of that."""
    room, model = slot.room, job.model
    if not has_fields(whole) or size_of(whole, 2 * room, model, is_whole) <= room:
        return whole, None
    trial = dataclasses.replace(job, made={})
    paged = _page_texts(whole, slot, trial)
    if size_of(paged, room, model) <= room:
        job.made.update(trial.made)
        return paged, None

    short = shorten(whole, room / 4, model)
    has_field = job.page_field is not None and isinstance(whole, dict) and job.page_field not in whole
    # So long a text is free, so a page can stand there.
    places = [(job.page_field,)] if has_field else places_for_page(whole, short, longer_than=SNIPPET)
    if not places:
        return whole, None  # With no place for a header in its schema, it could only be cut in silence.
    whole_json = json_of(whole)
    left = max(room - size_of(changed_at(short, places[0], ""), room, model), MIN_PAGE)
    return changed_at(short, places[0], first_page(whole_json, Slot(left, in_json=True), job)), whole_json


def _page_texts(value: Any, slot: Slot, job: Job) -> Any:
    """Pages each long text in its place, and drops nothing."""
    if isinstance(value, str):
        return fit(value, slot, job) if len(value) > SNIPPET else value
    if not has_fields(value) or is_whole(value) or (share := share_of(value, slot.room, job.model)) < MIN_PAGE:
        return value
    return map_fields(value, lambda field, key: _page_texts(field, slot.inside(key, share), job))
