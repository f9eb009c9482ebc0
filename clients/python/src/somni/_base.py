"""A client's settings, and the parts that its calls and sessions share."""

import os
import ssl
from collections.abc import Callable
from typing import Any, Literal

import httpx

from ._connection import Connection
from ._health import Breaker, Warnings
from ._json import present
from ._methods import operation
from ._outbox import Outbox
from ._pools import Pools
from ._steps import Steps, in_thread

DEFAULT_URL = "http://127.0.0.1:7411"
FLUSH_SECONDS = 10.0


class Base:
    def __init__(
        self,
        url: str | None = None,
        key: str | Callable[[], str] | None = None,
        *,
        space: str | None = None,
        user: str | None = None,
        role: Literal["agent", "reviewer"] | None = None,
        timeout: float = 2.0,
        request_timeout: float = 30.0,
        retries: int = 4,
        pause: float = 5.0,
        max_queued_bytes: int = 64 * 1024 * 1024,
        verify: ssl.SSLContext | None = None,
    ) -> None:
        """Makes no request. A bad setting is the program's mistake and no outage, so it raises. Times are in seconds.

        Args:
            url: Default: SOMNI_URL, or else a server on this machine.
            key: Or a function that gives the present key or token. Default: SOMNI_API_KEY.
            space: For calls that name none.
            user: For calls that name none.
            role: Act in this role, though the key has a stronger one.
            timeout: How long a session waits for memory before the agent goes on without.
            request_timeout: How long one attempt of any other call may take.
            retries: Further attempts of those calls, where a repeat is safe.
            pause: How long sessions first go without memory after a failure.
            max_queued_bytes: Past this, the oldest unsent events are dropped.
            verify: For a server whose certificate is from your own authority.
        """
        if min(timeout, request_timeout, max_queued_bytes) <= 0 or min(retries, pause) < 0:
            raise ValueError("Timeouts and max_queued_bytes must be above 0, and retries and pause 0 or more.")
        self.space = space
        self.user = user
        self._connection = Connection(
            url=_checked_url(url or os.environ.get("SOMNI_URL") or DEFAULT_URL),
            key=key if callable(key) else _fixed_key(os.environ.get("SOMNI_API_KEY", "") if key is None else key),
            role=role,
            timeout=request_timeout,
            retries=retries,
            pools=Pools(verify),
        )
        self._warnings = Warnings()
        self._breaker = Breaker(self._connection, timeout, pause)
        self._outbox = Outbox(self._connection, self._warnings, max_queued_bytes)

    @property
    def unsent(self) -> int:
        """How many recorded events wait to be sent."""
        return self._outbox.unsent

    @operation
    def flush(self, timeout: float = FLUSH_SECONDS) -> Steps[bool]:
        """Waits for recorded events to be sent. False if some still wait, or were dropped since the last flush."""
        delivered: bool = yield in_thread(lambda: self._outbox.flush(timeout))
        return delivered

    @operation
    def close(self, timeout: float = FLUSH_SECONDS) -> Steps[bool]:
        """Flushes, gives up what is still unsent, and closes the connections. A later call opens new ones."""
        delivered: bool = yield in_thread(lambda: self._outbox.close(timeout))
        yield self._connection.pools.close()
        return delivered

    def _drain(self) -> Steps[None]:
        if self.unsent:
            yield in_thread(lambda: self._outbox.wait(FLUSH_SECONDS))

    def _scope(self, space: str | None, user: str | None) -> dict[str, Any]:
        # An empty name is passed on for the server to refuse: as "no user", it would show a log to the whole space.
        names = present({"space": self.space if space is None else space, "user": self.user if user is None else user})
        return {field: str(name) for field, name in names.items()}


def _fixed_key(given: str) -> Callable[[], str]:
    key = given.strip()
    if not (key and key.isascii() and key.isprintable()):
        raise ValueError("Pass a key of the server, or set SOMNI_API_KEY. `somni serve` prints where its first one is.")
    return lambda: key


def _checked_url(url: str) -> str:
    try:
        parsed = httpx.URL(url.strip())
    except httpx.InvalidURL:
        parsed = httpx.URL()
    if parsed.scheme not in ("http", "https") or not parsed.host or parsed.userinfo or parsed.query:
        raise ValueError(f"Somni's URL must be like {DEFAULT_URL}, with no password or query.")
    return str(parsed).rstrip("/").removesuffix("/v1")
