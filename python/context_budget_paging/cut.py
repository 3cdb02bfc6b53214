# Decides where pages end, in UTF-16 units.
from __future__ import annotations

from collections.abc import Callable

from .estimate import Measure
from .units import Units, unit_count


def reach(start: int, limit: int, room: float, guess: float, cost_of: Callable[[int, int], float]) -> int:
    """How far from `start`, up to `limit`, fits in `room`.

    It takes large steps and then smaller ones, and adds up their costs, so that a text is measured about once
    however its density varies.
    """
    end, left, step, spare = start, room, max(1, int(guess)), max(room / 100, 0)
    while end < limit and left > spare:
        step = min(step, limit - end)
        cost = cost_of(end, end + step)
        if cost <= left:
            end, left = end + step, left - cost
        elif step == 1:
            break
        step = max(1, int(0.9 * step * left / cost))
    return end


def page_end(text: Units, start: int, room: float, measure: Measure, guess: float) -> int:
    """Where a page from `start` ends: with a line if one ends late enough, and never with nothing on it."""
    end = text.whole_at(reach(start, text.length, room, guess, lambda a, b: max(measure(text.between(a, b)), 0.1)))
    if end == text.length:
        return end
    if end == start:
        return start + (2 if text.whole_at(start + 1) == start else 1)
    _, line_break, rest = text.between(end - (end - start) // 12, end).rpartition("\n")
    return end - unit_count(rest) if line_break else end


def page_ends(text: Units, first: int, room: float, measure: Measure) -> list[int]:
    """The end of each page after the one that ends at `first`, and `first` itself."""
    ends = [0, first]
    while ends[-1] < text.length:
        ends.append(page_end(text, ends[-1], room, measure, guess=(ends[-1] - ends[-2]) * 0.9))
    return ends[1:]
