# Counts a text as JavaScript does, so that both languages cut the same pages and read each other's.
from __future__ import annotations


def unit_count(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


class Units:
    """A text whose positions are UTF-16 units."""

    def __init__(self, text: str) -> None:
        encoded = b"" if text.isascii() else text.encode("utf-16-le", "surrogatepass")
        self._text = text
        # Empty while every character is one unit.
        self._encoded = encoded if len(encoded) > 2 * len(text) else b""
        self.length = len(self._encoded) // 2 or len(text)

    def whole_at(self, position: int) -> int:
        """`position`, or the one before if it is in the middle of a character."""
        if not self._encoded or not 0 < position < self.length:
            return position
        before, after = self._encoded[2 * position - 1], self._encoded[2 * position + 1]
        return position - 1 if 0xD8 <= before <= 0xDB and 0xDC <= after <= 0xDF else position

    def between(self, start: int, end: int) -> str:
        if not self._encoded:
            return self._text[start:end]
        return self._encoded[2 * self.whole_at(start) : 2 * self.whole_at(end)].decode("utf-16-le", "surrogatepass")


def first_units(text: str, count: int) -> str:
    return Units(text[:count]).between(0, count)
