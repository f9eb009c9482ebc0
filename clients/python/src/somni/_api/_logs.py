"""Sends logs, and reads the sessions that they make."""

from collections.abc import Iterable, Mapping
from typing import Any

from .._methods import PageReader, listing, operation
from .._send import send_logs
from .._steps import Steps
from ..types import (
    Log,
    MessagesLog,
    Receipt,
    SessionState,
    SessionSummary,
    StoredSession,
)
from ._routes import Routes, path_of


class LogCalls(Routes):
    @operation
    def send(self, logs: Log | MessagesLog | Iterable[Log | MessagesLog], *, dry_run: bool = False) -> Steps[Receipt]:
        """Stores logs of any size. What was refused is in `skipped`; when no log was taken, it raises."""
        given: Iterable[Any] = [logs] if isinstance(logs, Mapping) else logs
        scoped = ({**log, **self._scope(log.get("space"), log.get("user"))} for log in given)
        return send_logs(self._connection, scoped, dry_run)

    @listing
    def sessions(
        self,
        *,
        state: SessionState | None = None,
        page_size: int | None = None,
        space: str | None = None,
        user: str | None = None,
    ) -> PageReader[SessionSummary]:
        return self._pages("/v1/sessions", {"state": state, **self._scope(space, user)}, page_size)

    @operation
    def get_session(self, session: str, *, space: str | None = None, user: str | None = None) -> Steps[StoredSession]:
        """A session's state and its sanitized events."""
        return self._get(path_of("sessions", session), self._scope(space, user))
