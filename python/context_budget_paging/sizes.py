# Sizes any value as the model would get it, and shares room among its fields.
from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from enum import Enum
from typing import Any

from .constants import MOST_CHARACTERS_PER_TOKEN
from .estimate import Model, measure_for
from .fields import ARRAYS, fields_of, has_fields, is_model
from .json_source import dump_json
from .kinds import block_text, is_blocks, is_kept, is_media, is_opaque
from .pages import was_served


def _is_unsized(value: object) -> bool:
    return is_media(value) or is_opaque(value)


def is_whole(value: object) -> bool:
    """Media, objects with no JSON and pages are never cut."""
    return _is_unsized(value) or (isinstance(value, str) and was_served(value))


def _nearest_json(value: Any) -> object:
    """For what `json` cannot write. Frameworks too fall back on `str`, which keeps a Decimal's digits."""
    if isinstance(value, Enum):
        return value.value
    if is_model(value):
        return value.model_dump(by_alias=True, warnings=False)
    if isinstance(value, ARRAYS):
        return list(value)
    if has_fields(value):
        return fields_of(value)
    if isinstance(value, Mapping):
        return dict(value)
    # The text of a NumPy array leaves out its middle.
    return value.tolist() if hasattr(type(value), "tolist") else str(value)


def _json_key(key: object) -> object:
    return key if key is None or isinstance(key, (str, int, float)) else str(_nearest_json(key))


def _with_json_keys(value: Any) -> object:
    if isinstance(value, dict):
        return {_json_key(key): _with_json_keys(field) for key, field in value.items()}
    if isinstance(value, ARRAYS):
        return [_with_json_keys(item) for item in value]
    return value if value is None or isinstance(value, (str, int, float)) else _with_json_keys(_nearest_json(value))


def json_of(value: object) -> str:
    try:
        return dump_json(value, _nearest_json)
    except TypeError:
        # A walk is several times slower, so it is kept for keys such as dates.
        return dump_json(_with_json_keys(value))


class _TooLong(Exception):
    pass


def size_of(value: Any, limit: float, model: Model, is_free: Callable[[object], bool] = _is_unsized) -> float:
    """Past `limit` it may say infinity, which keeps huge values cheap. What `is_free` holds for is left out."""
    left = limit * MOST_CHARACTERS_PER_TOKEN
    if is_blocks(value):
        text = "\n".join("" if is_free(text) else text for text in map(block_text, value))
        return math.inf if len(text) > left else measure_for(model)(text)

    def sized_part(part: Any) -> object:
        nonlocal left
        if is_free(part):
            return None
        left -= len(part) if isinstance(part, str) else 1
        if left < 0:
            raise _TooLong
        if isinstance(part, ARRAYS):
            return [sized_part(item) for item in part]
        return {key: sized_part(field) for key, field in fields_of(part).items()} if has_fields(part) else part

    try:
        return measure_for(model)(json_of(sized_part(value)))
    except _TooLong:
        return math.inf


def share_of(value: object, room: float, model: Model) -> float:
    """The most that any one field may take. Small fields leave what they do not need to the large ones."""
    fields = fields_of(value)
    sizes: list[float] = []
    left = room
    for key, field in fields.items():
        left -= size_of(str(key), room, model) + 1
        if is_kept(fields, key) or is_whole(field):
            left -= size_of(field, room, model)
        else:
            sizes.append(size_of(field, room, model))
        if left < 0:
            return 0
    for index, needed in enumerate(sorted(sizes)):
        if needed > left / (len(sizes) - index):
            return left / (len(sizes) - index)
        left -= needed
    return room
