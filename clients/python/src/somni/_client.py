"""The two clients. They differ only in how they wait."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from ._api import Api
from ._methods import Awaiting, Blocking
from ._session import AsyncSession, BaseSession, Session
from .types import Sensitivity

S = TypeVar("S", bound=BaseSession)


class Client(Api, Generic[S]):
    _session_class: type[S]

    def session(
        self,
        id: str | None = None,
        *,
        space: str | None = None,
        user: str | None = None,
        tags: Sequence[str] | None = None,
        source: str | None = None,
        sensitivity: Sensitivity | None = None,
    ) -> S:
        """Opens a session, or goes on with one. It makes no request, and needs no closing. Default id: a random one."""
        return self._session_class(self, id, space=space, user=user, tags=tags, source=source, sensitivity=sensitivity)


class Somni(Client[Session], Blocking):
    """A client for Somni. Threads can share one."""

    _session_class = Session

    def __enter__(self) -> "Somni":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncSomni(Client[AsyncSession], Awaiting):
    """The same client for asyncio. Tasks and event loops can share one."""

    _session_class = AsyncSession

    async def __aenter__(self) -> "AsyncSomni":
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
