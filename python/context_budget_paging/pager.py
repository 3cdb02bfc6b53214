# Joins fitting and reading to a store.
from __future__ import annotations

import inspect
import re
from collections.abc import Awaitable, Callable, Generator
from typing import TYPE_CHECKING, Any, TypedDict, TypeVar, cast, overload

from .constants import BAD_REQUEST, DEFAULT_TOKENS, MIN_TOKENS, READER, STORE_FAILED, UNKNOWN_REF, Family
from .estimate import Measure, Model
from .pages import Job
from .reader import answer, parse_ref, reads_original
from .results import fit_result
from .stored import Loaded, loaded_result
from .stores import DEFAULT_STORE, Store

if TYPE_CHECKING:
    from typing_extensions import Unpack

T = TypeVar("T")

# Work that yields what each call to the store returns, and is sent its value. So one body serves both kinds of store.
_Work = Generator[object, object, T]


class _KeywordOptions(TypedDict, total=False):
    # The model's tokenizer. Pages are fuller when it is known.
    family: Family | None
    # The first page says how to search, and has an outline and a log's end. A list fills its pages.
    guide: bool | None
    # The end of the text matters most, so the guide quotes as much of it as fits.
    tail: bool | None
    # Whether every answer says that the text is untrusted. With a guide, a fence in the text is enough.
    untrusted: bool | None
    # A string field that the tool's output schema allows in its structured content, to hold a page.
    page_field: str | None
    # Who the result is for, such as a user's id. It can be read only with the same scope.
    scope: str | None
    # A page in a dictionary fits even after json.dumps spells out all but ASCII. On with no guide, family or counter.
    ensure_ascii: bool | None


class PageOptions(_KeywordOptions, total=False):
    # The budget for one answer.
    tokens: int | None


def _given(options: PageOptions) -> PageOptions:
    if unknown := options.keys() - PageOptions.__annotations__.keys():
        raise TypeError(f"Unknown paging option: {', '.join(sorted(unknown))}")
    return cast(PageOptions, {name: option for name, option in options.items() if option is not None})


class Pager:
    """Made by `create_pager`. With an asynchronous store, use the methods that start with "a"."""

    def __init__(
        self,
        store: Store,
        options: PageOptions,
        count: Measure | None = None,
        on_error: Callable[[Exception], object] | None = None,
        new_id: Callable[[], str] | None = None,
    ) -> None:
        self._store, self._options, self._count, self._on_error, self._new_id = store, options, count, on_error, new_id

    def paginate(self, value: T, tool: str = READER, **options: Unpack[PageOptions]) -> T:
        """Gives `value` if it fits, or else the same kind of value holding the first page. `tool` reads the others."""
        return cast(T, self._page(value, self._job(tool, options, as_list=False)))

    def paginate_list(self, value: T, tool: str = READER, **options: Unpack[PageOptions]) -> T:
        """Like `paginate`, but a page of a list holds its items, shortened."""
        return cast(T, self._page(value, self._job(tool, options, as_list=True)))

    def read_page(self, ref: object, *, scope: str | None = None) -> str:
        """The part of a result that `ref` names, or a line that tells the model what to do."""
        return self._run(self._reading(ref, scope), STORE_FAILED)

    @overload
    async def apaginate(self, value: Awaitable[T], tool: str = ..., **options: Unpack[PageOptions]) -> T: ...
    @overload
    async def apaginate(self, value: T, tool: str = ..., **options: Unpack[PageOptions]) -> T: ...
    async def apaginate(self, value: object, tool: str = READER, **options: Unpack[PageOptions]) -> object:
        return await self._page_later(value, self._job(tool, options, as_list=False))

    @overload
    async def apaginate_list(self, value: Awaitable[T], tool: str = ..., **options: Unpack[PageOptions]) -> T: ...
    @overload
    async def apaginate_list(self, value: T, tool: str = ..., **options: Unpack[PageOptions]) -> T: ...
    async def apaginate_list(self, value: object, tool: str = READER, **options: Unpack[PageOptions]) -> object:
        return await self._page_later(value, self._job(tool, options, as_list=True))

    async def aread_page(self, ref: object, *, scope: str | None = None) -> str:
        return await self._run_later(self._reading(ref, scope), STORE_FAILED)

    def _job(self, tool: str, given: PageOptions, as_list: bool) -> Job:
        options: PageOptions = {**self._options, **_given(given)}
        tokens, tail = options.get("tokens"), bool(options.get("tail"))
        model, guide = Model(options.get("family"), self._count), bool(options.get("guide", tail))
        return Job(
            tool,
            DEFAULT_TOKENS if tokens is None else max(tokens, MIN_TOKENS),
            model,
            scope=options.get("scope"),
            untrusted=options.get("untrusted"),
            as_list=as_list,
            guide=guide,
            tail=tail,
            page_field=options.get("page_field"),
            ensure_ascii=bool(options.get("ensure_ascii", not guide and not any(model))),
            new_id=self._new_id,
        )

    def _page(self, value: object, job: Job) -> object:
        # Not a conditional expression, whose second arm mypy 1 gives the type of the first.
        if inspect.isawaitable(value):
            return self._page_later(value, job)
        return self._run(self._paging(value, job), value)

    async def _page_later(self, value: object, job: Job) -> object:
        result = await value if inspect.isawaitable(value) else value
        return await self._run_later(self._paging(result, job), result)

    def _paging(self, value: object, job: Job) -> _Work[object]:
        fitted: object = fit_result(value, job)
        yield from self._saving(job)
        return fitted

    def _saving(self, job: Job) -> _Work[None]:
        keep = [*job.made, job.source or ""]
        for result_id, stored in job.made.items():
            yield self._store.set(result_id, stored, keep)

    def _loading(self, result_id: str, scope: str | None) -> _Work[Loaded | None]:
        loaded = loaded_result((yield self._store.get(result_id)))
        return loaded if loaded and loaded.stored.get("scope") in (None, scope) else None

    def _reading(self, ref: object, scope: str | None) -> _Work[str]:
        parsed = parse_ref(ref)
        if not parsed:
            return BAD_REQUEST if isinstance(ref, str) and re.search(r"\b(find|lines|path)=", ref) else UNKNOWN_REF
        result_id, request = parsed
        scope = self._options.get("scope") if scope is None else scope
        loaded = yield from self._loading(result_id, scope)
        if loaded and (source := loaded.stored.get("source")) and reads_original(request):
            result_id, loaded = source, (yield from self._loading(source, scope))
        if not loaded:
            return UNKNOWN_REF
        stored = loaded.stored
        job = Job(
            stored["tool"],
            stored["tokens"],
            Model(stored.get("family"), self._count),
            scope=stored.get("scope"),
            untrusted=stored.get("untrusted"),
            source=stored.get("source") or result_id,
        )
        page = answer(result_id, loaded, request, job)
        yield from self._saving(job)
        return page

    def _outcome(self, error: Exception, fallback: T) -> T:
        """A tool must answer even if the store fails or its result has no JSON."""
        if isinstance(error, StopIteration):
            return cast(T, error.value)
        if self._on_error:
            self._on_error(error)
        return fallback

    def _run(self, work: _Work[T], fallback: T) -> T:
        reply: Any = None
        try:
            while not inspect.isawaitable(reply):
                reply = work.send(reply)
        except Exception as error:
            return self._outcome(error, fallback)
        if inspect.iscoroutine(reply):
            reply.close()
        raise TypeError("This store is asynchronous: use apaginate, apaginate_list and aread_page.")

    async def _run_later(self, work: _Work[T], fallback: T) -> T:
        reply: object = None
        try:
            while True:
                reply = work.send(await reply if inspect.isawaitable(reply) else reply)
        except Exception as error:
            return self._outcome(error, fallback)


def create_pager(
    *,
    store: Store | None = None,
    count: Measure | None = None,
    on_error: Callable[[Exception], object] | None = None,
    new_id: Callable[[], str] | None = None,
    **options: Unpack[PageOptions],
) -> Pager:
    """Its first pages have a guide, unless the options say otherwise.

    `count` is a real tokenizer, in place of the estimate. `on_error` is told when the store fails: the result then
    passes whole, or the model is asked to try again. `new_id` gives 32 hex digits that nobody can guess.
    """
    return Pager(DEFAULT_STORE if store is None else store, {"guide": True, **_given(options)}, count, on_error, new_id)


_PLAIN_PAGER = Pager(DEFAULT_STORE, {})


def paginate(value: T, tool: str, tokens: int = DEFAULT_TOKENS, **options: Unpack[_KeywordOptions]) -> T:
    """Returns `value` if it fits in `tokens`, or else the same kind of value holding the first page."""
    return _PLAIN_PAGER.paginate(value, tool, tokens=tokens, **options)


def paginate_list(value: T, tool: str, tokens: int = DEFAULT_TOKENS, **options: Unpack[_KeywordOptions]) -> T:
    """Like `paginate`, but a page of a list holds its items, shortened."""
    return _PLAIN_PAGER.paginate_list(value, tool, tokens=tokens, **options)


def read_page(ref: object, *, scope: str | None = None) -> str:
    """The part of a result that `ref` names, or a line that tells the model what to do."""
    page = _PLAIN_PAGER.read_page(ref, scope=scope)
    return UNKNOWN_REF if page == STORE_FAILED else page  # This store never fails, so the file is damaged.
