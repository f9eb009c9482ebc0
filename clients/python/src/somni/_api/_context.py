"""What an agent reads: injections, warnings, the digest and scratchpads."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from .._json import time_of
from .._methods import PageReader, listing, operation
from .._steps import Steps
from ..types import (
    Check,
    Digest,
    EarlierCall,
    FeedbackReceipt,
    Injection,
    ItemKind,
    Scratchpad,
)
from ._routes import Routes, path_of


class ContextCalls(Routes):
    @operation
    def inject(
        self,
        task: str,
        *,
        session: str | None = None,
        recent: Sequence[str] | None = None,
        exclude: Sequence[str] | None = None,
        budget_bytes: int | None = None,
        kinds: Sequence[ItemKind] | None = None,
        tags: Sequence[str] | None = None,
        as_of: str | float | datetime | None = None,
        scratchpad: str | None = None,
        dry_run: bool | None = None,
        explain: bool | None = None,
        space: str | None = None,
        user: str | None = None,
    ) -> Steps[Injection]:
        """The memory that bears on a task. Its `context` is for the prompt."""
        body = {
            "task": task,
            "session": session,
            "recent": recent,
            "exclude": exclude,
            "budgetBytes": budget_bytes,
            "kinds": kinds,
            "tags": tags,
            "asOf": time_of(as_of),
            "scratchpad": scratchpad,
            "dryRun": dry_run,
            "explain": explain,
        }
        return self._write("POST", "/v1/inject", body | self._scope(space, user), repeatable=True)

    @operation
    def check(
        self,
        tool: str,
        input: object = None,
        *,
        session: str | None = None,
        after: Sequence[str | EarlierCall] | None = None,
        error: str | bool | None = None,
        dry_run: bool | None = None,
        explain: bool | None = None,
        space: str | None = None,
        user: str | None = None,
    ) -> Steps[Check]:
        """Warnings for a call that is about to be made; with `error`, the known fixes for one that failed."""
        body = {
            "tool": tool,
            "input": input,
            "session": session,
            "after": after,
            "error": error,
            "dryRun": dry_run,
            "explain": explain,
        }
        # A learned block is given once: a repeat after a lost answer would let the call through unseen.
        return self._write("POST", "/v1/check", body | self._scope(space, user), repeatable=bool(error or dry_run))

    @operation
    def feedback(
        self,
        *,
        helpful: bool,
        injection: str | None = None,
        check: str | None = None,
        note: str | None = None,
        notes: Sequence[str] | None = None,
        text: str | None = None,
        space: str | None = None,
        user: str | None = None,
    ) -> Steps[FeedbackReceipt]:
        """Rates one of an injection, a check and a note, by its id."""
        body = {"helpful": helpful, "injection": injection, "check": check, "note": note, "notes": notes, "text": text}
        return self._write("POST", "/v1/feedback", body | self._scope(space, user), repeatable=True)

    @operation
    def digest(
        self, *, budget_bytes: int | None = None, space: str | None = None, user: str | None = None
    ) -> Steps[Digest]:
        """The reference page for a system prompt."""
        return self._get("/v1/digest", {"budgetBytes": budget_bytes, **self._scope(space, user)})

    @operation
    def put_scratchpad(
        self,
        name: str,
        *,
        goal: str | None = None,
        done: str | Sequence[str] | None = None,
        next: str | Sequence[str] | None = None,
        values: Mapping[str, object] | None = None,
        ttl_seconds: int | None = None,
        space: str | None = None,
        user: str | None = None,
    ) -> Steps[Scratchpad]:
        """Replaces the whole scratchpad."""
        body = {"goal": goal, "done": done, "next": next, "values": values, "ttlSeconds": ttl_seconds}
        return self._write("PUT", path_of("scratchpads", name), body | self._scope(space, user), repeatable=True)

    @operation
    def get_scratchpad(self, name: str, *, space: str | None = None, user: str | None = None) -> Steps[Scratchpad]:
        return self._get(path_of("scratchpads", name), self._scope(space, user))

    @operation
    def delete_scratchpad(self, name: str, *, space: str | None = None, user: str | None = None) -> Steps[Scratchpad]:
        return self._delete(path_of("scratchpads", name), self._scope(space, user))

    @listing
    def scratchpads(
        self, *, page_size: int | None = None, space: str | None = None, user: str | None = None
    ) -> PageReader[Scratchpad]:
        return self._pages("/v1/scratchpads", self._scope(space, user), page_size)
