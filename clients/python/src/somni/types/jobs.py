"""Work that the server does after it has answered: dreams and erasures."""

from typing import Any, Literal, TypedDict

from .notes import NoteKind, NoteStatus

JobState = Literal["queued", "running", "done", "failed"]


class Budget(TypedDict, total=False):
    sessions: int
    seconds: float
    tokens: int


class SessionCounts(TypedDict):
    read: int
    skipped: int
    failed: int
    pending: int


class DreamReason(TypedDict):
    about: Literal["skipped", "failed", "pending", "refused", "unfinished"]
    reason: str
    count: int


class _UsageOptions(TypedDict, total=False):
    outputTokens: int
    costUsd: float | None


class Usage(_UsageOptions):
    seconds: float
    modelCalls: int
    tokens: int


class _ChangeOptions(TypedDict, total=False):
    user: str
    before: dict[str, str]
    edited: bool
    fields: list[dict[str, Any]]


class Change(_ChangeOptions):
    type: Literal[
        "add", "support", "revise", "merge", "supersede", "dispute", "retire", "promote", "pull", "demote", "expire"
    ]
    note: str
    version: int
    kind: NoteKind
    text: str
    status: NoteStatus
    reason: str


class _DreamOptions(TypedDict, total=False):
    replay: bool
    dryRun: bool
    model: dict[str, Any]
    held: int
    deleted: dict[str, int]
    finishedAt: str
    rolledBackBy: str


class DreamSummary(_DreamOptions):
    id: str
    space: str
    state: JobState | Literal["rolled_back"]
    cause: Literal["request", "schedule"]
    budget: dict[str, float]
    summary: str
    sessions: SessionCounts
    claims: dict[str, int]
    reasons: list[DreamReason]
    counts: dict[str, int]
    usage: Usage
    createdAt: str


class _RollbackOptions(TypedDict, total=False):
    rollback: dict[str, Any]


class Dream(DreamSummary, _RollbackOptions):
    changes: list[Change]


class ErasureReceipt(TypedDict):
    erasedAt: str
    backupsLapseAt: str | None


class _ErasureOptions(TypedDict, total=False):
    space: str
    finishedAt: str
    receipt: ErasureReceipt


class Erasure(_ErasureOptions):
    id: str
    type: Literal["erasure", "rollback", "resanitize", "reindex"]
    kind: Literal["session", "user", "space", "replay"]
    state: JobState
    summary: str
    counts: dict[str, int]
    author: str
    createdAt: str
