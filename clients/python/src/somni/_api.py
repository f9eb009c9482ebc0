"""The strict calls. Each raises SomniError when it fails."""

import time
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, Literal
from urllib.parse import quote

from ._base import Base
from ._connection import Request
from ._json import present, time_of
from ._methods import PageReader, listing, operation
from ._send import send_logs
from ._steps import Steps, sleep
from .errors import SomniError
from .types import (
    Action,
    Budget,
    Change,
    Check,
    Digest,
    Dream,
    DreamSummary,
    EarlierCall,
    Erasure,
    FeedbackReceipt,
    Injection,
    ItemKind,
    Log,
    MessagesLog,
    Note,
    NoteKind,
    NoteStatus,
    Receipt,
    Relation,
    Scratchpad,
    SessionState,
    SessionSummary,
    StoredSession,
    Trigger,
    WrittenNote,
)

FIRST_POLL_SECONDS = 0.05
SLOWEST_POLL_SECONDS = 1.0
NOT_GIVEN: Any = object()


class Api(Base):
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

    @operation
    def send(self, logs: Log | MessagesLog | Iterable[Log | MessagesLog], *, dry_run: bool = False) -> Steps[Receipt]:
        """Stores logs of any size. What was refused is in `skipped`; when no log was taken, it raises."""
        given: Iterable[Any] = [logs] if isinstance(logs, Mapping) else logs
        scoped = ({**log, **self._scope(log.get("space"), log.get("user"))} for log in given)
        return send_logs(self._connection, scoped, dry_run)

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
    def add_note(
        self,
        text: str,
        *,
        kind: NoteKind | None = None,
        tags: Sequence[str] | None = None,
        entities: Sequence[str] | None = None,
        relations: Sequence[Relation] | None = None,
        trigger: Trigger | None = None,
        fix: str | None = None,
        action: Action | None = None,
        once: bool | None = None,
        dry_run: bool | None = None,
        space: str | None = None,
        user: str | None = None,
    ) -> Steps[WrittenNote]:
        """Writes a note, or with a trigger a rule. With `once`, writing the same again stores nothing."""
        body = {
            "text": text,
            "kind": kind,
            "tags": tags,
            "entities": entities,
            "relations": relations,
            "trigger": trigger,
            "fix": fix,
            "action": action,
            "once": once,
            "dryRun": dry_run,
        }
        return self._write("POST", "/v1/notes", body | self._scope(space, user), repeatable=bool(once or dry_run))

    @operation
    def get_note(self, id: str, *, space: str | None = None, user: str | None = None) -> Steps[Note]:
        return self._get(_path("notes", id), self._scope(space, user))

    @operation
    def edit_note(
        self,
        id: str,
        *,
        version: int,
        text: str | None = None,
        tags: Sequence[str] | None = None,
        entities: Sequence[str] | None = None,
        relations: Sequence[Relation] | None = None,
        trigger: Trigger | None = None,
        fix: str | None = None,
        action: Action | None = None,
        pinned: bool | None = None,
        reason: str | None = None,
    ) -> Steps[Note]:
        """Edits and verifies a note, unless it has changed since `version`."""
        body = {
            "version": version,
            "text": text,
            "tags": tags,
            "entities": entities,
            "relations": relations,
            "trigger": trigger,
            "fix": fix,
            "action": action,
            "pinned": pinned,
            "reason": reason,
        }
        return self._write("PATCH", _path("notes", id), body)

    @operation
    def revoke_note(
        self, id: str, *, reason: str | None = None, space: str | None = None, user: str | None = None
    ) -> Steps[Note]:
        return self._delete(_path("notes", id), {"reason": reason, **self._scope(space, user)})

    @listing
    def notes(
        self,
        *,
        q: str | None = None,
        kind: NoteKind | None = None,
        status: NoteStatus | Literal["all"] | None = None,
        tags: Sequence[str] | None = None,
        page_size: int | None = None,
        space: str | None = None,
        user: str | None = None,
    ) -> PageReader[Note]:
        query = {"q": q, "kind": kind, "status": status, "tag": tags, **self._scope(space, user)}
        return self._pages("/v1/notes", query, page_size)

    @listing
    def note_versions(
        self, id: str, *, page_size: int | None = None, space: str | None = None, user: str | None = None
    ) -> PageReader[Note]:
        return self._pages(f"{_path('notes', id)}/versions", self._scope(space, user), page_size)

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
        return self._get(_path("sessions", session), self._scope(space, user))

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
        return self._write("PUT", _path("scratchpads", name), body | self._scope(space, user), repeatable=True)

    @operation
    def get_scratchpad(self, name: str, *, space: str | None = None, user: str | None = None) -> Steps[Scratchpad]:
        return self._get(_path("scratchpads", name), self._scope(space, user))

    @operation
    def delete_scratchpad(self, name: str, *, space: str | None = None, user: str | None = None) -> Steps[Scratchpad]:
        return self._delete(_path("scratchpads", name), self._scope(space, user))

    @listing
    def scratchpads(
        self, *, page_size: int | None = None, space: str | None = None, user: str | None = None
    ) -> PageReader[Scratchpad]:
        return self._pages("/v1/scratchpads", self._scope(space, user), page_size)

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
        return self._ended("dreams", id, timeout) if wait else self._get(_path("dreams", id), {})

    @listing
    def dreams(self, *, page_size: int | None = None, space: str | None = None) -> PageReader[DreamSummary]:
        return self._pages("/v1/dreams", {"space": self._scope(space, None).get("space")}, page_size)

    @listing
    def dream_changes(self, id: str, *, page_size: int | None = None) -> PageReader[Change]:
        """Every change of a dream. Its report holds only the first."""
        return self._pages(f"{_path('dreams', id)}/changes", {}, page_size)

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
        return self._ended("erasures", id, timeout) if wait else self._get(_path("erasures", id), {})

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

    def _ended(self, collection: str, id: str, timeout: float | None) -> Steps[Any]:
        started, pause = time.monotonic(), FIRST_POLL_SECONDS
        while (job := (yield from self._get(_path(collection, id), {})))["state"] in ("queued", "running"):
            if timeout is not None and time.monotonic() - started >= timeout:
                raise SomniError(f"{id} is still {job['state']} after {timeout:g} s, and goes on.", code="timeout")
            yield sleep(pause)
            pause = min(SLOWEST_POLL_SECONDS, 1.5 * pause)
        if job["state"] == "failed":
            raise SomniError(f"{id} failed: {job['summary']}", code="job_failed")
        return job


def _path(collection: str, id: str) -> str:
    if id in ("", ".", ".."):
        # Such a path would lead to another route.
        raise ValueError(f"A URL cannot hold the id {id!r}.")
    return f"/v1/{collection}/{quote(str(id), safe='')}"
