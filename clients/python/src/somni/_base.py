"""A client's settings, and the parts that its calls and sessions share."""

import os
import ssl
from collections.abc import Mapping
from typing import Any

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
        api_key: str | None = None,
        *,
        space: str | None = None,
        user: str | None = None,
        timeout: float = 30.0,
        retries: int = 3,
        session_timeout: float = 2.0,
        pause: float = 5.0,
        max_queued_events: int = 10_000,
        headers: Mapping[str, str] | None = None,
        verify: ssl.SSLContext | None = None,
    ) -> None:
        """Makes no request. Times are in seconds.

        Args:
            url: Default: SOMNI_URL, or else a server on this machine.
            api_key: Default: SOMNI_API_KEY.
            space: For calls that name none.
            user: For calls that name none.
            timeout: For each attempt of a strict call, or at sending logs.
            retries: How often a strict call is tried again, where that is safe.
            session_timeout: The longest that a session keeps the agent waiting.
            pause: How long sessions first go without memory after a failure.
            max_queued_events: Past this many unsent events, the oldest are dropped.
            headers: Sent with every request.
            verify: For a server whose certificate is from your own authority.
        """
        key = (api_key or os.environ.get("SOMNI_API_KEY", "")).strip()
        if not (key.isascii() and key.isprintable()):
            raise ValueError("The API key holds a character that no key has.")
        sent = {"accept": "application/json", **({"authorization": f"Bearer {key}"} if key else {}), **(headers or {})}
        self.space = space
        self.user = user
        self._connection = Connection(
            _checked(url or os.environ.get("SOMNI_URL") or DEFAULT_URL), sent, timeout, retries, Pools(verify)
        )
        self._warnings = Warnings()
        self._breaker = Breaker(self._connection, session_timeout, pause)
        self._outbox = Outbox(self._connection, self._warnings, max_queued_events)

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


def _checked(url: str) -> str:
    try:
        parsed = httpx.URL(url.strip())
    except httpx.InvalidURL:
        parsed = httpx.URL()
    if parsed.scheme not in ("http", "https") or not parsed.host or parsed.userinfo or parsed.query:
        raise ValueError(f"Somni's URL must be like {DEFAULT_URL}, with no password or query.")
    return str(parsed).rstrip("/")
