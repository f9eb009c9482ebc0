"""Somni's part in one thread: its memory for the task, and its remarks on calls."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from langchain_core.messages import BaseMessage, HumanMessage, ToolCall, ToolMessage

from .._bounded import put_latest
from .._json import clip
from .._logs import digest_of
from .._render import render_warnings
from .._session import BaseSession, as_query
from .._steps import Steps
from ..types import CallWarning
from ._messages import STOPPED, extended, has_failed, latest_turn, recent_words, was_stopped, words_of
from ._transcript import Call, Transcript, answered_calls, key_of_said

S = TypeVar("S", bound=BaseSession)

RECENT_TURNS = 20
RECENT_CHARACTERS = 2000
MAX_REMARKS = 200

MAY_RETRY = "Change the call, or send it again unchanged if this does not apply:"
FORBIDDEN = "A rule forbids it, so do not send it again:"
KNOWN = "Known about this call from earlier sessions:"


class Thread(Generic[S]):
    """Somni's text is laid over each request to the model, so neither a checkpoint nor a summary comes to hold it."""

    def __init__(self, session: S, by_agent: bool) -> None:
        self.session = session
        self.transcript = Transcript(session, by_agent)
        self._recalled = ("", "")
        self._remarks: dict[str, str] = {}

    def with_memory(
        self, history: Sequence[BaseMessage], prompt: Sequence[BaseMessage], budget_bytes: int | None
    ) -> Steps[list[BaseMessage]]:
        """Each text keeps its place from step to step, so that the provider's prompt cache holds."""
        context = yield from self._context_for(history, budget_bytes)
        messages = list(prompt)
        for place, call, result in answered_calls(prompt):
            if remark := self._remarks.get(call.key):
                messages[place] = extended(result, remark)
        if not context:
            return messages
        asked = latest_turn(prompt) or [n for n, message in enumerate(prompt) if isinstance(message, HumanMessage)]
        if not asked:
            return [*messages, HumanMessage(context)]
        messages[asked[-1]] = extended(messages[asked[-1]], context)
        return messages

    def _context_for(self, history: Sequence[BaseMessage], budget_bytes: int | None) -> Steps[str]:
        """Recalls once a turn. When the user's words were summarised away, what was recalled for them stays."""
        recalled_for, context = self._recalled
        turn = latest_turn(history)
        if not turn and not recalled_for:
            turn = [n for n, message in enumerate(history) if isinstance(message, HumanMessage)][-1:]
        if not turn or (key := key_of_said(history, turn[-1])) == recalled_for:
            return context
        recent = [clip(words, RECENT_CHARACTERS) for words in recent_words(history[: turn[0]], RECENT_TURNS)]
        task = "\n".join(words_of(history[place]) for place in turn)
        recalled = yield from self.session._recall(task, {"recent": recent, "budgetBytes": budget_bytes})
        self._recalled = ("", "") if recalled is None else (key, recalled)
        return recalled or ""

    def check(
        self, call: ToolCall, history: Sequence[BaseMessage], stop_once: bool
    ) -> Steps[tuple[list[CallWarning], ToolMessage | None]]:
        """The warnings on a call, and the answer that stops it if one must."""
        self.transcript.note_earlier(history)
        warnings = yield from self.session._check(call["name"], call["args"], None)
        blocks = [warning for warning in warnings if warning["action"] == "block"]
        if not (blocks or (warnings and stop_once and not _was_stopped_before(call, history))):
            return warnings, None
        heading = MAY_RETRY if all(block.get("retry") for block in blocks) else FORBIDDEN
        return warnings, ToolMessage(
            f"{STOPPED}\n{render_warnings(warnings, heading)}",
            name=call["name"],
            tool_call_id=call["id"],
            status="error",
        )

    def remark_on(self, call: Call, made: ToolCall, result: ToolMessage, advice: list[CallWarning]) -> Steps[None]:
        """Keeps the advice, and after a failure the known fixes, to be shown with the result."""
        fixes: list[CallWarning] = []
        if has_failed(result):
            error = as_query(words_of(result)) or True
            fixes = yield from self.session._check(made["name"], made["args"], None, error)
        each_once = {warning["note"]: warning for warning in [*fixes, *advice]}
        self._remarks.pop(call.key, None)
        if each_once and not was_stopped(result):
            put_latest(self._remarks, call.key, render_warnings([*each_once.values()], KNOWN), MAX_REMARKS)


def _was_stopped_before(call: ToolCall, history: Sequence[BaseMessage]) -> bool:
    """Read from the history, so that it holds in a process that resumes the thread."""
    same = digest_of(call["name"], call["args"])
    return any(
        words_of(result).startswith(STOPPED) and digest_of(earlier.tool, earlier.input) == same
        for _, earlier, result in answered_calls(history)
    )
