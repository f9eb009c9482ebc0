"""Any route, and what the calls of the named ones are made of."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from .._base import Base
from .._connection import Request
from .._json import present
from .._methods import PageReader, listing, operation
from .._steps import Steps


class Routes(Base):
    @operation
    def request(
        self, method: str, path: str, *, query: Mapping[str, Any] | None = None, body: object = None
    ) -> Steps[Any]:
        """Any route, with nothing added: not even the client's space and user."""
        method = method.upper()
        return self._connection.call(
            Request(method, f"/{path.lstrip('/')}", query or {}, body, method in ("GET", "PUT"))
        )

    @listing
    def items(
        self, path: str, *, query: Mapping[str, Any] | None = None, page_size: int | None = None
    ) -> PageReader[Any]:
        """Every item of any list, with nothing added to the query."""
        return self._pages(f"/{path.lstrip('/')}", query or {}, page_size)

    def _get(self, path: str, query: Mapping[str, Any]) -> Steps[Any]:
        return self._connection.call(Request("GET", path, query, repeatable=True))

    def _delete(self, path: str, query: Mapping[str, Any]) -> Steps[Any]:
        return self._connection.call(Request("DELETE", path, query))

    def _write(self, method: str, path: str, body: Mapping[str, Any], repeatable: bool = False) -> Steps[Any]:
        return self._connection.call(Request(method, path, {}, present(body), repeatable))

    def _pages(self, path: str, query: Mapping[str, Any], page_size: int | None) -> PageReader[Any]:
        def read(cursor: str | None) -> Steps[tuple[list[Any], str | None]]:
            page = yield from self._get(path, {**query, "limit": page_size, "cursor": cursor})
            return page["items"], page["next"]

        return read


def path_of(collection: str, id: str) -> str:
    if id in ("", ".", "..") or any("\ud800" <= character <= "\udfff" for character in str(id)):
        # The first three would lead to another route, and half a character has no UTF-8.
        raise ValueError(f"A URL cannot hold the id {id!r}.")
    return f"/v1/{collection}/{quote(str(id), safe='')}"
