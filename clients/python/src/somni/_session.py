"""Memory for one conversation or task. Nothing here raises for Somni's sake."""

import time
import uuid
from collections.abc import Mapping, Sequence
from typing import Any

from ._base import Base
from ._bounded import put_latest
from ._connection import Request
from ._earlier_calls import EarlierCalls
from ._json import clip, present, text_of
from ._logs import parts_of
from ._methods import Awaiting, Blocking, operation
from ._steps import Steps
from .types import CallWarning, Check, EarlierCall, Event, Injection, ItemKind, Sensitivity

MAX_QUERY_CHARACTERS = 32_000
MAX_SEEN = 5000
WITHOUT_MEMORY = "Going on without memory."


class BaseSession:
    def __init__(
        self,
        client: Base,
        id: str | None = None,
        *,
        space: str | None = None,
        user: str | None = None,
        tags: Sequence[str] | None = None,
        source: str | None = None,
        sensitivity: Sensitivity | None = None,
    ) -> None:
        self.id = str(uuid.uuid4() if id is None else id)
        self._client = client
        self._scope = client._scope(space, user)
        self._head = {**self._scope, "session": self.id, "tags": tags, "source": source, "sensitivity": sensitivity}
        self._earlier = EarlierCalls()
        self._last_injection: str | None = None
        self._seen: dict[str, None] = {}
        self._last_at = 0

    def record(self, *events: Event) -> None:
        """Queues events for sending, and returns at once. Each gets an id and a time, unless it has them."""
        with self._client._warnings.instead_of_raising("Events could not be recorded for Somni."):
            # Later than the last, so that the order holds in whatever order they arrive.
            at = self._last_at = max(time.time_ns() // 1_000_000, self._last_at + 1)
            stamped = [{"id": uuid.uuid4().hex, "at": at, **present(event)} for event in events]
            if stamped:
                self._client._outbox.add(list(parts_of({**self._head, "events": stamped})))
            self._earlier.note(stamped)

    def outcome(self, success: bool, *, text: str | None = None, expected: object = None) -> None:
        """Records how the task ended. Any process can do so at any later time, given the same space, user and id."""
        event: Any = {"type": "outcome", "success": bool(success), "text": text, "expected": expected}
        self.record(event)

    @operation
    def recall(
        self,
        task: str,
        *,
        unseen: bool = False,
        recent: Sequence[str] | None = None,
        exclude: Sequence[str] = (),
        budget_bytes: int | None = None,
        kinds: Sequence[ItemKind] | None = None,
        tags: Sequence[str] | None = None,
        scratchpad: str | None = None,
    ) -> Steps[str]:
        """The context for a task, or "" if there is none. `unseen` leaves out what this object has given before."""
        options = {
            "recent": recent,
            "exclude": [*exclude, *(list(self._seen) if unseen else ())],
            "budgetBytes": budget_bytes,
            "kinds": kinds,
            "tags": tags,
            "scratchpad": scratchpad,
        }
        return (yield from self._recall(task, options)) or ""

    @operation
    def check(
        self, tool: str, input: object = None, *, after: Sequence[str | EarlierCall] | None = None
    ) -> Steps[list[CallWarning]]:
        """Warnings for a call that is about to be made. `after` defaults to the calls that this object recorded."""
        return self._check(tool, input, after)

    @operation
    def fixes(
        self, tool: str, input: object, error: object, *, after: Sequence[str | EarlierCall] | None = None
    ) -> Steps[list[CallWarning]]:
        """Known fixes for a call that failed. `error` is its text or its exception."""
        return self._check(tool, input, after, as_query(error) or True)

    @operation
    def feedback(
        self,
        helpful: bool,
        *,
        injection: str | None = None,
        check: str | None = None,
        note: str | None = None,
        notes: Sequence[str] | None = None,
        text: str | None = None,
    ) -> Steps[bool]:
        """Rates an injection, a check or a note: by default the last recall that gave something. False if not taken."""
        if injection is None and check is None and note is None:
            injection = self._last_injection
        if not (injection or check or note):
            return False
        body = {"helpful": helpful, "injection": injection, "check": check, "note": note, "notes": notes, "text": text}
        with self._client._warnings.instead_of_raising("Feedback did not reach Somni."):
            return (yield from self._ask("/v1/feedback", body)) is not None
        return False

    def _recall(self, task: str, options: Mapping[str, Any]) -> Steps[str | None]:
        """None when Somni gave no answer."""
        if not (task := as_query(task)):
            return ""
        with self._client._warnings.instead_of_raising(WITHOUT_MEMORY):
            injection: Injection | None = yield from self._ask(
                "/v1/inject", {**options, "task": task, "session": self.id}
            )
            if injection is not None:
                for item in injection["items"]:
                    put_latest(self._seen, item["id"], None, MAX_SEEN)
                    self._last_injection = injection["id"]
                return injection["context"]
        return None

    def _check(
        self, tool: str, input: object, after: Sequence[str | EarlierCall] | None, error: str | bool | None = None
    ) -> Steps[list[CallWarning]]:
        earlier = self._earlier.listed() if after is None else after
        body = {"tool": tool, "input": input, "after": earlier, "error": error, "session": self.id}
        with self._client._warnings.instead_of_raising(WITHOUT_MEMORY):
            check: Check | None = yield from self._ask("/v1/check", body)
            return [] if check is None else check["warnings"]
        return []

    def _ask(self, path: str, body: Mapping[str, Any]) -> Steps[Any]:
        return self._client._breaker.attempt(Request("POST", path, {}, present({**body, **self._scope})))


class Session(BaseSession, Blocking):
    """Memory for one conversation or task. When Somni is slow or down, its calls give nothing and do not raise."""


class AsyncSession(BaseSession, Awaiting):
    """A session for asyncio. `record` and `outcome` wait for nothing, so they are not awaited."""


def as_query(value: object) -> str:
    return "" if value is None else clip(text_of(value).strip(), MAX_QUERY_CHARACTERS)
