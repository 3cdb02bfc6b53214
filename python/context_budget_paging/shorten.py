# Shortens a value so that it still matches its schema. What it drops must be reachable in some other way.
from __future__ import annotations

from collections.abc import Callable, Iterator
from enum import Enum
from typing import Any

from .cut import page_end
from .estimate import Model, measure_for
from .fields import ARRAYS, Fields, array_like, changed, fields_of, is_record
from .kinds import is_kept
from .sizes import is_whole, share_of, size_of
from .units import Units

# A shorter string may be a date or one of an enum.
_LONGEST_CODE = 40
# A dictionary or tuple with more keys is a table, whose keys no schema names.
_MOST_NAMED_KEYS = 100


def map_fields(value: Any, change: Callable[[Any, Any], object]) -> Any:
    fields = fields_of(value)
    return changed(value, {key: change(field, key) for key, field in fields.items() if not is_kept(fields, key)})


def shorten(value: Any, room: float, model: Model) -> Any:
    if is_whole(value) or size_of(value, room, model) <= room:
        return value
    if isinstance(value, str) and len(value) > _LONGEST_CODE:
        units = Units(value)
        return units.between(0, page_end(units, 0, room - 4, measure_for(model, True), guess=room - 4)) + "…"
    fields = fields_of(value)
    if not fields or is_record(value) or (isinstance(value, (dict, tuple)) and len(fields) <= _MOST_NAMED_KEYS):
        share = share_of(value, room, model)
        return map_fields(value, lambda field, _: shorten(field, share, model))
    first: Fields = {}
    left = room
    for key, field in fields.items():
        left -= size_of([str(key), field], room, model)
        if left < 0 and first:
            break
        first[key] = shorten(field, room - 10, model)
    return array_like(value, list(first.values())) if isinstance(value, ARRAYS) else first


def places_for_page(whole: object, short: object, longer_than: int) -> list[tuple[object, ...]]:
    """The keys to each text that `short` has kept, from the one that was longest."""

    def texts(whole: object, short: object, keys: tuple[object, ...]) -> Iterator[tuple[int, tuple[object, ...]]]:
        if is_whole(whole) or isinstance(whole, Enum):
            return
        if isinstance(whole, str) and len(whole) > longer_than:
            yield len(whole), keys
        fields = fields_of(whole)
        for key, field in fields_of(short).items():
            if not is_kept(fields, key):
                yield from texts(fields[key], field, (*keys, key))

    return [keys for _, keys in sorted(texts(whole, short, ()), key=lambda text: -text[0])]
