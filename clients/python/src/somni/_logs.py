"""Logs as bytes, cut into requests that the server takes."""

import hashlib
import json
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ._connection import Request
from ._json import clip, encode, plain, present, text_of, time_of
from .types import Skipped

# Well below the server's limits, so that each request is answered soon.
REQUEST_BYTES = 1024 * 1024
REQUEST_EVENTS = 1000
REQUEST_LOGS = 200
MAX_EVENT_BYTES = 4 * 1024 * 1024
CLIPPED_CHARACTERS = 256 * 1024


@dataclass(frozen=True)
class Part:
    """Some events of a log. They are encoded already, so what the caller changes later is not sent."""

    head: Mapping[str, Any]
    events: list[bytes]
    line: int = 1
    serial: int = 0
    """Counts up in the outbox."""
    start: int = 0
    """The place of its first event in the whole log."""

    @cached_property
    def size(self) -> int:
        return len(encode(self.head)) + sum(map(len, self.events))

    @property
    def session(self) -> str:
        return digest_of(self.head.get("space", "default"), self.head.get("user"), self.head.get("session"))

    def encoded(self) -> bytes:
        if not self.events and "messages" in self.head:
            return encode(self.head)
        offset = self.head.get("offset", 0)
        moved = {"offset": offset + self.start} if self.start and isinstance(offset, int) else {}
        opening = encode({**self.head, **moved, "events": []}).removesuffix(b"]}")
        return opening + b",".join(self.events) + b"]}"

    def in_whole_log(self, skip: Skipped) -> Skipped:
        """Makes the server's word on this part point into what the caller gave."""

        def moved(text: str) -> str:
            return re.sub(r"^events\[(\d+)]", lambda place: f"events[{int(place[1]) + self.start}]", text)

        whole: Skipped = {**skip, "line": self.line, "reason": moved(skip["reason"])}
        if "field" in skip:
            whole["field"] = moved(skip["field"])
        return whole


def parts_of(log: Mapping[str, Any], line: int = 1) -> Iterator[Part]:
    head = present({name: plain(value) for name, value in log.items() if name != "events"})
    if "events" not in log and "messages" in log:
        # Only the server can tell where messages may be cut.
        yield Part(head, [], line)
        return
    events: list[bytes] = []
    start = size = 0
    for event in map(_encoded, _with_ids(log["events"], head.get("offset"))):
        if events and (len(events) == REQUEST_EVENTS or size + len(event) > REQUEST_BYTES):
            yield Part(head, events, line, start=start)
            events, start, size = [], start + len(events), 0
        events.append(event)
        size += len(event)
    yield Part(head, events, line, start=start)


def take_batch(queue: deque[Part], most: int = REQUEST_LOGS) -> list[Part]:
    """Takes the first part, and as many more as fit into one request."""
    batch: list[Part] = []
    size = events = 0
    while queue and len(batch) < most:
        size += queue[0].size
        events += len(queue[0].events)
        if batch and (size > REQUEST_BYTES or events > REQUEST_EVENTS):
            break
        batch.append(queue.popleft())
    return batch


def request_for(batch: Iterable[Part], dry_run: bool = False) -> Request:
    body = b"[" + b",".join(part.encoded() for part in batch) + b"]"
    return Request("POST", "/v1/logs", {"dryRun": dry_run or None}, body, repeatable=True)


def digest_of(*parts: object) -> str:
    return hashlib.sha256(json.dumps(plain(parts), sort_keys=True).encode()).hexdigest()[:32]


def _with_ids(events: Iterable[Mapping[str, Any]], offset: object) -> Iterator[dict[str, Any]]:
    """An event without an id gets one from its content and its time or position, so a log can be sent twice."""
    repeats: Counter[str] = Counter()
    for position, given in enumerate(events, offset if isinstance(offset, int) else 0):
        event = present({**given, "at": time_of(given.get("at"))})
        if event.get("type") == "tool_call":
            event.setdefault("input", {})
        if event.get("type") == "tool_result":
            event.setdefault("text", "")
        event.update({name: text_of(event[name]) for name in ("text", "expected") if name in event})
        if "id" not in event:
            moment = digest_of(event, None if "at" in event else position)
            event["id"] = f"{moment}-{repeats[moment]}"
            repeats[moment] += 1
        yield event


def _encoded(event: dict[str, Any]) -> bytes:
    whole = encode(event)
    if len(whole) <= MAX_EVENT_BYTES:
        return whole
    # No request could hold it, and the server would keep far less.
    long = (name for name in ("text", "expected", "input") if name in event)
    return encode(event | {name: clip(text_of(event[name]), CLIPPED_CHARACTERS) for name in long})
