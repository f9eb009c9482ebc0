"""Notes, with their evidence and their triggers."""

from typing import Literal, TypedDict

NoteKind = Literal["fact", "preference", "pitfall", "procedure", "episode"]
NoteStatus = Literal["hypothesis", "verified", "disputed", "superseded", "expired", "quarantined", "revoked"]
Action = Literal["advise", "block"]


class Relation(TypedDict):
    subject: str
    predicate: str
    object: str


class Vocabulary(TypedDict):
    after: list[str]
    known: list[str]


class Condition(TypedDict, total=False):
    field: str
    has: str | list[str]
    hasAny: list[str]
    lacks: str
    runs: list[str]
    isAny: list[str]
    equals: str | float | bool | None
    startsWith: str
    missing: bool
    above: float
    below: float
    unknown: Vocabulary
    unbalanced: bool


class CallPattern(TypedDict):
    tool: str
    when: list[Condition]


class _TriggerOptions(TypedDict, total=False):
    when: list[Condition]
    after: str | CallPattern
    unlessAfter: str | CallPattern
    error: str | list[str]


class Trigger(_TriggerOptions):
    tool: str


class _CitationOptions(TypedDict, total=False):
    user: str
    corrected: bool


class Citation(_CitationOptions):
    stance: Literal["for", "against"]
    session: str
    event: str
    quote: str
    at: str


class TrackRecord(TypedDict):
    offered: int
    borneOut: int
    contradicted: int


class _BacktestOptions(TypedDict, total=False):
    byOutcome: bool


class Backtest(_BacktestOptions):
    calls: int
    failed: int
    succeeded: int


class Quality(TypedDict):
    score: float
    parts: dict[str, float | None]


class _ProcedureOptions(TypedDict, total=False):
    fallback: str


class Procedure(_ProcedureOptions):
    task: str
    steps: list[list[str]]


class _NoteOptions(TypedDict, total=False):
    user: str
    model: str
    episode: dict[str, str]
    procedure: Procedure
    trigger: Trigger
    fix: str
    action: Action
    backtest: Backtest
    validTo: str
    supersededBy: str
    pinned: bool
    expiresAt: str
    demoted: bool
    risk: Literal["high", "low"]
    share: float
    widenedFrom: list[str]
    merged: bool
    deletesAt: str


class Note(_NoteOptions):
    id: str
    version: int
    space: str
    visibility: Literal["user", "space", "tenant"]
    kind: NoteKind
    text: str
    status: NoteStatus
    confidence: float
    trust: Literal["assistant", "tool", "user", "outcome", "reviewer"]
    tags: list[str]
    entities: list[str]
    relations: list[Relation]
    evidence: list[Citation]
    sources: int
    record: TrackRecord
    validFrom: str
    supportedAt: str
    createdAt: str
    updatedAt: str
    author: str
    reason: str
    quality: Quality


class WrittenNote(Note, total=False):
    existed: bool
