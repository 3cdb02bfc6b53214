# Sizes a text by the pairs of characters in it. No loop here runs once for each character.
from __future__ import annotations

import binascii
import functools
import json
import operator
import re
import zlib
from collections.abc import Callable, Sequence
from typing import NamedTuple

from .constants import CLASSES, ESCAPED_COSTS, MOST_CHARACTERS_PER_TOKEN, RAW_COSTS, SCRIPTS, Family
from .json_source import dump_json
from .units import unit_count

Measure = Callable[[str], float]


class Model(NamedTuple):
    """What is known of the model. With neither, a page is cut for whichever family finds it largest."""

    family: Family | None = None
    count_tokens: Measure | None = None


# A text is read as one byte for each UTF-16 unit: itself in ASCII, or else DEL. The top bit says "not a repeat".
_BEYOND_ASCII, _TWO_UNITS = b"\x7f", b"\x80"
_UNIT_OF_BYTE = bytes(range(0x80)) + _BEYOND_ASCII * 0x70 + _TWO_UNITS * 0x10
_UTF8_CONTINUATIONS = bytes(range(0x80, 0xC0))

# A class is written as a hex digit, so that decoding two of them gives the index of their pair.
_CLASS_DIGITS = {name: b"%x" % index for index, name in enumerate(CLASSES)}
_LISTED = {ord(character): _CLASS_DIGITS[name] for name, characters in CLASSES.items() for character in characters}
_LISTED_BYTES = bytes(_LISTED)
_ASCII_CLASSES = b"".join(_LISTED.get(byte, _CLASS_DIGITS["other"]) for byte in range(0x80))
_CLASS_AS_NEXT = _CLASS_DIGITS["repeat"] * 0x80 + _ASCII_CLASSES
_CLASS_AS_LAST = _ASCII_CLASSES.replace(_CLASS_DIGITS["space"], _CLASS_DIGITS["repeat"]) + _ASCII_CLASSES

# Adler-32 sums bytes quickly, but modulo 65,521. So a cost is split into two digits, and a text into stretches.
_COST_BASE = 24
_STRETCH = 65_520 // (_COST_BASE - 1)


class _Tables(NamedTuple):
    high: bytes
    low: bytes
    scripts: Sequence[int]


@functools.cache
def _tables_for(family: Family | None, escaped: bool) -> list[_Tables]:
    costs = ESCAPED_COSTS if escaped else RAW_COSTS
    return [
        _Tables(bytes(cost // _COST_BASE for cost in pairs), bytes(cost % _COST_BASE for cost in pairs), scripts)
        for pairs, scripts in ([costs[family]] if family in costs else costs.values())
    ]


# Each character's script, filled in as characters are met. Past U+FFFF, one counts as two surrogates.
_UNMET, _ASTRAL = 0x7F, 0x7E
_SCRIPT_OF = bytearray([_UNMET]) * 0x10000 + bytearray([_ASTRAL]) * 0x100000


def _script_of(character: str) -> int:
    return next(index for index, pattern in enumerate(SCRIPTS) if re.match(pattern, character))


def _script_counts(utf8: bytes) -> list[int]:
    unlisted = utf8.translate(None, _LISTED_BYTES).decode("utf-8", "surrogatepass")
    if not unlisted:
        return []
    scripts = unlisted.translate(_SCRIPT_OF).encode()
    if _UNMET in scripts:
        for character in set(unlisted):
            if _SCRIPT_OF[ord(character)] == _UNMET:
                _SCRIPT_OF[ord(character)] = _script_of(character)
        return _script_counts(utf8)
    counts = [scripts.count(script) if script in scripts else 0 for script in range(len(SCRIPTS))]
    if _ASTRAL in scripts:
        counts[_script_of("\ud800")] += 2 * scripts.count(_ASTRAL)
    return counts


@functools.lru_cache(maxsize=8)
def _masks_of(bits: int) -> tuple[int, int]:
    """The low seven bits and the top bit of 2 ** `bits` bytes."""
    return int.from_bytes(b"\x7f" * 2**bits, "big"), int.from_bytes(b"\x80" * 2**bits, "big")


def _pairs_of(units: bytes) -> bytes:
    """For each unit, the index of its class after that of the one before."""
    length = len(units)
    bits = (length | 0xFFF).bit_length()
    low_bits, top_bits = _masks_of(bits)
    number = int.from_bytes(units, "big")
    # Adding 0x7F to a byte carries into its top bit unless the byte is zero.
    differs = ((number ^ (number >> 8)) + (low_bits >> 8 * (2**bits - length))) & top_bits
    marked = (number | differs).to_bytes(length, "big")
    digits = bytearray(2 * length)
    digits[0::2] = _CLASS_DIGITS["lineBreak"] + marked[:-1].translate(_CLASS_AS_LAST)
    digits[1::2] = bytes([marked[0] | 0x80]).translate(_CLASS_AS_NEXT) + marked[1:].translate(_CLASS_AS_NEXT)
    return binascii.a2b_hex(digits)


def _estimate(text: str, families: list[_Tables]) -> tuple[float, int]:
    """The tokens of a text, and its UTF-16 units."""
    if not text:
        return 0, 0
    units = utf8 = text.encode("utf-8", "surrogatepass")
    if not text.isascii():
        units = utf8.translate(_UNIT_OF_BYTE, _UTF8_CONTINUATIONS).replace(_TWO_UNITS, _BEYOND_ASCII * 2)
    pairs, scripts = _pairs_of(units), _script_counts(utf8)
    stretches = [pairs[at : at + _STRETCH] for at in range(0, len(pairs), _STRETCH)]
    most = 0
    for high, low, script_costs in families:
        total = sum(map(operator.mul, scripts, script_costs))
        for stretch in stretches:
            total += (zlib.adler32(stretch.translate(high), 0) & 0xFFFF) * _COST_BASE
            total += zlib.adler32(stretch.translate(low), 0) & 0xFFFF
        most = max(most, total)
    return most / 100, len(units)


def measure_for(model: Model, may_be_escaped: bool = False) -> Measure:
    """With `may_be_escaped`, a text also fits inside JSON."""
    families = _tables_for(model.family, may_be_escaped)

    def measure(text: str) -> float:
        if model.count_tokens:
            tokens, units = model.count_tokens(dump_json(text)[1:-1] if may_be_escaped else text), unit_count(text)
        else:
            tokens, units = _estimate(text, families)
            if may_be_escaped and "\\" in text:
                tokens += text.count("\\") / 2
        return max(tokens, units / MOST_CHARACTERS_PER_TOKEN)

    return measure


def measure_in_ascii(model: Model) -> Measure:
    """For a text that goes through `json.dumps`, which spells out all but ASCII."""
    escaped, raw = measure_for(model, may_be_escaped=True), measure_for(model)
    return lambda text: escaped(text) if text.isascii() else max(escaped(text), raw(json.dumps(text)[1:-1]))
