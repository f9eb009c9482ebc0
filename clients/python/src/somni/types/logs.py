"""Logs as they are sent, and sessions as they are stored."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal, TypedDict

Sensitivity = Literal["normal", "short-term", "discard"]
SessionState = Literal["received", "clean", "skipped", "quarantined", "dreamed", "failed"]
TextType = Literal["user", "assistant", "system", "plan", "state"]
Rating = Literal["good", "bad"]


class _Measures(TypedDict, total=False):
    important: bool
    durationMs: float
    tokens: float
    costUsd: float


class _EventOptions(_Measures, total=False):
    id: str
    at: str | float | datetime


class _TextOptions(_EventOptions, total=False):
    speaker: str


class TextEvent(_TextOptions):
    type: TextType
    text: str


class ToolCallEvent(_EventOptions):
    type: Literal["tool_call"]
    call: str
    tool: str
    input: Any


class _ToolResultOptions(_EventOptions, total=False):
    error: bool
    blocked: bool


class ToolResultEvent(_ToolResultOptions):
    type: Literal["tool_result"]
    call: str
    text: str


class _FeedbackOptions(_EventOptions, total=False):
    text: str
    rating: Rating


class FeedbackEvent(_FeedbackOptions):
    type: Literal["feedback"]


class _OutcomeOptions(_EventOptions, total=False):
    text: str
    expected: str


class OutcomeEvent(_OutcomeOptions):
    type: Literal["outcome"]
    success: bool


Event = TextEvent | ToolCallEvent | ToolResultEvent | FeedbackEvent | OutcomeEvent


class _LogOptions(TypedDict, total=False):
    space: str
    user: str
    offset: int
    tags: Sequence[str]
    source: str
    sensitivity: Sensitivity


class Log(_LogOptions):
    session: str
    events: Sequence[Event]


class MessagesLog(_LogOptions):
    """A log whose messages are in any format that Somni reads."""

    session: str
    messages: Sequence[Any]


class _SkippedOptions(TypedDict, total=False):
    field: str


class Skipped(_SkippedOptions):
    line: int
    code: Literal["invalid_request", "forbidden", "conflict", "discard", "erasing"]
    reason: str


class Receipt(TypedDict):
    accepted: int
    duplicates: int
    sessions: int
    skipped: list[Skipped]
    format: str
    leftOut: dict[str, int]


class _StoredEventOptions(_Measures, total=False):
    text: str
    speaker: str
    call: str
    tool: str
    input: Any
    error: bool
    blocked: bool
    rating: Rating
    success: bool
    expected: str
    quarantined: str
    denied: bool


class StoredEvent(_StoredEventOptions):
    """A sanitized event. Its `type` says which other keys it has."""

    type: TextType | Literal["tool_call", "tool_result", "feedback", "outcome"]
    id: str
    at: str


class _SessionOptions(TypedDict, total=False):
    user: str
    source: str
    startedAt: str


class SessionSummary(_SessionOptions):
    space: str
    session: str
    state: SessionState
    reason: str
    eventCount: int
    tags: list[str]
    tools: list[str]
    marks: list[Literal["important", "correction", "feedback", "failure_or_rule"]]
    sensitivity: Sensitivity
    conflicts: list[str]
    receivedAt: str


class StoredSession(SessionSummary):
    events: list[StoredEvent]
