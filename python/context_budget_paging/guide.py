# What a first page tells the model of the rest: its size, the ways to ask, an outline and its end.
from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from .constants import TAIL
from .cut import reach
from .estimate import Measure
from .json_source import dump_json
from .search import counted, line_count
from .units import Units, first_units


class Subject(NamedTuple):
    id: str
    text: str
    parsed: Any  # None unless the text is JSON.
    keys: Sequence[str]
    tail: bool  # Its end is what was asked for.


class _Landmark(NamedTuple):
    position: int
    depth: int  # Its indent, or a heading's level.
    label: str


# Below this many tokens of room, a guide only says how to search.
_MIN_GUIDED = 400
_VERDICT = re.compile(
    r"\b(pass|passed|passing|fail|failed|failing|failures?|errors?|exit|ok|done)\b|\d\d:\d\d:\d\d", re.I | re.A
)


def guide_to(subject: Subject, room: float, measure: Measure) -> str:
    """One line, which takes at most about two thirds of `room`, or nearly all of it for a tail."""
    result_id, text, parsed, keys, tail = subject
    is_json, is_roomy, lines = parsed is not None, room >= _MIN_GUIDED, line_count(text)
    size = counted(lines, "line") if lines > 1 else counted(len(text), "character")
    part = f"path={_example_path(parsed, keys)}" if is_json else "lines=A-B" if lines > 1 else "A-B"
    ways = f"ask for {result_id}:find=TEXT or {result_id}:{part}" if is_roomy else ":find=TEXT after the id"
    opening = f"{size}. Or {ways}."

    marks = _landmarks_of(text) if is_roomy and not is_json else []

    def describe(most: int) -> str:
        return f"Outline: {_shape_of_json(parsed, most)}." if is_json else _outline_of(marks, text, most)

    wants_outline = is_roomy and not tail and (is_json or marks)
    outline = _largest_fitting(describe, room / 4, measure) if wants_outline else ""

    # Source and documents have no verdict at their end, but a test's output can look like either.
    is_log = not is_json and (not marks or _VERDICT.search(text[-TAIL:]))
    left = room - measure(opening)
    if tail:
        ending = _end_of(text, 2 * len(text), left * 0.9, measure)
    else:
        ending = _end_of(text, TAIL, left * 0.45, measure) if is_log else ""
    return " ".join(filter(None, [opening, outline, ending]))


def _quoted(text: str) -> str:
    """A JSON string that stays on one line for every reader."""
    return re.sub("[\x85\u2028\u2029]", lambda match: f"\\u{ord(match[0]):04x}", dump_json(text))


def _end_of(text: str, most: int, room: float, measure: Measure) -> str:
    units = Units(text[-most:])

    def last(near: int, far: int) -> str:
        return _quoted(units.between(units.length - far, units.length - near))

    length = reach(0, min(most, units.length), room - 10, room, lambda near, far: measure(last(near, far)))
    return "" if length < 40 else f"It ends: {last(0, length)}"


def _largest_fitting(describe: Callable[[int], str], room: float, measure: Measure) -> str:
    most = 64
    while most >= 1:
        description = describe(most)
        if len(description) <= room * 8 and measure(description) <= room:
            return description
        most = int(most * 0.75)
    return ""


_DIFF_FILE = re.compile(r"\n()(?:diff --git .* b/|--- .*\r?\n\+\+\+ (?:b/)?)([^\t\r\n]+)")
_HEADING = re.compile(r"\n(?=(#{1,6}) +\S)([^\r\n]+)")
_DEFINITION = re.compile(
    r"\n([ \t]{0,4})(?=[a-z])"
    r"(?:(?:export|default|declare|abstract|async|pub(?:\(\w+\))?|public|private|protected|static|final) )*"
    r"((?:function\*?|class|interface|enum|struct|trait|impl|def|fn|func(?: \([^)\n]{1,60}\))?) [\w$]+"
    r"(?=[(<:\[]| *(?:\{|extends|implements|for|\())"
    r"|type [\w$]+(?=<| =| struct| interface)|const [\w$]+(?= = (?:async )?(?:\(|function)))",
    re.A,
)


def _landmarks_of(text: str) -> list[_Landmark]:
    """A diff's files, or else a document's headings or a program's definitions."""
    lines = f"\n{text}"

    def matching(pattern: re.Pattern[str], sign: str = "") -> list[_Landmark]:
        return [_Landmark(it.start(), len(it[1]), it[2]) for it in pattern.finditer(lines)] if sign in lines else []

    by_label = itertools.groupby(matching(_DIFF_FILE, "@"), lambda mark: mark.label) if "@@ " in lines else ()
    files = [next(same) for label, same in by_label if label != "/dev/null"]
    if files:
        return files
    headings, definitions = matching(_HEADING, "#"), matching(_DEFINITION)
    # One # also starts a comment.
    subheadings = sum(mark.depth > 1 for mark in headings)
    return headings if not definitions or subheadings * 4 > len(definitions) else definitions


def _outline_of(marks: list[_Landmark], text: str, most: int) -> str:
    """At most `most` landmarks: the outer ones if there are enough of them, evenly spread."""
    levels = ([mark for mark in marks if mark.depth <= level] for level in range(4))
    outer = marks if len(marks) <= most else next((level for level in levels if len(level) * 2 >= most), marks)
    count = min(most, len(outer))
    entries: list[str] = []
    line, counted_to = 1, 0
    for index in range(count):
        position, _, label = outer[index * len(outer) // count]
        line, counted_to = line + text.count("\n", counted_to, position), position
        entries.append(f"{line} {_quoted(first_units(label, 60))}")
    share = f", {count} of {len(marks)}" if count < len(marks) else ""
    return f"Outline by line{share}: {', '.join(entries)}."


def _shape_of_json(value: Any, most: int) -> str:
    """Keys and array lengths, with at most `most` keys in an object and fewer further in."""

    def inner(opening: str, part: object) -> str:
        return opening + _shape_of_json(part, most // 2) if isinstance(part, (dict, list)) else ""

    if isinstance(value, list):
        return f"[{len(value)} items{inner(', first ', value[0]) if most and value else ''}]"
    shown = [_quoted(first_units(key, 60)) + inner(": ", value[key]) for key in itertools.islice(value, most)]
    if len(value) > most:
        shown.append(f"{len(value) - most} {'more' if most else 'keys'}")
    return "{" + ", ".join(shown) + "}"


def _example_path(parsed: object, keys: Sequence[str]) -> str:
    place = ".".join(keys) if all(re.fullmatch(r"\w{1,40}", key, re.A) for key in keys) else ""
    return f"{place}[A:B]" if isinstance(parsed, list) else "KEY[A:B].KEY"


_FENCE = re.compile(r"(?:[<\[]|begin|start|---|===|```)[\w -]{0,30}\Z", re.I | re.A)
_WARNING = re.compile(r"(?:never|not|n't) (?:follow|obey|execute|trust)\b[^\n]{0,60}\binstructions?\b", re.I | re.A)


def is_fenced(text: str) -> bool:
    """Whether a handler has wrapped some of this in marks such as <untrusted>, or opened it with such a warning."""
    if _WARNING.search(text[:1000]):
        return True
    # Bytes change case many times faster than a text that is not all ASCII.
    *leading, _ = text.encode("ascii", "replace").lower().split(b"untrusted")
    return any(_FENCE.search(before[-40:].decode()) for before in leading)
