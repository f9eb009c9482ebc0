"""Warnings as a model reads them."""

import re
from collections.abc import Sequence

from .types import CallWarning

# The server strips this element from logs, so that memory is never evidence for memory.
TAG = "somni-memory"

BLOCKED = "This call was stopped before it ran."
RETRY = "If it is right as it is, make the same call again."
ADVISED = "Advice on this call, from earlier sessions."
FAILED = "Known fixes, from earlier sessions."


def wrapped(heading: str, warnings: Sequence[CallWarning]) -> str:
    if not warnings:
        return ""
    return "\n".join([f"<{TAG}>", heading, *map(_line_of, warnings), f"</{TAG}>"])


def _line_of(warning: CallWarning) -> str:
    fix = warning.get("fix", "")
    line = f"- {warning['text']}" + (f" Fix: {fix}" if fix not in warning["text"] else "")
    if warning.get("confirm"):
        line += " (Ask a person before acting on this.)"
    # Stored text can end neither the line nor the element.
    return re.sub(rf"<(?=[\s/]*{TAG})", "&lt;", " ".join(line.split()), flags=re.IGNORECASE)
