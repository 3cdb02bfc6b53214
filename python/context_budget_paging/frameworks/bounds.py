# What every framework's adapter needs: a pager, each tool's budget, the caller's scope and the reader's name.
from __future__ import annotations

import inspect
from collections.abc import Callable, Collection, Mapping
from typing import TYPE_CHECKING, Any, TypedDict, TypeVar, cast

from ..constants import READ_PAGE, READER, SPARE_READER, UNKNOWN_REF, Family
from ..estimate import Measure
from ..fields import fields_of
from ..pager import PageOptions, create_pager
from ..stores import Store

if TYPE_CHECKING:
    from typing_extensions import Unpack

_Result = TypeVar("_Result")

READER_SCHEMA: dict[str, Any] = {
    "type": "object",
    "properties": {"page_ref": {"type": "string"}},
    "required": ["page_ref"],
    "additionalProperties": False,
}


class BoundOptions(TypedDict, total=False):
    store: Store | None
    count: Measure | None
    on_error: Callable[[Exception], object] | None
    tokens: int | None
    family: Family | None
    guide: bool | None
    tail: bool | None
    untrusted: bool | None
    # Tools whose results always pass whole.
    exempt: Collection[str]
    # Tokens by tool name, in place of `tokens`.
    budgets: Mapping[str, int]
    # Who a result is for, or a function that tells it from the framework's call context.
    scope: str | Callable[[Any], object] | None


def is_our_reader(description: object) -> bool:
    """A fix or an MCP server may have registered one. Every release's description starts with this sentence."""
    return str(description).startswith(READ_PAGE.partition(".")[0])


class Bounds:
    def __init__(self, **options: Unpack[BoundOptions]) -> None:
        exempt = options.pop("exempt", ())
        self.exempt = {exempt} if isinstance(exempt, str) else set(exempt)
        self._budgets = options.pop("budgets", {})
        self._scope = options.pop("scope", None)
        if inspect.iscoroutinefunction(self._scope):
            raise TypeError("scope must be a string or a plain function, not an async one.")
        self._on_error = options.get("on_error")
        self._pager = create_pager(**cast(Any, options))
        self.reader = READER
        self._has_other_reader = False

    def lacks_reader(self, descriptions: Mapping[str, object]) -> bool:
        """Notes the tools on offer, by name, so that the reader does not take the name of the user's."""
        if READER in descriptions and not is_our_reader(descriptions[READER]):
            self.reader = SPARE_READER
        self._has_other_reader |= self.reader in descriptions
        return self.reader not in descriptions

    def _scope_in(self, context: object) -> str | None:
        scope = self._scope(context) if callable(self._scope) else self._scope
        return None if scope is None else str(scope)

    def _options_for(self, tool: str, context: object) -> PageOptions | None:
        """None if the result passes whole. The tool has run, so a scope that fails must not lose its result."""
        try:
            return (
                None if tool in self.exempt else {"tokens": self._budgets.get(tool), "scope": self._scope_in(context)}
            )
        except Exception as error:
            if self._on_error:
                self._on_error(error)
            return None

    def page(self, tool: str, value: _Result, context: object) -> _Result:
        options = self._options_for(tool, context)
        return self._pager.paginate_list(value, self.reader, **options) if options else value

    async def apage(self, tool: str, value: _Result, context: object, page_field: str | None = None) -> _Result:
        if not (options := self._options_for(tool, context)):
            return value
        options["page_field"] = page_field
        return await self._pager.apaginate_list(value, self.reader, **options)

    def read(self, tool: str, arguments: object, context: object) -> str | None:
        """The answer to a call of the reader. None if the call is for another tool, or for another's reader."""
        if tool != self.reader:
            return None
        return self._own(self._pager.read_page(fields_of(arguments).get("page_ref"), scope=self._scope_in(context)))

    async def aread(self, tool: str, arguments: object, context: object) -> str | None:
        if tool != self.reader:
            return None
        ref = fields_of(arguments).get("page_ref")
        return self._own(await self._pager.aread_page(ref, scope=self._scope_in(context)))

    def _own(self, page: str) -> str | None:
        return None if page == UNKNOWN_REF and self._has_other_reader else page
