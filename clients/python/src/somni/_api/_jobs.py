"""Work that the server does after it has answered: dreams and erasures."""

import time
from typing import Any

from .._methods import PageReader, listing, operation
from .._steps import Steps, sleep
from ..errors import SomniError
from ..types import (
    Budget,
    Change,
    Dream,
    DreamSummary,
    Erasure,
)
from ._routes import Routes, path_of

FIRST_POLL_SECONDS = 0.05
SLOWEST_POLL_SECONDS = 1.0
NOT_GIVEN: Any = object()


class JobCalls(Routes):
    @operation
    def dream(
        self,
        *,
        wait: bool = True,
        timeout: float | None = None,
        budget: Budget | None = None,
        replay: bool | None = None,
        dry_run: bool | None = None,
        space: str | None = None,
    ) -> Steps[Dream]:
        """Queues a dream, after sending what this client has recorded, and by default waits for its end."""
        yield from self._drain()
        body = {"space": self._scope(space, None).get("space"), "budget": budget, "replay": replay, "dryRun": dry_run}
        dream: Dream = yield from self._write("POST", "/v1/dreams", body)
        return (yield from self._ended("dreams", dream["id"], timeout)) if wait else dream

    @operation
    def get_dream(self, id: str, *, wait: bool = False, timeout: float | None = None) -> Steps[Dream]:
        return self._ended("dreams", id, timeout) if wait else self._get(path_of("dreams", id), {})

    @listing
    def dreams(self, *, page_size: int | None = None, space: str | None = None) -> PageReader[DreamSummary]:
        return self._pages("/v1/dreams", {"space": self._scope(space, None).get("space")}, page_size)

    @listing
    def dream_changes(self, id: str, *, page_size: int | None = None) -> PageReader[Change]:
        """Every change of a dream. Its report holds only the first."""
        return self._pages(f"{path_of('dreams', id)}/changes", {}, page_size)

    @operation
    def erase(
        self,
        *,
        space: str = NOT_GIVEN,
        user: str = NOT_GIVEN,
        session: str = NOT_GIVEN,
        reason: str | None = None,
        wait: bool = True,
        timeout: float | None = None,
    ) -> Steps[Erasure]:
        """Erases a user, a space or a session for good. Only a session is looked for in the client's space and user."""
        named = {"space": space, "user": user, "session": session}
        if unset := [name for name, id in named.items() if id is None]:
            # An id that is None by mistake would widen the erasure to the whole user or space.
            raise ValueError(f"{unset[0]} is None. Give an id, or leave it out.")
        body = {name: str(id) for name, id in named.items() if id is not NOT_GIVEN}
        if "session" in body:
            body = self._scope(None, None) | body
        # Logs that arrived after the erasure would be kept.
        yield from self._drain()
        erasure: Erasure = yield from self._write("POST", "/v1/erasures", {**body, "reason": reason})
        return (yield from self._ended("erasures", erasure["id"], timeout)) if wait else erasure

    @operation
    def get_erasure(self, id: str, *, wait: bool = False, timeout: float | None = None) -> Steps[Erasure]:
        return self._ended("erasures", id, timeout) if wait else self._get(path_of("erasures", id), {})

    def _ended(self, collection: str, id: str, timeout: float | None) -> Steps[Any]:
        started, pause = time.monotonic(), FIRST_POLL_SECONDS
        while (job := (yield from self._get(path_of(collection, id), {})))["state"] in ("queued", "running"):
            if timeout is not None and time.monotonic() - started >= timeout:
                raise SomniError(f"{id} is still {job['state']} after {timeout:g} s, and goes on.", code="timeout")
            yield sleep(pause)
            pause = min(SLOWEST_POLL_SECONDS, 1.5 * pause)
        if job["state"] == "failed":
            raise SomniError(f"{id} failed: {job['summary']}", code="job_failed")
        return job
