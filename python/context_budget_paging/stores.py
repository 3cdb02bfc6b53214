# Where results are kept between calls.
from __future__ import annotations

import contextlib
import itertools
import json
import math
import os
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from .constants import MAX_RESULTS, MAX_SIZE
from .json_source import dump_json
from .kinds import READER_NAMES
from .stored import StoredResult


class Store(Protocol):
    """Either method may be a coroutine. An id is 32 hex digits."""

    def get(self, result_id: str, /) -> object:
        """What was set, or its JSON parsed again. None once it is gone."""

    def set(self, result_id: str, result: StoredResult, keep: list[str], /) -> object:
        """A store that makes room must not drop the ids in `keep`, which the same answer refers to."""


class _Held(NamedTuple):
    used_at: float
    id: str
    size: int


def _ids_to_drop(newest_first: Sequence[_Held], keep: list[str], lifetime: float) -> list[str]:
    totals, oldest = itertools.accumulate(held.size for held in newest_first), time.time() - lifetime
    return [
        held.id
        for index, (held, total) in enumerate(zip(newest_first, totals))
        if (total > MAX_SIZE or index >= MAX_RESULTS or held.used_at < oldest) and held.id not in keep
    ]


class _MemoryStore:
    def __init__(self, lifetime: float) -> None:
        self._lifetime = lifetime
        self._lock = threading.Lock()
        self._results: dict[str, tuple[float, StoredResult]] = {}

    def get(self, result_id: str) -> StoredResult | None:
        with self._lock:
            used_at, result = self._results.pop(result_id, (0, None))
            if result is None or time.time() - used_at > self._lifetime:
                return None
            self._results[result_id] = (time.time(), result)
            return result

    def set(self, result_id: str, result: StoredResult, keep: list[str]) -> None:
        with self._lock:
            self._results[result_id] = (time.time(), result)
            held = [_Held(used_at, key, len(it["text"])) for key, (used_at, it) in reversed(self._results.items())]
            for old in _ids_to_drop(held, keep, self._lifetime):
                del self._results[old]


def _touch(path: Path) -> None:
    # The system's own stamp is too coarse to tell which of two results was used last.
    now = time.time()
    os.utime(path, (now, now))


class _DiskStore:
    def __init__(self, folder: Path, lifetime: float) -> None:
        self._folder, self._lifetime = folder, lifetime

    def _paths_of(self, result_id: str) -> tuple[Path, Path]:
        """A result's file, and its draft."""
        return self._folder / f"{result_id}.page.json", self._folder / f"{result_id}.page.json.part"

    def mark_used(self, result_id: str) -> None:
        with contextlib.suppress(OSError):  # A folder that cannot be written can still be read.
            _touch(self._paths_of(result_id)[0])

    def get(self, result_id: str) -> object:
        path, _ = self._paths_of(result_id)
        with contextlib.suppress(FileNotFoundError, ValueError):
            if time.time() - path.stat().st_mtime <= self._lifetime:
                self.mark_used(result_id)
                return json.loads(path.read_bytes())
            path.unlink()
        return None

    def set(self, result_id: str, result: StoredResult, keep: list[str]) -> None:
        path, draft = self._paths_of(result_id)
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            draft.touch(mode=0o600, exist_ok=False)
            draft.write_bytes(dump_json(result).encode())
            _touch(draft)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
        for old in _ids_to_drop(sorted(self._files(), reverse=True), keep, self._lifetime):
            for file in self._paths_of(old):
                file.unlink(missing_ok=True)

    def _files(self) -> list[_Held]:
        """A draft that a killed process left is dropped in its turn."""
        files: list[_Held] = []
        for path in self._folder.glob("[0-9a-f]" * 32 + ".page.json*"):
            with contextlib.suppress(FileNotFoundError):
                if path in self._paths_of(path.name[:32]):
                    status = path.stat()
                    files.append(_Held(status.st_mtime, path.name[:32], status.st_size))
        return files


def memory_store(*, expire_after_seconds: float = math.inf) -> Store:
    """A result goes when it has not been used for `expire_after_seconds`."""
    return _MemoryStore(expire_after_seconds)


def disk_store(folder: str | os.PathLike[str], *, expire_after_seconds: float = math.inf) -> Store:
    """One file for each result, whose modification time is its last use. Processes may share the folder."""
    return _DiskStore(Path(folder), expire_after_seconds)


def _disk_from_environment(by_default: bool) -> _DiskStore | None:
    setting = os.environ.get("CONTEXT_BUDGET_STORE") or ("on" if by_default else "off")
    if setting != "on":
        return None if setting == "off" else _DiskStore(Path(setting), math.inf)
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return _DiskStore(cache / "context-budget" / "results", math.inf)


class _DefaultStore:
    """Memory, and the disk as CONTEXT_BUDGET_STORE says. With no disk, or a full or read-only one, memory serves."""

    def __init__(self) -> None:
        self._memory = memory_store()

    def get(self, result_id: str) -> object:
        remembered = self._memory.get(result_id)
        with contextlib.suppress(OSError, RuntimeError):
            if disk := _disk_from_environment(by_default=True):
                if remembered is None:
                    return disk.get(result_id)
                disk.mark_used(result_id)
        return remembered

    def set(self, result_id: str, result: StoredResult, keep: list[str]) -> None:
        self._memory.set(result_id, result, keep)
        with contextlib.suppress(OSError, RuntimeError):
            if disk := _disk_from_environment(by_default=result["tool"] in READER_NAMES):
                disk.set(result_id, result, keep)


DEFAULT_STORE: Store = _DefaultStore()
