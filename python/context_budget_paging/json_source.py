# Finds the parts of a JSON text in its source. Parsing them and writing them again would round their numbers.
from __future__ import annotations

import json
import re
import sys
from collections.abc import Callable
from typing import Any, NamedTuple, Union


class Part(NamedTuple):
    """A value's place in the text, and its key or index in what holds it."""

    key: str | int
    start: int
    end: int

    def source(self, text: str) -> str:
        return text[self.start : self.end]


# Python refuses to parse a very long integer, and no number's value is used.
_DECODER = json.JSONDecoder(parse_int=float)
_BETWEEN_VALUES = re.compile(r"[\s,:]*")


def dump_json(value: object, default: Callable[[Any], object] | None = None) -> str:
    """As JavaScript writes it: of all that is not ASCII, only a lone surrogate is escaped."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=default)
    return text if text.isascii() else text.encode("utf-8", "backslashreplace").decode()


def parsed_json(text: str) -> Any:
    """None unless the text is a JSON object or array. The functions below take only such a text."""
    try:
        return _DECODER.decode(text) if re.match(r"\s*[\[{]", text) else None
    except (ValueError, RecursionError):
        return None


def root_of(text: str) -> Part:
    return Part("", _next_value(text, 0), len(text.rstrip()))


def _next_value(text: str, position: int) -> int:
    between = _BETWEEN_VALUES.match(text, position)
    return between.end() if between else position


def parts_of(text: str, holder: Part) -> list[Part]:
    """The items of an array or the members of an object. Any other value has none."""
    parts: list[Part] = []
    opening = text[holder.start]
    start = _next_value(text, holder.start + 1)
    while opening in "[{" and start < holder.end - 1:
        key: str | int = len(parts)
        if opening == "{":
            key, start = _DECODER.raw_decode(text, start)
            start = _next_value(text, start)
        _, end = _DECODER.raw_decode(text, start)
        parts.append(Part(key, start, end))
        start = _next_value(text, end)
    return parts


def number_from(digits: str) -> int:
    """Of any length, which `int` does not take."""
    return int(max(-sys.maxsize, min(float(digits), sys.maxsize)))


# A key, an index, or a range of items.
Step = Union[str, int, slice]

_STEP = re.compile(r"""\.?([^.\[\]]+)|\.?\[(?:(-?\d+)|(-?\d*):(-?\d*)|(\*)|("(?:[^"\\]|\\.)*")|'([^']*)')\]""", re.A)


def steps_of(written: str) -> list[Step] | None:
    """None if it is not a path."""
    path = re.sub(r"^\$(?=[.\[]|\Z)", "", written)
    steps: list[Step] = []
    position = 0
    while match := _STEP.match(path, position):
        name, index, start, end, star, in_quotes, in_single_quotes = match.groups()
        if index:
            steps.append(number_from(index))
        elif star or name == "*" or start is not None:
            steps.append(slice(number_from(start or "0"), number_from(end) if end else None))
        elif in_quotes:
            steps.append((parsed_json(f"[{in_quotes}]") or [in_quotes])[0])
        else:
            steps.append(name or in_single_quotes)
        position = match.end()
    return steps if position == len(path) else None


def _picked(parts: list[Part], step: Step) -> list[Part]:
    if isinstance(step, slice):
        return parts[step]
    key = str(len(parts) + step if isinstance(step, int) and step < 0 else step)
    # Of two members with one key, a parser keeps the last.
    return [part for part in parts if str(part.key) == key][-1:]


def json_at(text: str, steps: list[Step]) -> str | None:
    """The JSON at a path: an array if the path picks several. None if there is nothing."""
    found = [root_of(text)]
    for step in steps:
        found = [part for holder in found for part in _picked(parts_of(text, holder), step)]
    if not found:
        return None
    sources = ",".join(part.source(text) for part in found)
    return f"[{sources}]" if any(isinstance(step, slice) for step in steps) else sources
