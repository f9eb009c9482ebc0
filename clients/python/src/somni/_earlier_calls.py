"""What a session has called so far, for triggers with `after` and `unlessAfter`."""

from collections.abc import Iterable, Mapping
from typing import Any

from ._bounded import put_latest
from ._json import encode, plain
from .types import EarlierCall

MAX_CALLS = 1000
WHOLE_CALLS = 50
MAX_INPUT_BYTES = 4096


class EarlierCalls:
    """A call counts once it has a result that is not `blocked`. Each step is atomic, so threads need no lock."""

    def __init__(self) -> None:
        self._open: dict[str, EarlierCall] = {}
        self._made: dict[object, EarlierCall] = {}
        self._tools: dict[str, None] = {}

    def note(self, events: Iterable[Mapping[str, Any]]) -> None:
        for event in events:
            name = str(event.get("call"))
            if event.get("type") == "tool_call" and event.get("tool"):
                call: EarlierCall = {"tool": str(event["tool"])}
                if len(encode(event.get("input"))) <= MAX_INPUT_BYTES:
                    call["input"] = plain(event.get("input"))
                put_latest(self._open, name, call, MAX_CALLS)
            elif event.get("type") == "tool_result":
                made = self._open.pop(name, None)
                if made and not event.get("blocked"):
                    put_latest(self._made, encode(made), made, WHOLE_CALLS)
                    put_latest(self._tools, made["tool"], None, MAX_CALLS)

    def listed(self) -> list[str | EarlierCall]:
        """The latest calls in full, and the names of tools that were called only before those."""
        whole = list(self._made.values())
        known = {call["tool"] for call in whole}
        return [*(tool for tool in list(self._tools) if tool not in known), *whole]
