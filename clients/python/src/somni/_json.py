"""Any Python value as JSON that the server takes. Tools get and return all sorts of things."""

import dataclasses
import json
import math
from collections.abc import Mapping, Sequence, Set
from datetime import date, datetime, time
from enum import Enum
from typing import Any

# The server takes 64 levels, and a log has a few of its own.
MAX_DEPTH = 48
# JavaScript would round a larger integer.
MAX_EXACT_INTEGER = 2**53


def plain(value: object, parents: tuple[int, ...] = ()) -> Any:
    """A copy made of JSON's own types. It never raises."""
    try:
        return _plain(value, parents)
    except Exception:
        return f"[{type(value).__name__}]"


def _plain(value: Any, parents: tuple[int, ...]) -> Any:
    if isinstance(value, Enum):
        return plain(value.value, parents)
    if value is None or isinstance(value, str | int | float | bytes | bytearray | memoryview | date | time):
        return _scalar(value)
    if id(value) in parents:
        return "[circular]"
    if len(parents) >= MAX_DEPTH:
        return "[too deep]"
    parents = (*parents, id(value))
    if isinstance(value, Mapping):
        return {text_of(key): plain(item, parents) for key, item in value.items()}
    if isinstance(value, Set):
        # In one order, so that the same set gives the same event in every process.
        return sorted((plain(item, parents) for item in value), key=repr)
    if isinstance(value, Sequence):
        return [plain(item, parents) for item in value]
    if dataclasses.is_dataclass(value):
        # A field that is kept out of the repr is often a secret.
        shown = (field.name for field in dataclasses.fields(value) if field.repr)
        return {name: plain(getattr(value, name), parents) for name in shown}
    # Pydantic's models, and NumPy's arrays and numbers.
    convert = getattr(value, "model_dump", None) or getattr(value, "tolist", None)
    return plain(convert(), parents) if convert else str(value)


def _scalar(value: object) -> object:
    if isinstance(value, bytes | bytearray | memoryview):
        return f"[{len(value)} bytes]"
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    if isinstance(value, int) and abs(value) > MAX_EXACT_INTEGER:
        return str(value)
    return value


def text_of(value: object) -> str:
    """A text as it is, an exception with its type, and anything else as JSON."""
    copy = plain(value)
    if isinstance(value, BaseException):
        return f"{type(value).__name__}: {copy}"
    return copy if isinstance(copy, str) else json.dumps(copy, ensure_ascii=False)


def encode(value: object) -> bytes:
    # A lone surrogate, as from a file name, has no UTF-8.
    return json.dumps(plain(value), ensure_ascii=False, separators=(",", ":")).encode(errors="replace")


def present(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def time_of(at: str | float | datetime | None) -> str | float | None:
    """A naive datetime is local time in Python, while the server would read it as UTC."""
    return at.astimezone().isoformat(timespec="milliseconds") if isinstance(at, datetime) else at


def clip(text: str, most: int) -> str:
    """Keeps the head and the tail, as the server does."""
    if len(text) <= most:
        return text
    return f"{text[: most // 2]}\n[{len(text) - most} characters cut]\n{text[-(most // 2) :]}"
