# Reads a text by its lines, and searches it. Positions are code points, as in a page_ref's range.
from __future__ import annotations

import bisect
import re
import sys

from .constants import AROUND, FEW_MATCHES, MAX_SIZE
from .json_source import number_from

LineRange = tuple[int, int]


def _line_starts(text: str) -> list[int]:
    """Where each line starts, and then the text's end."""
    starts = [0, *(match.end() for match in re.finditer("\n", text))]
    return starts if text.endswith("\n") else [*starts, len(text)]


def line_count(text: str) -> int:
    """A last line break starts no line."""
    return text.count("\n") + (not text.endswith("\n"))


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def line_ranges(written: str) -> list[LineRange] | None:
    """From "120-180,400". None if that is not its form."""
    ranges: list[LineRange] = []
    for part in written.split(","):
        match = re.fullmatch(r"([0-9]+)\s*(?:(-)\s*([0-9]*))?", part.strip())
        if not match:
            return None
        first = number_from(match[1])
        ranges.append((first, number_from(match[3]) if match[3] else sys.maxsize if match[2] else first))
    return ranges if all(1 <= first <= last for first, last in ranges) else None


def lines_of(text: str, asked: list[LineRange]) -> tuple[str, list[LineRange]]:
    """The lines as they are, and the ranges that the text has of those asked for."""
    starts = _line_starts(text)
    total = len(starts) - 1
    ranges: list[LineRange] = []
    lines = ""
    for first, last in asked:
        if first > total or len(lines) > MAX_SIZE:
            continue
        end = min(last, total)
        lines += ("" if not lines or lines.endswith("\n") else "\n") + text[starts[first - 1] : starts[end]]
        ranges.append((first, end))
    return lines, ranges


def _folded(text: str) -> str:
    """In lower case, with every character where it was: İ alone would become two, and Σ has two small forms."""
    return text.replace("\u0130", "i").lower().replace("\u03c2", "\u03c3")


def _places_of(wanted: str, text: str) -> list[int]:
    places: list[int] = []
    at = text.find(wanted)
    while at >= 0:
        places.append(at)
        at = text.find(wanted, at + len(wanted))
    return places


def matches_of(text: str, needle: str, mark: str) -> str:
    """The number of matches, then a row for each. One that is in sight already gets none."""
    places, starts = _places_of(_folded(needle), _folded(text)), _line_starts(text)
    is_few = len(places) <= FEW_MATCHES
    around = 3 * AROUND if is_few else AROUND
    rows: list[tuple[int, str]] = []
    shown_to = 0
    for at in places:
        line = bisect.bisect_right(starts, at)
        start, end = starts[line - 1], starts[line]
        if min(at + len(needle), end) <= shown_to:
            continue
        shown_from, shown_to = max(start, at - around), min(end, at + len(needle) + around)
        # On a long line, the position is the way to what lies around the excerpt.
        place = f"[characters {shown_from}-{shown_to}] " if shown_from > start or shown_to < end else ""
        rows.append((line, f"{line}: {mark}{place}{_without_break(text[shown_from:shown_to])}"))
    if is_few:
        rows += _neighbours_of({line for line, _ in rows}, text, starts)
    rows.sort(key=lambda row: row[0])
    return "\n".join([counted(len(places), "match", "matches"), *(row for _, row in rows)])


def _without_break(line: str) -> str:
    return line[:-1].removesuffix("\r") if line.endswith("\n") else line


def _neighbours_of(matched: set[int], text: str, starts: list[int]) -> list[tuple[int, str]]:
    """Two lines before each and four after. They show no number, so that a number means a match."""
    near = {line + offset for line in matched for offset in range(-2, 5)} - matched
    lines = ((line, _without_break(text[starts[line - 1] : starts[line]])) for line in near if 1 <= line < len(starts))
    return [(line, f"  | {whole[: 2 * AROUND]}{'…' * (len(whole) > 2 * AROUND)}") for line, whole in lines]
