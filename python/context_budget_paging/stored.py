# What a store keeps of a result.
from __future__ import annotations

import itertools
import re
from typing import Any, Literal, NamedTuple, TypedDict, cast

from .constants import Family
from .json_source import dump_json, parsed_json
from .units import unit_count


class _StoredText(TypedDict):
    version: Literal[2]
    tool: str  # The tool that a header tells the model to call.
    tokens: float
    text: str  # The original.
    ends: list[int]  # Where each page ends: in UTF-16 units, or for a list in items.


class StoredResult(_StoredText, total=False):
    """Stored format 2. It is plain JSON, and the same in both languages."""

    family: Family
    escaped: bool  # Its pages must also fit inside JSON.
    untrusted: bool
    keys: list[str]  # The keys under which the text stood in the tool's result.
    source: str  # For a long answer, the id of the result that it was read from.
    scope: str
    list: Literal["five", "full"]  # Its pages show items: five to a page, or as many as fit.


class Loaded(NamedTuple):
    stored: StoredResult
    # Format 1 kept no original of a list, only these.
    pages: list[str]
    items: list[str]


def _is_list_of(kind: type, value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, kind) for item in value)


def loaded_result(value: object) -> Loaded | None:
    """None for what is damaged, or of a later format."""
    if not isinstance(value, dict):
        return None
    if not isinstance(value.get("tool"), str) or not isinstance(value.get("tokens"), (int, float)):
        return None
    if value.get("version") == 1:
        return _from_format_1(value)
    is_intact = (
        value.get("version") == 2
        and isinstance(value.get("text"), str)
        and _is_list_of(int, value.get("ends"))
        and _is_list_of(str, value.get("keys") or [])
        and re.fullmatch("[0-9a-f]{32}|", str(value.get("source") or ""))
    )
    return Loaded(cast(StoredResult, value), [], []) if is_intact else None


def _from_format_1(value: dict[str, Any]) -> Loaded | None:
    if not _is_list_of(str, value.get("pages")) or not _is_list_of(str, value.get("items")):
        return None
    pages, items = value["pages"], value["items"]
    sources = ",\n".join(dump_json(item) if parsed_json(item) is None else item for item in items)
    stored = StoredResult(
        version=2,
        tool=value["tool"],
        tokens=value["tokens"],
        text=f"[{sources}]" if items else "".join(pages),
        ends=list(itertools.accumulate(map(unit_count, pages))),
        escaped=True,
    )
    return Loaded(stored, pages if items else [], items)
