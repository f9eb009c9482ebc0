"""Memory for one conversation or task. Nothing here raises for Somni's sake."""

import time
import uuid
from collections.abc import Mapping, Sequence
from typing import Any

from ._base import Base
from ._connection import Request
from ._earlier_calls import EarlierCalls
from ._json import clip, present, text_of
from ._logs import parts_of
from ._methods import Awaiting, Blocking, operation
from ._steps import Steps
from .types import Check, EarlierCall, Event, Injection, ItemKind, Sensitivity

MAX_QUERY_CHARACTERS = 32_000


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
        recent: Sequence[str] | None = None,
        exclude: Sequence[str] | None = None,
        budget_bytes: int | None = None,
        kinds: Sequence[ItemKind] | None = None,
        tags: Sequence[str] | None = None,
        scratchpad: str | None = None,
    ) -> Steps[Injection]:
        """The memory for a task. Without Somni, its `id` and `context` are empty, and it is `degraded`."""
        options = {
            "recent": recent,
            "exclude": exclude,
            "budgetBytes": budget_bytes,
            "kinds": kinds,
            "tags": tags,
            "scratchpad": scratchpad,
        }
        return self._recall(task, options)

    @operation
    def check(
        self, tool: str, input: object = None, *, after: Sequence[str | EarlierCall] | None = None
    ) -> Steps[Check]:
        """Warnings for a call that is about to be made. `after` defaults to the calls that this object recorded."""
        return self._check(tool, input, after)

    @operation
    def fixes(
        self, tool: str, input: object, error: object, *, after: Sequence[str | EarlierCall] | None = None
    ) -> Steps[Check]:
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
        return (yield from self._ask("/v1/feedback", body, "moved", "Feedback did not reach Somni.")) is not None

    def _recall(self, task: str, options: Mapping[str, Any]) -> Steps[Injection]:
        nothing: Injection = {"id": "", "context": "", "bytes": 0, "items": [], "omitted": 0, "degraded": False}
        if not (task := as_query(task)):
            return nothing
        injection: Injection | None = yield from self._ask(
            "/v1/inject", {**options, "task": task, "session": self.id}, "context"
        )
        if injection and injection.get("items"):
            self._last_injection = injection["id"]
        return injection or {**nothing, "degraded": True}

    def _check(
        self, tool: str, input: object, after: Sequence[str | EarlierCall] | None, error: str | bool | None = None
    ) -> Steps[Check]:
        earlier = self._earlier.listed() if after is None else after
        body = {"tool": tool, "input": input, "after": earlier, "error": error, "session": self.id}
        check: Check | None = yield from self._ask("/v1/check", body, "warnings")
        return check or {"id": "", "warnings": []}

    def _ask(
        self, path: str, body: Mapping[str, Any], expected: str, consequence: str = "Going on without memory."
    ) -> Steps[Any]:
        try:
            answer = yield from self._client._breaker.attempt(
                Request("POST", path, {}, present({**body, **self._scope}))
            )
            if answer is not None and expected not in answer:
                raise ValueError("The answer is not Somni's. Check the URL.")
            return answer
        except Exception as error:
            self._client._warnings.warn(consequence, error)
            return None


class Session(BaseSession, Blocking):
    """Memory for one conversation or task. When Somni is slow or down, its calls give nothing and do not raise."""


class AsyncSession(BaseSession, Awaiting):
    """A session for asyncio. `record` and `outcome` wait for nothing, so they are not awaited."""


def as_query(value: object) -> str:
    return "" if value is None else clip(text_of(value).strip(), MAX_QUERY_CHARACTERS)
