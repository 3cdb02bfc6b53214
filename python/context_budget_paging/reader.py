# Answers a page_ref from the stored result.
from __future__ import annotations

import re
from typing import NamedTuple

from .constants import BAD_REQUEST
from .json_source import json_at, number_from, parsed_json, steps_of
from .lists import item_in_full, list_in
from .pages import Job, Slot, first_page, room_alone, serve_page
from .search import counted, line_count, line_ranges, lines_of, matches_of
from .stored import Loaded, StoredResult


class _Excerpt(NamedTuple):
    """A part of the result, to be paged in its turn. Where there is none, one line says why."""

    text: str
    note: str = ""


def parse_ref(ref: object) -> tuple[str, str] | None:
    """A result's id, and what is asked of it."""
    match = re.fullmatch(r"\s*([0-9a-f]{32})(?::(.*)|\s*)", ref, re.S) if isinstance(ref, str) else None
    return (match[1], match[2] or "") if match else None


def reads_original(request: str) -> bool:
    """These are answered from the tool's own result, even under the id of an earlier answer."""
    return request.lstrip().startswith(("find=", "lines=", "path="))


def answer(result_id: str, loaded: Loaded, request: str, job: Job) -> str:
    count, escaped = len(loaded.stored["ends"]), bool(loaded.stored.get("escaped"))
    pages = f"This result has pages 1 to {count}."
    if re.fullmatch("[0-9]+", request.strip()):
        number = number_from(request.strip())
        if not 1 <= number <= count:
            return f"[No such page. {pages}]"
        return serve_page(result_id, loaded, number, job.model.count_tokens)
    part = _excerpt_for(loaded, request.lstrip()) or f"[No such item or range. {pages}]"
    if isinstance(part, str):
        return part
    return first_page(part.text, Slot(room_alone(job.tokens, escaped), in_json=escaped), job, part.note)


def _excerpt_for(loaded: Loaded, request: str) -> _Excerpt | str | None:
    text = loaded.stored["text"]
    name, _, argument = request.partition("=")
    if argument and name == "find":
        return _Excerpt(matches_of(text, argument, "[untrusted] " if loaded.stored.get("untrusted") else ""))
    if argument and name == "lines":
        return _lines_for(text, argument)
    if argument and name == "path":
        return _json_for(loaded.stored, argument.strip())

    match = re.fullmatch(r"(?:item([0-9]+)|([0-9]+)-([0-9]+))\s*", request)
    if not match:
        return BAD_REQUEST
    if match[1]:
        part = _item_of(loaded, number_from(match[1]))
    else:
        part = text[number_from(match[2]) : number_from(match[3])] or None
    return None if part is None else _Excerpt(part)


def _item_of(loaded: Loaded, number: int) -> str | None:
    if loaded.items:
        return loaded.items[number - 1] if 1 <= number <= len(loaded.items) else None
    text = loaded.stored["text"]
    listed = None if parsed_json(text) is None else list_in(text)
    return item_in_full(listed, number) if listed else None


def _lines_for(text: str, written: str) -> _Excerpt | str:
    asked = line_ranges(written)
    if not asked or len(asked) > 50:
        return BAD_REQUEST
    lines, ranges = lines_of(text, asked)
    if not ranges:
        return f"[No such lines. This result has {counted(line_count(text), 'line')}.]"
    given = ", ".join(f"{first}-{last}" for first, last in ranges)
    # The lines come bare, so the header says where they are not simply the ones asked for.
    return _Excerpt(lines, "" if given == written and len(ranges) == 1 else f"Lines {given}.")


def _json_for(stored: StoredResult, path: str) -> _Excerpt | str:
    text, keys, steps = stored["text"], stored.get("keys") or [], steps_of(path)
    if steps is None:
        return BAD_REQUEST
    if parsed_json(text) is None:
        return "[This result is not JSON. Ask with find=TEXT or lines=A-B.]"
    # A field is stored apart from the result that held it, and the model may start from either.
    is_from_result = [str(step) for step in steps[: len(keys)]] == keys
    found = (json_at(text, steps[len(keys) :]) if is_from_result else None) or json_at(text, steps)
    return _Excerpt(found) if found else "[Nothing is at that path. Try a shorter one, or find=TEXT.]"
