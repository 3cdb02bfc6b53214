# Fits a value into its budget without changing its kind.
from __future__ import annotations

import dataclasses
import importlib
from typing import Any

from .constants import MIN_PAGE, MOST_CHARACTERS_PER_TOKEN
from .estimate import measure_for
from .fields import ARRAYS, array_like, changed, changed_at, fields_of, has_fields, is_record, is_valid_copy
from .kinds import block_text, is_blocks, is_kept, is_opaque, text_keys_of
from .pages import Job, Slot, first_page
from .shorten import map_fields, places_for_page, shorten
from .sizes import is_whole, json_of, share_of, size_of

_PAGE_STAND_IN = '[Page 1 of 2. Next: {"page_ref":""}]\n' + "Text, " * 2000


class _NoPlaceForPage(Exception):
    """A model or a dataclass would not be valid with a page in it."""


def fit(value: Any, slot: Slot, job: Job) -> Any:
    if is_whole(value) or size_of(value, slot.room, job.model, is_whole) <= slot.room:
        return value
    if isinstance(value, str):
        return first_page(value, slot, job)
    if is_blocks(value) and any(map(text_keys_of, value)):
        return fit_blocks(value, slot, job)
    if not has_fields(value):
        return value
    trial = dataclasses.replace(job, made={})
    try:
        fitted = _fit_parts(value, slot, trial)
        if is_record(value) and not is_valid_copy(fitted, value):
            trial.made.clear()
            fitted = _paged_as_one(value, value, slot, trial)
    except _NoPlaceForPage:
        return value
    job.made.update(trial.made)
    return fitted


def _fit_parts(value: Any, slot: Slot, job: Job) -> Any:
    room, model = slot.room, job.model
    # A tuple's places have meanings, as keys do.
    if isinstance(value, ARRAYS) and not isinstance(value, tuple) and not any(map(is_whole, value)):
        return _paged_as_one(value, value, slot, job)

    fields, share = fields_of(value), share_of(value, room, model)
    kept = {key: field for key, field in fields.items() if is_kept(fields, key) or is_whole(field)}
    if share >= MIN_PAGE or any(size_of(field, room, model) > max(room / 2, MIN_PAGE) for field in kept.values()):
        return map_fields(value, lambda field, key: fit(field, slot.inside(key, max(share, MIN_PAGE)), job))

    # There are too many large parts for a page each, so all of them are paged as one.
    if is_record(value):
        return _paged_as_one(value, value, slot, job)
    if isinstance(value, ARRAYS):
        apart, rest = [item for item in value if is_whole(item)], [item for item in value if not is_whole(item)]
        if len(apart) > len(rest):
            # An object's text need not hold its data.
            return value if any(map(is_opaque, apart)) else _paged_as_one(value, value, slot, job)
        paged = _paged_as_one(rest, rest, slot._replace(room=room - (size_of(apart, room, model) if apart else 0)), job)
        return array_like(value, [*paged, *apart])
    choices = ({**shorten(value, room / 2, model), **kept}, kept)
    shown = next((choice for choice in choices if size_of(choice, room, model) + MIN_PAGE <= room), {})
    return {**shown, "page": _paged_as_one("", value, slot._replace(room=room - size_of(shown, room, model)), job)}


def _paged_as_one(shape: Any, whole: object, slot: Slot, job: Job) -> Any:
    """A value like `shape` that holds the first page of the JSON of `whole`."""
    if isinstance(shape, ARRAYS):
        return array_like(shape, [_paged_as_one(next(iter(shape), ""), whole, slot, job)])
    if not is_record(shape):
        page = first_page(json_of(whole), Slot(slot.room - 10, slot.keys, in_json=True), job)
        return {"page": page} if isinstance(shape, dict) else page

    # It takes no new field, so the longest text that its class lets be a page carries it.
    short = shorten(shape, slot.room / 4, job.model)
    for keys in places_for_page(shape, short, longer_than=-1):
        if is_valid_copy(changed_at(short, keys, _PAGE_STAND_IN), shape):
            left = slot.room - size_of(changed_at(short, keys, ""), slot.room, job.model)
            return changed_at(short, keys, _paged_as_one("", whole, slot._replace(room=max(left, MIN_PAGE)), job))
    raise _NoPlaceForPage


def fit_blocks(blocks: list[Any], slot: Slot, job: Job) -> list[Any]:
    if size_of(blocks, slot.room, job.model, is_whole) <= slot.room:
        return blocks
    written = [block for block in blocks if text_keys_of(block)]
    texts = [block_text(block) for block in written]
    share = share_of(texts, slot.room - 20 * len(texts), job.model)

    def fit_block(block: object) -> object:
        text = block_text(block)
        if is_whole(text) or fits_as_text(text, share, job):
            return block
        return changed_at(block, text_keys_of(block), first_page(text, Slot(share, in_json=slot.in_json), job))

    if share >= MIN_PAGE:
        return [fit_block(block) for block in blocks]
    joined = "\n".join(texts) if all(map(_is_bare_text, written)) else json_of(written)
    page = first_page(joined, Slot(slot.room - 20, in_json=slot.in_json), job)
    return [text_block(page, written), *(block for block in blocks if not text_keys_of(block))]


def _is_bare_text(block: object) -> bool:
    fields = fields_of(block)
    return fields.get("type") == "text" and sum(field is not None for field in fields.values()) == 2


def text_block(text: str, neighbours: list[Any]) -> Any:
    """A new block, of the kind that its neighbours are."""
    records = [neighbour for neighbour in neighbours if is_record(neighbour)]
    if not records:
        return {"type": "text", "text": text}
    if bare := next(filter(_is_bare_text, records), None):
        return changed(bare, {"text": text})
    # They are MCP's own models, so that package is there.
    return importlib.import_module("mcp.types").TextContent(type="text", text=text)


def fits_as_text(text: str, room: float, job: Job) -> bool:
    return len(text) <= room * MOST_CHARACTERS_PER_TOKEN and measure_for(job.model)(text) <= room
