# Context Budget paging helper, version 1. MIT licence. This copy is yours: it is never overwritten.
# A tool result over budget is stored whole, and the model gets it one page at a time.
# CONTEXT_BUDGET_STORE=on, off or a folder says whether results are also kept on disk.
from __future__ import annotations

import collections
import contextlib
import copy
import dataclasses
import datetime
import importlib
import inspect
import itertools
import json
import os
import re
import secrets
import threading
import time
from collections.abc import Awaitable, Callable
from decimal import Decimal
from enum import Enum
from pathlib import Path, PurePath
from typing import Any, TypeVar, cast
from uuid import UUID

PAGE_REF = "To read more of a paged result, the page_ref that it gave. Otherwise omit."
READ_PAGE = (
    "Reads more of a paged tool result. page_ref is ID:3 for page 3, ID:item3 for item 3 of a list, "
    "or ID:100-900 for that range of characters."
)

# The store's limits. The results used longest ago go first, and the newest always stays.
MAX_RESULTS = 500
MAX_SIZE = 64_000_000
LIST_ITEMS = 5
SNIPPET = 200
# In tokens: what a provider wraps around a result, what a tool wraps around a page, the smallest page.
FRAMING = 31
WRAPPING = 40
MIN_PAGE = 160

T = TypeVar("T")


@dataclasses.dataclass
class _Stored:
    tool: str
    tokens: int
    pages: list[str]
    items: list[str]
    version: int = 1


@dataclasses.dataclass
class _Job:
    tool: str
    tokens: int
    as_list: bool = False
    # A page inside a dictionary may go through json.dumps, which spells out all but ASCII.
    in_field: bool = False
    dropped: bool = False
    made: dict[str, _Stored] = dataclasses.field(default_factory=dict)


def paginate(value: T, tool: str, tokens: int = 2000) -> T:
    """Returns `value` if it fits in `tokens`, or else the same kind of value holding the first page."""
    return cast(T, _bound(value, _Job(tool, max(tokens, 200))))


def paginate_list(value: T, tool: str, tokens: int = 2000) -> T:
    """Like `paginate`, but a page of a list holds a few items, shortened."""
    return cast(T, _bound(value, _Job(tool, max(tokens, 200), as_list=True)))


def read_page(ref: object) -> str:
    """The page, item or range that `ref` names, or a message that tells the model what to do."""
    pattern = r"([0-9a-f]{32}):(item)?([0-9]{1,99})(?:-([0-9]{1,99}))?"
    parts = re.fullmatch(pattern, ref.strip()) if isinstance(ref, str) else None
    stored = _load(parts[1]) if parts else None
    if not parts or not stored:
        return "[Unknown or expired page_ref. Repeat the original call without page_ref if it is safe to run again.]"
    key, is_item, number, end = parts[1], parts[2], int(parts[3]), parts[4]
    if not is_item and not end:
        if 1 <= number <= len(stored.pages):
            return _serve(key, stored, number)
        return f"[No such page. This result has pages 1 to {len(stored.pages)}.]"
    if is_item:
        text = stored.items[number - 1] if 1 <= number <= len(stored.items) else None
    else:
        text = "".join(stored.pages)[number : int(end)] or None
    if text is None:
        return f"[No such item or range. This result has pages 1 to {len(stored.pages)}.]"
    job = _Job(stored.tool, stored.tokens)
    page = _first_page(text, job.tokens - FRAMING - WRAPPING, job)
    _save(job, in_use=key)
    return page


# Fitting a value, without changing its kind


def _bound(value: Any, job: _Job) -> Any:
    if inspect.isawaitable(value):
        return _bound_later(value, job)
    room = job.tokens - FRAMING
    try:
        if _is_whole(value) or (isinstance(value, str) and _estimate(value, room) <= room):
            return value
        if isinstance(value, str):
            result: Any = _first_page(value, room - WRAPPING, job)
        elif _is_blocks(_fields(value).get("content")):
            result = _fit_mcp(value, room, job)
        elif isinstance(value, tuple) and len(value) == 2 and _is_blocks(value[0]):
            # A low-level MCP server may return its content and its structure as a pair.
            pair = _fit_mcp({"content": value[0], "structuredContent": value[1]}, room, job)
            result = _changed(value, dict(enumerate(pair.values()))) if job.made or job.dropped else value
        else:
            job.in_field = not _is_blocks(value)
            result = _fit(value, room, job)
            if result is not value and hasattr(value, "model_validate"):
                value.model_validate(result.model_dump(by_alias=True, warnings=False))
    except (TypeError, ValueError, ImportError, RecursionError):
        return value  # It has no JSON, or its type has no place for a page.
    _save(job)
    return result


async def _bound_later(value: Awaitable[Any], job: _Job) -> Any:
    return _bound(await value, job)


def _fit(value: Any, room: float, job: _Job) -> Any:
    if _is_whole(value) or _size(value, room) <= room:
        return value
    if isinstance(value, str):
        return _first_page(value, room, job)
    if not _fields(value):
        return value
    if _is_blocks(value):
        return _fit_blocks(value, room, job)
    uncut: list[object] = []
    text = _json(value, uncut)
    if isinstance(value, list) and not uncut:
        return _shaped_like(value, text, room - 10, job)
    share = _share_of(value, room)
    fixed = (_size(f, room) for key, f in _fields(value).items() if _is_id(key, f) or _is_whole(f))
    if share >= MIN_PAGE or uncut or max(fixed, default=0) > max(room / 2, MIN_PAGE):
        return _map_fields(value, lambda field: _fit(field, max(share, MIN_PAGE), job))
    if not isinstance(value, dict):
        return _shaped_like(value, text, room - 10, job)
    # Too many large fields for a page each: shorten them, and page the whole beside them.
    ids = {key: field for key, field in value.items() if _is_id(key, field)}
    kept = next((f for f in (_trim(value, room / 2, job), ids) if _size(f, room) + MIN_PAGE <= room), {})
    return {**kept, "page": _first_page(text, room - _size(kept, room) - 10, job)}


def _fit_blocks(blocks: list[Any], room: float, job: _Job) -> list[Any]:
    texts = [block for block in blocks if _is_text(block)]
    strings = [_fields(block)["text"] for block in texts]
    if not texts or _size(blocks, room) <= room:
        return blocks
    share = _share_of(strings, room - 20 * len(texts))
    if share >= MIN_PAGE:
        return [_changed(b, {"text": _fit(_fields(b)["text"], share, job)}) if _is_text(b) else b for b in blocks]
    is_bare = all(sum(field is not None for field in _fields(block).values()) == 2 for block in texts)
    page = _first_page("\n".join(strings) if is_bare else _json(texts), room - 20, job)
    return [_changed(texts[0], {"text": page}), *(block for block in blocks if not _is_text(block))]


def _fit_mcp(result: Any, room: float, job: _Job) -> Any:
    others = dict(_fields(result))
    key = "structured_content" if "structured_content" in others else "structuredContent"
    content, structured = others.pop("content"), others.pop(key, None)
    if _size(others, room) > room / 2:
        return _fit(result, room, job)
    # A client shows the model the text or the structure, so one is not added to the other.
    if _size(content, room) <= room and _size(structured, room) <= room:
        return result
    left = room - _size(others, room) - 20
    if structured is None:
        return _changed(result, {"content": _fit_blocks(content, left, job)})
    trimmed, text = _trim(structured, left / 2, job), _json(structured)
    if job.dropped and all(_parse(_fields(block).get("text")) != _parse(text) for block in content):
        content = [*content, _text_block(text, result, content)]
    for_text = max(left - _size(trimmed, room), left / 2)
    return _changed(result, {"content": _fit_blocks(content, for_text, job), key: trimmed})


def _text_block(text: str, result: object, content: list[Any]) -> Any:
    if all(isinstance(part, dict) for part in (result, *content)):
        return {"type": "text", "text": text}
    # The other blocks are MCP's own models, so that package is there.
    return importlib.import_module("mcp.types").TextContent(type="text", text=text)


def _trim(value: Any, room: float, job: _Job) -> Any:
    """Shortens a value so that it still matches its schema."""
    if _is_whole(value) or _size(value, room) <= room:
        return value
    if isinstance(value, str) and room >= MIN_PAGE:
        return _first_page(value, room, job)
    if isinstance(value, str) and len(value) > 40:  # A short string may be a date or one of an enum.
        job.dropped = True
        return _prefix(value, "…", room, len(value), job) + "…"
    fields = _fields(value)
    if not fields or not (isinstance(value, list) or isinstance(value, (dict, tuple)) and len(fields) > 100):
        share = _share_of(value, room)
        return _map_fields(value, lambda field: _trim(field, share, job))
    job.dropped = True
    first: dict[Any, Any] = {}
    left = room
    for key, field in fields.items():
        left -= _size([key, field], room)
        if left < 0 and first:
            break
        first[key] = _trim(field, room - 10, job)
    return first if isinstance(value, dict) else list(first.values())


def _share_of(value: Any, room: float) -> float:
    """The most that any one field may take. Small fields leave what they do not need to the large ones."""
    sizes: list[float] = []
    left = room
    for key, field in _fields(value).items():
        left -= _size(str(key), room) + 1
        if _is_id(key, field) or _is_whole(field):
            left -= _size(field, room)
        else:
            sizes.append(_size(field, room))
    for index, needed in enumerate(sorted(sizes)):
        if needed > left / (len(sizes) - index):
            return left / (len(sizes) - index)
        left -= needed
    return room


def _shaped_like(value: Any, text: str, room: float, job: _Job) -> Any:
    if isinstance(value, (list, tuple)):
        item = _shaped_like(value[0] if value else "", text, room, job)
        return [item] if isinstance(value, list) else (item,)
    if isinstance(value, dict):
        return {"page": _first_page(text, room, job)}
    if not _fields(value):
        return _first_page(text, room, job)
    # A model or a dataclass takes no new field, so its longest text carries the page.
    texts = {key: len(f) for key, f in _fields(value).items() if type(f) is str and not _is_id(key, f)}
    longest = max(texts, key=texts.__getitem__)
    short = _trim(_changed(value, {longest: ""}), room / 3, job)
    return _changed(short, {longest: _first_page(text, room - _size(short, room), job)})


def _fields(value: Any) -> dict[Any, Any]:
    if isinstance(value, dict):
        return value
    if isinstance(value, (list, tuple)):
        return dict(enumerate(value))
    if hasattr(type(value), "__dataclass_fields__"):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return dict(value) if hasattr(type(value), "model_copy") else {}


def _map_fields(value: Any, change: Callable[[Any], Any]) -> Any:
    fields = _fields(value)
    changes = {key: change(field) for key, field in fields.items() if not _is_id(key, field)}
    changes = {key: field for key, field in changes.items() if field is not fields[key]}
    return _changed(value, changes) if changes else value


def _changed(value: Any, changes: dict[Any, Any]) -> Any:
    """A copy of the same type."""
    if isinstance(value, (list, tuple)):
        return getattr(value, "_make", type(value))({**_fields(value), **changes}.values())
    if hasattr(value, "model_copy"):
        return value.model_copy(update=changes)
    result = copy.copy(value)
    for key, field in changes.items():
        if isinstance(result, dict):
            result[key] = field
        else:
            object.__setattr__(result, key, field)
    return result


def _is_text(value: Any) -> bool:
    return _fields(value).get("type") == "text" and isinstance(_fields(value).get("text"), str)


def _is_blocks(value: Any) -> bool:
    return isinstance(value, list) and all(
        _is_text(block) or _fields(block) and (_is_media(block) or _fields(block).get("type") == "resource_link")
        for block in value
    )


def _is_id(key: object, value: Any) -> bool:
    is_url = isinstance(value, str) and re.fullmatch(r"https?://\S{1,2000}", value)
    return not _fields(value) and bool(is_url or re.search(r"(^|_)(id|uuid|url|uri)$|[a-z](Id|ID|Url|URL)$", str(key)))


def _is_whole(value: Any) -> bool:
    """Errors, media and pages are never cut."""
    if isinstance(value, str):
        return value in list(_served) or _is_media(value)
    return _is_media(value) or any(map(_fields(value).get, ("isError", "is_error", "error")))


def _is_media(value: Any) -> bool:
    """Also true of bytes and of other objects that have no JSON, such as a framework's own Image."""
    if isinstance(value, str):
        return bool(re.match(r"data:[\w/+.-]+;base64,", value))
    if value is None or isinstance(value, (int, float, list, tuple, *_WRITTEN_AS_TEXT)):
        return False
    fields = _fields(value)
    if not fields:
        return not isinstance(value, dict)
    kinds = map(fields.get, ("type", "mimeType", "mediaType", "mime_type", "media_type"))
    is_kind = r"(input_)?(image|audio|video|media|document|file|resource|base64|application/pdf)"
    payloads = ("data", "base64", "blob", "image", "image_url", "file", "file_data", "resource")
    return any(isinstance(kind, str) and re.match(is_kind, kind) for kind in kinds) and (
        isinstance(fields.get("source"), dict) or any(map(fields.get, payloads))
    )


_WRITTEN_AS_TEXT = (datetime.date, datetime.time, datetime.timedelta, Decimal, UUID, PurePath, Enum)


def _json(value: Any, uncut: list[object] | None = None) -> str:
    """Media is left out. It is added to `uncut`, and so is any page."""

    def plain(part: Any) -> Any:
        if uncut is not None and (_is_whole(part) if isinstance(part, str) else _is_media(part)):
            uncut.append(part)
        if _is_media(part):
            return None
        if isinstance(part, (list, tuple)):
            return [plain(item) for item in part]
        if isinstance(part, _WRITTEN_AS_TEXT):
            return plain(part.value) if isinstance(part, Enum) else str(part)
        return {key: plain(field) for key, field in _fields(part).items()} or part

    return _dumps(plain(value))


def _parse(text: Any) -> Any:
    try:
        return json.loads(text)
    except (TypeError, ValueError):
        return None


# Cutting pages

# The pages given out last, so that they are not paged again under a smaller budget.
_served: collections.deque[str] = collections.deque(maxlen=64)


def _serve(key: str, stored: _Stored, number: int) -> str:
    page = _header(key, stored.tool, number, len(stored.pages)) + stored.pages[number - 1]
    _served.append(page)
    return page


def _header(key: str, tool: str, number: int, count: int) -> str:
    call = "read_page with" if tool == "read_page" else f"{tool} with the same arguments plus"
    then = f'Next: call {call} {{"page_ref":"{key}:{number + 1}"}}' if number < count else "End"
    return f"[Page {number} of {count}. {then}]\n"


def _first_page(text: str, room: float, job: _Job) -> str:
    """The first page gets `room`. Later ones come alone, so they get the whole budget."""
    key, later = secrets.token_hex(16), job.tokens - FRAMING - WRAPPING
    longest = _header(key, job.tool, len(text), len(text) + 1)
    head = _cost(longest, job)
    stored = _list_pages(text, key, room - head, later - head, job) if job.as_list else None
    if not stored:
        stored = _Stored(job.tool, job.tokens, pages=[], items=[])
        start, reach = 0, job.tokens * 4
        while start < len(text) or not stored.pages:
            page = _prefix(text[start : start + reach], longest, later if start else room, len(text) - start, job)
            stored.pages.append(page)
            start, reach = start + len(page), max(job.tokens, len(page) * 3 // 2)
    if len(stored.pages) > 1 or stored.items:
        job.made[key] = stored
    return _serve(key, stored, 1)


def _prefix(text: str, head: str, room: float, remaining: int, job: _Job) -> str:
    """A start of `text` that fits after `head`. It ends with a line if one ends late enough."""
    end = min(len(text), max(int(room * 8), 1))
    while True:
        line = text.rfind("\n", 0, end) + 1
        if end < remaining and line > end * 0.75:
            end = line
        cost = _cost(head + text[:end], job)
        if cost <= room or end <= 1:
            return text[:end]
        end = max(1, int(end * room * 0.97 / cost))


def _list_pages(text: str, key: str, first: float, later: float, job: _Job) -> _Stored | None:
    whole = _parse(text)
    besides = dict(whole) if isinstance(whole, dict) else {"": whole}
    items = besides.pop(next((name for name, f in besides.items() if _size(f, first) > first / 4), None), None)
    opening = {"besides": besides} if besides else {}

    def cost(value: Any) -> float:
        return _cost(_dumps(value), job, later) + 1

    if not isinstance(items, list) or not items or cost(opening) > first / 3:
        return None
    frame = cost({"total": len(items), "items": []})
    groups: list[list[Any]] = [[]]
    left = first - frame - cost(opening)
    for number, item in enumerate(items, 1):
        for short in _short_forms(item, f"{key}:item{number}"):
            needed = cost(short)
            if needed <= later - frame:
                break
        else:
            return None
        if needed > left or len(groups[-1]) == LIST_ITEMS:
            groups.append([])
            left = later - frame
        groups[-1].append(short)
        left -= needed
    pages = [_dumps({"total": len(items), **({} if n else opening), "items": g}) for n, g in enumerate(groups)]
    return _Stored(job.tool, job.tokens, pages, [item if isinstance(item, str) else _dumps(item) for item in items])


def _short_forms(item: Any, ref: str) -> list[Any]:
    """Ways to show an item, the fullest first."""

    def snip(part: Any) -> Any:
        is_long = isinstance(part, str) and len(part) > SNIPPET
        return part[: SNIPPET - 1] + "…" if is_long else _map_fields(part, snip)

    short = item if _is_id("", item) else snip(item)
    fields = short if isinstance(short, dict) else {"snippet": short}
    ids = {key: field for key, field in fields.items() if _is_id(key, field)}
    fullest = item if short is item else {**fields, "page_ref": ref}
    return [fullest, {**ids, "snippet": snip(_dumps(item)), "page_ref": ref}]


def _dumps(value: Any) -> str:
    """JSON as JavaScript writes it: of all that is not ASCII, only a lone surrogate is escaped."""
    return json.dumps(value, ensure_ascii=False).encode("utf-8", "backslashreplace").decode()


# Estimating tokens

# Tokens for each match in Claude, Claude from 4.7 on, and OpenAI's o200k. The last column is a floor.
_PUNCTUATION = r"[\x00-\x08\x0b\x0c\x0e-\x1f!-/:-@\[-`{-\x7f]"
_WEIGHTS = [
    (r"[A-Za-z]+", (0.86, 0.32, 1.06, 0)),
    (r"[a-z]", (0.04, 0.26, 0.02, 0)),
    (r"[A-Z]", (0.22, 0.73, 0.23, 0)),
    (r"[a-z][A-Z]", (1.16, 1.13, 0.62, 0)),
    (r"[0-9]+", (1.27, 1.53, 1.38, 0)),
    (r"[0-9]", (0.28, 0.2, 0.16, 0)),
    (rf"{_PUNCTUATION}+", (1.1, 1.26, 0.61, 0)),
    (rf"({_PUNCTUATION})(?!\1)(?={_PUNCTUATION})", (0.11, 0.14, 0, 0)),
    (r"[\r\n]+", (1.77, 0.77, 0.59, 0)),
    (r" {2,}", (0.35, 2.69, 0.94, 0)),
    (r"\t+", (0.33, 0.23, 0.45, 0)),
    (r"([\x80-\uffff])(?!\1)", (0.6, 0.59, 1.83, 0)),
    (r"[\x80-\uffff]", (0, 0, 0, 1)),
    (r"[\U00010000-\U0010ffff]", (1.2, 1.18, 3.66, 2)),
]


def _estimate(text: str, limit: float = float("inf")) -> float:
    """The largest of the estimates. Past `limit` it only says "more", which keeps huge texts cheap."""
    sums = [0, 0, 0, len(text) / 8]
    for pattern, weights in [] if len(text) / 8 > limit else _WEIGHTS:
        count = len(re.findall(pattern, text))
        sums = [total + count * weight for total, weight in zip(sums, weights)]
    return max(sums)


def _cost(text: str, job: _Job, limit: float = float("inf")) -> float:
    """Of a text, raw or inside JSON."""
    return max(_estimate(text, limit), _estimate(json.dumps(text) if job.in_field else _dumps(text), limit))


def _size(value: Any, limit: float) -> float:
    if _is_blocks(value):
        return _estimate("\n".join(_fields(block)["text"] for block in value if _is_text(block)), limit)
    raw = _estimate(value, limit) if isinstance(value, str) and not _is_media(value) else 0
    return max(raw, _estimate(_json(value), limit))


# The store

_lock = threading.Lock()
_memory: dict[str, tuple[_Stored, int]] = {}


def _evicted(newest_first: list[tuple[str, int]], keep: list[str]) -> list[str]:
    totals = itertools.accumulate(length for _, length in newest_first)
    ranked = enumerate(zip(newest_first, totals))
    return [key for n, ((key, _), total) in ranked if (total > MAX_SIZE or n >= MAX_RESULTS) and key not in keep]


def _remember(key: str, stored: _Stored, keep: list[str]) -> None:
    with _lock:
        if key in _memory:
            _memory[key] = _memory.pop(key)
            return
        _memory[key] = (stored, sum(map(len, stored.pages + stored.items)))
        for old in _evicted([(k, length) for k, (_, length) in reversed(_memory.items())], keep):
            del _memory[old]


def _save(job: _Job, in_use: str = "") -> None:
    keep = [in_use, *job.made]
    for key, stored in job.made.items():
        _remember(key, stored, keep)
    # With no disk, or a full or read-only one, memory still serves.
    with contextlib.suppress(OSError, RuntimeError), _lock:
        folder = _folder(by_default=job.tool == "read_page")
        if not folder or not job.made:
            return
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for key, stored in job.made.items():
            path = folder / f"{key}.page.json"
            path.touch(mode=0o600, exist_ok=False)
            path.write_bytes(_dumps(vars(stored)).encode())
            os.utime(path, (time.time(), time.time()))
        files = [(path.stat(), path.name[:32]) for path in folder.glob("[0-9a-f]" * 32 + ".page.json")]
        files.sort(key=lambda file: -file[0].st_mtime)
        for old in _evicted([(key, stat.st_size) for stat, key in files], keep):
            (folder / f"{old}.page.json").unlink()


def _load(key: str) -> _Stored | None:
    with _lock:
        stored = _memory[key][0] if key in _memory else None
    with contextlib.suppress(OSError, RuntimeError, TypeError, ValueError):
        folder = _folder(by_default=True)
        if folder:
            path = folder / f"{key}.page.json"
            stored = stored or _checked(_Stored(**json.loads(path.read_bytes())))
            os.utime(path, (time.time(), time.time()))
    if stored:
        _remember(key, stored, [key])
    return stored


def _checked(stored: _Stored) -> _Stored | None:
    has_texts = all(isinstance(text, str) for text in [stored.tool] + stored.pages + stored.items)
    return stored if stored.version == 1 and has_texts and isinstance(stored.tokens, int) else None


def _folder(by_default: bool) -> Path | None:
    setting = os.environ.get("CONTEXT_BUDGET_STORE") or ("on" if by_default else "off")
    if setting != "on":
        return None if setting == "off" else Path(setting)
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "context-budget" / "results"
