"""What an agent reads: injections, warnings, the digest and scratchpads."""

from typing import Any, Literal, TypedDict

from .notes import Action, NoteKind, NoteStatus, TrackRecord

ItemKind = NoteKind | Literal["passage"]


class NoteSource(TypedDict):
    note: str
    version: int


class PassageSource(TypedDict):
    session: str
    event: str


class _InjectedItemOptions(TypedDict, total=False):
    guidance: bool
    confirm: bool


class InjectedItem(_InjectedItemOptions):
    id: str
    kind: ItemKind
    text: str
    score: float
    at: str
    standing: Literal["verified", "unconfirmed", "said", "outdated"]
    source: NoteSource | PassageSource


class ItemReasons(TypedDict):
    id: str
    bytes: int
    reasons: list[str]


class LeftOutItem(InjectedItem):
    bytes: int
    cause: Literal["budget", "repeat", "weak", "excluded", "holdout"]
    reason: str


class InjectionExplanation(TypedDict):
    items: list[ItemReasons]
    leftOut: list[LeftOutItem]


class _InjectionOptions(TypedDict, total=False):
    explanation: InjectionExplanation
    scratchpad: Literal["whole", "shortened", "omitted", "missing"]


class Injection(_InjectionOptions):
    id: str
    context: str
    bytes: int
    items: list[InjectedItem]
    omitted: int
    degraded: bool


class _EarlierCallOptions(TypedDict, total=False):
    input: Any


class EarlierCall(_EarlierCallOptions):
    tool: str


class _CallWarningOptions(TypedDict, total=False):
    fix: str
    retry: bool
    confirm: bool


class CallWarning(_CallWarningOptions):
    note: str
    text: str
    confidence: float
    action: Action


class WarningReasons(TypedDict):
    note: str
    reasons: list[str]


class LeftOutPitfall(TypedDict):
    note: str
    text: str
    cause: Literal["unmet", "limit", "holdout"]
    reason: str


class CheckExplanation(TypedDict):
    warnings: list[WarningReasons]
    leftOut: list[LeftOutPitfall]
    pitfalls: int


class _CheckOptions(TypedDict, total=False):
    explanation: CheckExplanation


class Check(_CheckOptions):
    id: str
    warnings: list[CallWarning]


class _DigestOptions(TypedDict, total=False):
    inTrial: int


class Digest(_DigestOptions):
    context: str
    bytes: int
    etag: str
    notes: list[str]
    truncated: bool


class _ScratchpadOptions(TypedDict, total=False):
    user: str
    goal: str
    done: str | list[str]
    next: str | list[str]
    values: dict[str, Any]


class Scratchpad(_ScratchpadOptions):
    name: str
    space: str
    updatedAt: str
    expiresAt: str


class MovedNote(TypedDict):
    note: str
    version: int
    was: NoteStatus
    status: NoteStatus
    confidence: float
    record: TrackRecord


class UnmovedNote(TypedDict):
    note: str
    reason: str


class FeedbackReceipt(TypedDict):
    moved: list[MovedNote]
    unmoved: list[UnmovedNote]
