"""Keeps Somni's troubles from the agent: in its time, and in its log."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ._connection import Connection, Request
from ._forks import PerProcess
from ._json import text_of
from ._steps import Steps
from .errors import SomniError

logger = logging.getLogger("somni")

QUIET_SECONDS = 60.0
LONGEST_PAUSE_SECONDS = 60.0


class Warnings(PerProcess):
    """Logs each kind of trouble at most once a minute."""

    def _start_afresh(self) -> None:
        self._lock = threading.Lock()
        self._said: dict[tuple[str, str], tuple[float, int]] = {}

    @contextmanager
    def instead_of_raising(self, consequence: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.warn(consequence, error)

    def warn(self, consequence: str, cause: BaseException | str) -> None:
        kind = (consequence, cause.code if isinstance(cause, SomniError) else type(cause).__name__)
        now = time.monotonic()
        with self._lock:
            quiet_until, unsaid = self._said.get(kind, (now, 0))
            if now < quiet_until:
                self._said[kind] = (quiet_until, unsaid + 1)
                return
            self._said[kind] = (now + QUIET_SECONDS, 0)
        reason = str(cause) if isinstance(cause, SomniError | str) else text_of(cause)
        logger.warning("%s %s%s", consequence, reason, f" ({unsaid} more since the last warning)" if unsaid else "")


class Breaker(PerProcess):
    """After a failure Somni is left alone for a pause, which doubles. Then one caller finds out whether it is back."""

    def __init__(self, connection: Connection, timeout: float, pause: float) -> None:
        self._connection = connection
        self._timeout = timeout
        self._first_pause = pause
        super().__init__()

    def _start_afresh(self) -> None:
        self._lock = threading.Lock()
        self._pause = 0.0
        self._resume_at = 0.0

    def attempt(self, request: Request) -> Steps[Any]:
        """The answer, or None during a pause."""
        with self._lock:
            now, pause = time.monotonic(), self._pause
            if now < self._resume_at:
                return None
            if pause:
                self._resume_at = now + self._timeout
        try:
            answer = yield from self._connection.attempt(request, self._timeout)
        except SomniError as error:
            # A request that was refused for its own fault says nothing against the next one.
            longer = min(LONGEST_PAUSE_SECONDS, 2 * pause) or self._first_pause
            self._rest(min(error.retry_after or longer, LONGEST_PAUSE_SECONDS) if error.retryable else 0)
            raise
        self._rest(0)
        return answer

    def _rest(self, pause: float) -> None:
        with self._lock:
            self._pause, self._resume_at = pause, time.monotonic() + pause
