# Reads and copies the values that have parts: collections, dataclasses and Pydantic models.
# The handler's own value is never touched.
from __future__ import annotations

import collections
import copy
import dataclasses
import re
from collections.abc import Sequence
from typing import Any

Fields = dict[Any, Any]

ARRAYS = (list, tuple, set, frozenset, collections.deque)


def is_model(value: object) -> bool:
    return hasattr(type(value), "model_copy")


def _is_dataclass(value: object) -> bool:
    return hasattr(type(value), "__dataclass_fields__")


def is_record(value: object) -> bool:
    """Its class names its fields, so it takes no new one. Before version 3, FastMCP's result is a plain class."""
    return is_model(value) or _is_dataclass(value) or type(value).__name__ == "ToolResult"


def has_fields(value: object) -> bool:
    return isinstance(value, (dict, *ARRAYS)) or is_record(value)


def fields_of(value: Any) -> Fields:
    """By key, index or name. A field that a model leaves out of its JSON is never seen, so it is not here."""
    if isinstance(value, dict):
        return value
    if isinstance(value, ARRAYS):
        return dict(enumerate(value))
    if is_model(value):
        excluded = {name for name, field in type(value).model_fields.items() if field.exclude}
        return {name: field for name, field in value if name not in excluded}
    if _is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return getattr(value, "__dict__", {}) if is_record(value) else {}


def array_like(value: Any, items: list[Any]) -> Any:
    """Of the same built-in kind."""
    return next(kind for kind in ARRAYS if isinstance(value, kind))(items)


def changed(value: Any, changes: Fields) -> Any:
    """Of the same class, with its private state. With nothing to change, it is the value itself."""
    fields = fields_of(value)
    changes = {key: field for key, field in changes.items() if field is not fields.get(key)}
    if not changes:
        return value
    if isinstance(value, ARRAYS):
        return getattr(value, "_make", type(value))({**fields, **changes}.values())
    if is_model(value):
        return value.model_copy(update=changes)
    result = copy.copy(value)
    for key, field in changes.items():
        if isinstance(result, dict):
            result[key] = field
        else:
            object.__setattr__(result, key, field)  # It may be frozen.
    return result


def changed_at(value: Any, keys: Sequence[object], field: object) -> Any:
    return changed(value, {keys[0]: changed_at(fields_of(value).get(keys[0]), keys[1:], field)}) if keys else field


def is_valid_copy(new: Any, old: Any) -> bool:
    """Whether every model and dataclass in a changed copy still suits its class, as an output schema asks."""
    if new is old or type(new) is not type(old):
        return True
    if is_model(new):
        errors = _errors_of(new)
        # Even the original may not survive a round trip, as when a required field is excluded.
        return not errors or errors <= _errors_of(old)
    before, after = fields_of(old), fields_of(new)
    if _is_dataclass(new) and not all(
        _suits(str(field.type), after[field.name], before[field.name]) for field in dataclasses.fields(new)
    ):
        return False
    return all(is_valid_copy(field, before.get(key)) for key, field in after.items())


def _errors_of(model: Any) -> set[tuple[object, object]]:
    try:
        model.model_validate(model.model_dump(by_alias=True, warnings=False))
    except ValueError as error:
        invalid: Any = error
        return {(it["loc"], it["type"]) for it in invalid.errors()}
    return set()


_LOOSE_ANNOTATION = re.compile(r"\b(Any|object)\b|\b(list|dict|tuple)\b(?!\[)", re.I)


def _suits(annotation: str, new: object, old: object) -> bool:
    """Nothing validates a dataclass, so a field keeps its kinds of value unless its annotation leaves them open."""
    if new is old:
        return True
    return "Literal[" not in annotation and (bool(_LOOSE_ANNOTATION.search(annotation)) or _has_kinds_of(new, old))


def _has_kinds_of(new: object, old: object) -> bool:
    before = fields_of(old)
    return new is old or (
        type(new) is type(old) and all(_has_kinds_of(field, before.get(key)) for key, field in fields_of(new).items())
    )
