# Shows a JSON list as pages of shortened items.
from __future__ import annotations

import json
import re
from typing import NamedTuple

from .constants import LIST_ITEMS, SNIPPET
from .cut import reach
from .estimate import Measure
from .json_source import Part, dump_json, parsed_json, parts_of, root_of
from .kinds import is_id
from .units import first_units, unit_count


class JsonList(NamedTuple):
    text: str
    items: list[Part]
    besides: str  # The members that stand beside the array, as JSON. Empty if there are none.


class Layout(NamedTuple):
    """How a list's pages are laid out. `room` is that of a later page, without its header."""

    id: str
    room: float
    measure: Measure
    is_full: bool


def list_in(text: str) -> JsonList | None:
    """The array that a JSON text is, or that is its longest member."""
    root = root_of(text)
    parts = parts_of(text, root)
    if text[root.start] == "[":
        return JsonList(text, parts, "")
    longest = max(parts, key=lambda part: part.end - part.start, default=None)
    if not longest or text[longest.start] != "[":
        return None
    others = ",".join(_member_of(text, part) for part in parts if part is not longest)
    return JsonList(text, parts_of(text, longest), others and f'"besides":{{{others}}},')


def item_in_full(listed: JsonList, number: int) -> str | None:
    if not 1 <= number <= len(listed.items):
        return None
    source = listed.items[number - 1].source(listed.text)
    return str(json.loads(source)) if source.startswith('"') else source


def list_page(listed: JsonList, start: int, end: int, is_first: bool, layout: Layout) -> str:
    shown = ",".join(_short_item(listed.text, item, layout) for item in listed.items[start:end])
    return f'{{"total":{len(listed.items)},{listed.besides if is_first else ""}"items":[{shown}]}}'


def list_ends(listed: JsonList, first_room: float, layout: Layout, measure: Measure) -> list[int] | None:
    """The item at which each page ends by `measure`. None if the list form does not suit."""
    text, items, besides = listed
    if not items or len(besides) > first_room * 4 or measure(besides) > first_room / 3:
        return None
    frame = measure(list_page(listed, 0, 0, False, layout))
    shown = [_short_item(text, item, layout) for item in items]

    def end_from(start: int, room: float, guess: float) -> int:
        limit = len(items) if layout.is_full else min(len(items), start + LIST_ITEMS)
        return reach(start, limit, room - frame, guess, lambda a, b: measure(",".join(shown[a:b]) + ","))

    ends, count = [end_from(0, first_room - measure(besides), LIST_ITEMS)], LIST_ITEMS
    while ends[-1] < len(items):
        ends.append(end_from(ends[-1], layout.room, count * 0.9))
        count = ends[-1] - ends[-2]
        if count == 0:
            return None
    return ends


def _member_of(text: str, part: Part) -> str:
    return f"{dump_json(part.key)}:{part.source(text)}"


def _snipped(text: str, length: int = SNIPPET) -> str:
    return dump_json(first_units(text, length - 1) + "…")


_JSON_STRING = re.compile(r'("[^"\\]*(?:\\.[^"\\]*)*")')


def _with_texts_cut(source: str) -> tuple[str, bool]:
    """JSON without its spaces, and whether any text in it was cut."""
    pieces = _JSON_STRING.split(source)
    pieces[::2] = ["".join(between.split()) for between in pieces[::2]]
    key, is_cut = "", False
    for index in range(1, len(pieces), 2):
        string = pieces[index]
        if pieces[index + 1].startswith(":"):
            key = string[1:-1]
        elif 2 * len(string) > SNIPPET and unit_count(value := json.loads(string)) > SNIPPET and not is_id(key, value):
            pieces[index], is_cut = _snipped(value), True
    return "".join(pieces), is_cut


def _short_item(text: str, item: Part, layout: Layout) -> str:
    """The item with its texts cut or, if that is still large, its ids and its start. Numbers keep every digit."""
    # A full page should show five items even beside its guide.
    most = layout.room / (LIST_ITEMS + 2) if layout.is_full else layout.room * 0.9

    def fits(form: str) -> bool:
        length = unit_count(form)
        # No character costs six tokens, so a short form need not be measured.
        return length * 6 < layout.room or (length < most * 8 and layout.measure(form) <= most)

    source = item.source(text)
    if unit_count(source) <= SNIPPET and "\n" not in source and fits(source):
        return source

    short, is_cut = _with_texts_cut(source)
    is_object = short.startswith("{")
    ref = f'"page_ref":"{layout.id}:item{int(item.key) + 1}"'
    fields = short[1:-1] if is_object else f'"snippet":{short}'
    fullest = f"{{{fields},{ref}}}" if is_cut else short
    if fits(fullest):
        return fullest

    scalars = [part for part in parts_of(text, item) if text[part.start] not in "[{"] if is_object else []
    ids = [_member_of(text, part) for part in scalars if is_id(part.key, parsed_json(f"[{part.source(text)}]")[0])]
    brief, briefest = (
        "{" + ",".join([*ids, f'"snippet":{_snipped(short, length)}', ref]) + "}" for length in (SNIPPET, SNIPPET // 4)
    )
    return min(fullest, brief if fits(brief) else briefest, key=unit_count)
