# Tells apart the values that tools return: text, media, errors, ids and content blocks.
from __future__ import annotations

import datetime
import re
from decimal import Decimal
from enum import Enum
from pathlib import PurePath
from typing import Any
from uuid import UUID

from .constants import READER, SPARE_READER
from .fields import Fields, fields_of, has_fields, is_record

READER_NAMES = (READER, SPARE_READER)

_ID_KEY = re.compile(r"(^|_)(id|uuid|url|uri)\Z|[a-z](Id|ID|Url|URL)\Z")
_URL = re.compile(r"https?://\S{1,2000}")


def is_id(key: object, value: object) -> bool:
    """A URL, or a field that is named as an id."""
    return not has_fields(value) and bool(_ID_KEY.search(str(key)) or isinstance(value, str) and _URL.fullmatch(value))


def is_tool_message(fields: Fields) -> bool:
    """LangChain's ToolMessage. The model sees its content, and never its artifact."""
    return "tool_call_id" in fields and "content" in fields


def is_failure(fields: Fields) -> bool:
    return any(map(fields.get, ("isError", "is_error", "error"))) or (
        is_tool_message(fields) and fields.get("status") == "error"
    )


def is_kept(holder: Fields, key: object) -> bool:
    """Ids, and an error's own message."""
    return is_id(key, holder[key]) or (key in ("error", "message", "content") and is_failure(holder))


_SCALARS = (str, int, float, datetime.date, datetime.time, datetime.timedelta, Decimal, UUID, PurePath, Enum)


def is_opaque(value: object) -> bool:
    """It has no JSON of its own: bytes, an exception, a stream, a framework's Image."""
    return not (value is None or isinstance(value, _SCALARS) or has_fields(value))


_MEDIA_KIND = re.compile(r"(?:input_)?(?:(image|audio|video)|media|document|file|resource|base64|application/pdf)")
_KIND_KEYS = ("type", "mimeType", "mediaType", "mime_type", "media_type")
_PAYLOAD_KEYS = ("data", "base64", "blob", "image", "image_url", "file", "file_data", "resource", "source")
_PLACE_KEYS = ("url", "file_id")
_DATA_URL = re.compile(r"data:[\w/+.-]+;base64,", re.A)
_BASE64 = re.compile(r"[\w+/=\r\n-]*", re.A)
# Pydantic AI's BinaryContent, ImageUrl and the like.
_ATTACHMENT_KINDS = ("binary", "image-url", "audio-url", "video-url", "document-url")


def _is_binary(value: object) -> bool:
    return bool(_DATA_URL.match(value)) if isinstance(value, str) else isinstance(value, (bytes, bytearray, memoryview))


def is_media(value: object) -> bool:
    """Bytes, or a block that carries or points to them. A search hit whose type is "file" does neither."""
    if not isinstance(value, dict) and not is_record(value):
        return _is_binary(value)
    fields = fields_of(value)
    if is_record(value) and fields.get("kind") in _ATTACHMENT_KINDS:
        return True
    names = (name for name in map(fields.get, _KIND_KEYS) if isinstance(name, str))
    kind = next(filter(None, map(_MEDIA_KIND.match, names)), None)
    if not kind:
        return False
    may_be_linked = bool(kind[1])

    def is_payload(holder: Fields, key: str) -> bool:
        payload = holder.get(key)
        if not isinstance(payload, str) or _is_binary(payload):
            return _is_binary(payload)
        if may_be_linked and payload.startswith(("http:", "https:")):
            return True
        # A short word is base64 too, so it counts only where the block says that it is encoded.
        is_declared = key in ("blob", "base64") or any(map(holder.get, _KIND_KEYS[1:]))
        return (is_declared or len(payload) >= 64) and bool(_BASE64.fullmatch(payload[:400]))

    def carries(holder: Fields) -> bool:
        return any(is_payload(holder, key) for key in _PAYLOAD_KEYS)

    inner = (fields_of(fields.get(key)) for key in _PAYLOAD_KEYS)
    return carries(fields) or any(carries(it) or any(map(it.get, _PLACE_KEYS)) for it in inner)


def text_keys_of(block: object) -> tuple[str, ...]:
    """The keys that lead to a content block's text: its own, an embedded resource's or a plain document's."""
    fields = fields_of(block)
    kind = fields.get("type")
    if kind == "text" and isinstance(fields.get("text"), str):
        return ("text",)
    if kind == "resource" and isinstance(fields_of(fields.get("resource")).get("text"), str):
        return ("resource", "text")
    source = fields_of(fields.get("source")) if kind == "document" else {}
    return ("source", "data") if source.get("type") == "text" and isinstance(source.get("data"), str) else ()


def block_text(block: Any) -> str:
    """Empty for a block that has none."""
    keys = text_keys_of(block)
    for key in keys:
        block = fields_of(block)[key]
    return str(block) if keys else ""


def is_blocks(value: object) -> bool:
    return isinstance(value, list) and all(
        has_fields(it) and (text_keys_of(it) or is_media(it) or fields_of(it).get("type") == "resource_link")
        for it in value
    )
