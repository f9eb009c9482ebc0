"""Logs a thread's messages, each once."""

import threading
import uuid
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, ToolCall, ToolMessage

from .._bounded import put_latest
from .._json import plain
from .._logs import digest_of
from .._session import BaseSession
from ._messages import STOPPED, latest_turn, reasoning_of, was_stopped, words_of

# An event with such an id may come again with less detail, as from a process that resumes a thread: the first stands.
READ_ID = "~read-"
CHANGED = "The call was changed before it ran."
MAX_KEYS = 500
MAX_OPEN_CALLS = 100


@dataclass(frozen=True)
class Call:
    key: str
    """The same in every process. Unlike the id, it is unique: some providers number their calls anew in each answer."""
    id: str
    tool: str
    input: Any

    @staticmethod
    def of(call: ToolCall, message_id: str | None) -> "Call":
        key = digest_of(message_id, call.get("id") or call)
        return Call(key, call.get("id") or key, call["name"], call["args"])

    def asked(self) -> dict[str, Any]:
        return {"type": "tool_call", "call": self.id, "tool": self.tool, "input": self.input}

    def answered(self, result: ToolMessage, stopped: bool = False) -> dict[str, Any]:
        event: dict[str, Any] = {"type": "tool_result", "call": self.id}
        words = words_of(result)
        if stopped or was_stopped(result):
            return event | {"text": STOPPED if words.startswith(STOPPED) else words, "blocked": True}
        # Without `error` the server judges by the text, which `status` does not.
        return event | {"text": words, "error": result.status == "error" or None}


def answered_calls(messages: Sequence[BaseMessage]) -> Iterator[tuple[int, Call, ToolMessage]]:
    """Each result, with its place and its call."""
    calls: dict[str, Call] = {}
    for place, message in enumerate(messages):
        if isinstance(message, AIMessage):
            calls |= {call.id: call for call in (Call.of(each, message.id) for each in message.tool_calls)}
        elif isinstance(message, ToolMessage) and message.tool_call_id in calls:
            yield place, calls[message.tool_call_id], message


def key_of_said(messages: Sequence[BaseMessage], place: int) -> str:
    """A message without an id is known by the answer before it, which trimming does not move."""
    message = messages[place]
    if message.id:
        return digest_of(message.id, words_of(message))
    answer = next((n for n in range(place, -1, -1) if isinstance(messages[n], AIMessage)), None)
    position = place if answer is None else (messages[answer].id or answer, place - answer)
    return digest_of(position, words_of(message))


class Transcript:
    """Events are logged as they happen. Earlier turns are not read again, so a history can be replayed or cut."""

    def __init__(self, session: BaseSession, by_agent: bool) -> None:
        self._session = session
        # A subagent's task is written by a model, and preferences must not be learned from it.
        self._asker = "system" if by_agent else "user"
        self._lock = threading.Lock()
        self._logged: dict[str, None] = {}
        self._open: dict[str, Call] = {}

    def catch_up(self, messages: Sequence[BaseMessage], sees_every_call: bool, in_state: bool = True) -> None:
        """Logs the user's latest words, and the results that did not come through the middleware."""
        asker = self._asker if in_state else "system"
        turn = latest_turn(messages)
        last_answer = max((n for n, message in enumerate(messages) if isinstance(message, AIMessage)), default=-1)
        newest = max([last_answer, *turn])
        with self._lock:
            answered = list(answered_calls(messages))
            # A caller that runs a tool itself may send the whole turn back, under new ids.
            turn_is_known = any(place > newest and call.id in self._open for place, call, _ in answered)
            under_way = bool(turn) and turn[-1] < last_answer
            if under_way and not turn_is_known:
                self._log_turn(messages, turn, asker)
            for place, call, result in answered:
                if place > newest or (place > last_answer and call.id in self._open):
                    never_ran = sees_every_call and result.status == "error"
                    self._log_result(self._open.pop(call.id, call), result, never_ran)
            if not under_way:
                self._log_turn(messages, turn, asker)

    def prompted(self, written: Sequence[str], messages: Sequence[BaseMessage]) -> None:
        """Logs what a node wrote in the user's role, once a turn."""
        turn = [key_of_said(messages, place) for place in latest_turn(messages)]
        with self._lock:
            self._log({digest_of(turn, text): {"type": "system", "text": text} for text in written if text.strip()})

    def note_earlier(self, messages: Sequence[BaseMessage]) -> None:
        """Tells the session of calls that another process made, since rules can ask what came earlier."""
        with self._lock:
            for _, call, result in answered_calls(messages):
                if f"{call.key}-result" not in self._logged:
                    past = replace(call, id=call.key)
                    self._session._earlier.note([past.asked(), past.answered(result)])

    def answered(self, messages: Sequence[BaseMessage], duration_ms: float) -> None:
        """Logs what the model gave."""
        with self._lock:
            for message in messages:
                if isinstance(message, AIMessage):
                    self._log_answer(message, duration_ms)
            for _, call, result in answered_calls(messages):
                self._log_result(self._open.pop(call.id, call), result)

    def proposed(self, call: ToolCall, messages: Sequence[BaseMessage]) -> Call:
        """The call as the model asked for it."""
        if known := self._open.get(call.get("id") or ""):
            return known
        for message in reversed(messages):
            for asked in message.tool_calls if isinstance(message, AIMessage) else ():
                if asked.get("id") == call.get("id"):
                    return Call.of(asked, message.id)
        return Call.of(call, None)

    def ran(self, proposed: Call, made: ToolCall, result: ToolMessage, duration_ms: float | None) -> None:
        """A call that was edited, or is run again, is logged as one more call, so each result has its own input."""
        with self._lock:
            self._open.pop(proposed.id, None)
            call = proposed
            if (made["name"], plain(made["args"])) != (proposed.tool, plain(proposed.input)):
                self._log_result(proposed, ToolMessage(CHANGED, tool_call_id=proposed.id), stopped=True)
            if f"{proposed.key}-result" in self._logged:
                key = uuid.uuid4().hex
                call = Call(key, f"{proposed.id}-{key[:8]}", made["name"], made["args"])
            self._log_result(call, result, duration_ms=duration_ms)

    def _log_turn(self, messages: Sequence[BaseMessage], turn: list[int], asker: str) -> None:
        for place in turn:
            if (words := words_of(messages[place])).strip():
                event = {"type": asker, "text": words, "speaker": messages[place].name or None}
                self._log({key_of_said(messages, place): event})

    def _log_answer(self, message: AIMessage, duration_ms: float) -> None:
        texts = {"plan": reasoning_of(message), "assistant": words_of(message)}
        events: dict[str, dict[str, Any]] = {
            digest_of(message.id, kind, text): {"type": kind, "text": text}
            for kind, text in texts.items()
            if text.strip()
        }
        for asked in message.tool_calls:
            # A copy, as a reviewer's edit may change the message in place.
            call = Call.of({**asked, "args": plain(asked["args"])}, message.id)
            put_latest(self._open, call.id, call, MAX_OPEN_CALLS)
            events[call.key] = call.asked()
        usage = message.usage_metadata
        tokens = usage["input_tokens"] + usage["output_tokens"] if usage else None
        next(iter(events.values()), {}).update(tokens=tokens, durationMs=duration_ms)
        self._log(events)

    def _log_result(
        self, call: Call, result: ToolMessage, stopped: bool = False, duration_ms: float | None = None
    ) -> None:
        answer = call.answered(result, stopped) | {"durationMs": duration_ms}
        self._log({call.key: call.asked(), f"{call.key}-result": answer})

    def _log(self, events: dict[str, dict[str, Any]]) -> None:
        new: list[Any] = [{"id": READ_ID + key, **event} for key, event in events.items() if self._is_new(key)]
        self._session.record(*new)

    def _is_new(self, key: str) -> bool:
        known = key in self._logged
        put_latest(self._logged, key, None, MAX_KEYS)
        return not known
