# Turns one text into a stored result and its first page, and serves the later ones.
from __future__ import annotations

import collections
import dataclasses
import secrets
import threading
from collections.abc import Callable, Sequence
from typing import NamedTuple

from .constants import COSTLY_ID, FRAMING, UNTRUSTED, WRAPPING
from .cut import page_end, page_ends
from .estimate import Measure, Model, measure_for, measure_in_ascii
from .guide import Subject, guide_to, is_fenced
from .json_source import parsed_json
from .kinds import READER_NAMES
from .lists import Layout, list_ends, list_in, list_page
from .stored import Loaded, StoredResult
from .units import Units, unit_count


@dataclasses.dataclass
class Job:
    """One call's settings, and the results that it has to store."""

    tool: str
    tokens: float
    model: Model
    scope: str | None = None
    untrusted: bool | None = None
    source: str | None = None
    as_list: bool = False
    guide: bool = False
    tail: bool = False
    page_field: str | None = None
    ensure_ascii: bool = False
    new_id: Callable[[], str] | None = None
    made: dict[str, StoredResult] = dataclasses.field(default_factory=dict)

    @property
    def knows_no_model(self) -> bool:
        """Then nothing is assumed of how a page reaches it."""
        return not any(self.model)


class Slot(NamedTuple):
    """Where a first page goes."""

    room: float
    keys: Sequence[str] = ()  # Those that lead to it in the tool's result.
    in_json: bool = False  # It reaches the model inside JSON, not as the whole text of a result or a block.

    def inside(self, key: object, room: float) -> Slot:
        return Slot(room, (*self.keys, str(key)), in_json=True)


# The pages given out last, so that they are not paged again under a smaller budget.
_served: collections.deque[str] = collections.deque(maxlen=64)
_served_lock = threading.Lock()


def was_served(text: str) -> bool:
    if not text.startswith("[Page "):
        return False
    with _served_lock:
        return text in _served


def _give(page: str) -> str:
    with _served_lock:
        if page in _served:
            _served.remove(page)
        _served.append(page)
    return page


def _header_of(result_id: str, stored: StoredResult, number: int, count: int, note: str = "") -> str:
    tool = stored["tool"]
    call = f"{tool} with" if tool in READER_NAMES else f"{tool} with the same arguments plus"
    then = f'Next: call {call} {{"page_ref":"{result_id}:{number + 1}"}}' if number < count else "End"
    notes = " ".join(filter(None, [UNTRUSTED if stored.get("untrusted") else "", note]))
    return f"[Page {number} of {count}. {then}]{notes and f' [{notes}]'}\n"


def room_alone(tokens: float, escaped: bool) -> float:
    """A page that comes alone gets the whole budget, less the JSON that a tool may put around it."""
    return tokens - FRAMING - (WRAPPING if escaped else 0)


def _under_id(result_id: str, measure: Measure) -> Measure:
    return lambda text: measure(text.replace(result_id, COSTLY_ID))


def _layout_of(result_id: str, stored: StoredResult, count: Measure | None) -> Layout:
    escaped, length = bool(stored.get("escaped")), unit_count(stored["text"])
    measure = _under_id(result_id, measure_for(Model(stored.get("family"), count), escaped))
    room = room_alone(stored["tokens"], escaped) - measure(_header_of(result_id, stored, length, length + 1))
    return Layout(result_id, room, measure, is_full=stored.get("list") == "full")


def serve_page(result_id: str, loaded: Loaded, number: int, count: Measure | None) -> str:
    stored = loaded.stored
    start, end = [0, *stored["ends"]][number - 1 : number + 1]
    if loaded.pages:
        body = loaded.pages[number - 1]
    elif stored.get("list") and (listed := list_in(stored["text"])):
        body = list_page(listed, start, end, number == 1, _layout_of(result_id, stored, count))
    else:
        body = Units(stored["text"]).between(start, end)
    return _give(_header_of(result_id, stored, number, len(stored["ends"])) + body)


def _uncut_result(text: str, slot: Slot, job: Job) -> StoredResult:
    stored = StoredResult(version=2, tool=job.tool, tokens=job.tokens, text=text, ends=[])
    if job.model.family:
        stored["family"] = job.model.family
    if job.scope is not None:
        stored["scope"] = job.scope
    if job.source:
        stored["source"] = job.source
    if slot.keys:
        stored["keys"] = list(slot.keys)
    # The reader gives plain text, but a list's pages must all be measured alike.
    if job.knows_no_model or (slot.in_json and (job.tool not in READER_NAMES or job.as_list)):
        stored["escaped"] = True
    if job.untrusted or (job.untrusted is None and job.guide and is_fenced(text)):
        stored["untrusted"] = True
    return stored


def first_page(text: str, slot: Slot, job: Job, note: str = "") -> str:
    """`note` follows the header's first bracket, where there is no guide."""
    result_id = job.new_id() if job.new_id else secrets.token_hex(16)
    stored, units = _uncut_result(text, slot, job), Units(text)
    later = _layout_of(result_id, stored, job.model.count_tokens)._replace(is_full=job.guide)
    measure, in_ascii = later.measure, slot.in_json and job.ensure_ascii
    if slot.in_json:
        measure = _under_id(result_id, measure_in_ascii(job.model) if in_ascii else measure_for(job.model, True))

    def room_after(words: str) -> float:
        return slot.room - measure(_header_of(result_id, stored, 1, units.length + 1, words))

    parsed = parsed_json(text) if job.guide or job.as_list else None
    if job.guide:
        note = guide_to(Subject(result_id, text, parsed, slot.keys, job.tail), room_after(" "), measure)
    room = room_after(note)
    listed = list_in(text) if job.as_list and not job.tail and parsed is not None else None
    if listed and (ends := list_ends(listed, room, later, measure)):
        stored["list"] = "full" if job.guide else "five"
        body = list_page(listed, 0, ends[0], True, later)
    else:
        # The reader tool returns its pages bare.
        later_measure = measure if in_ascii and job.tool not in READER_NAMES else later.measure
        ends = page_ends(units, page_end(units, 0, room, measure, guess=room), later.room, later_measure)
        body = units.between(0, ends[0])

    stored["ends"] = ends
    if len(ends) > 1 or "list" in stored or job.guide:
        job.made[result_id] = stored
    return _give(_header_of(result_id, stored, 1, len(ends), note) + body)
