"""Writes and reads notes."""

from collections.abc import Sequence
from typing import Literal

from .._methods import PageReader, listing, operation
from .._steps import Steps
from ..types import (
    Action,
    Note,
    NoteKind,
    NoteStatus,
    Relation,
    Trigger,
    WrittenNote,
)
from ._routes import Routes, path_of


class NoteCalls(Routes):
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
        return self._get(path_of("notes", id), self._scope(space, user))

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
        return self._write("PATCH", path_of("notes", id), body)

    @operation
    def revoke_note(
        self, id: str, *, reason: str | None = None, space: str | None = None, user: str | None = None
    ) -> Steps[Note]:
        return self._delete(path_of("notes", id), {"reason": reason, **self._scope(space, user)})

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
        return self._pages(f"{path_of('notes', id)}/versions", self._scope(space, user), page_size)
