"""Warnings as a model reads them."""

import re
import unicodedata
from collections.abc import Sequence

from .types import CallWarning

# The server strips this element from logs, so that memory is never evidence for memory.
TAG = "somni-memory"

# Unlike other invisible characters these stay, as emoji and several scripts need them.
JOINERS = "\u200c\u200d"

TAG_START = re.compile(rf"[<\uff1c\ufe64](?=[\s/\uff0f{JOINERS}]*{f'[{JOINERS}]*'.join(TAG)})", re.IGNORECASE)


def render_warnings(warnings: Sequence[CallWarning], heading: str = "Known from earlier sessions:") -> str:
    """Warnings as a text for the prompt. Empty when there are none."""
    return "\n".join([f"<{TAG}>", heading, *map(_line_of, warnings), f"</{TAG}>"]) if warnings else ""


def _line_of(warning: CallWarning) -> str:
    fix = warning.get("fix", "")
    is_given = fix.strip().removesuffix(".").lower() in warning["text"].lower()
    line = f"- {warning['text']}" + ("" if is_given else f" Fix: {fix}")
    if warning.get("confirm"):
        line += " (Ask a person before acting on this.)"
    # Stored text can end neither the line nor the element.
    return TAG_START.sub("&lt;", "".join(filter(_is_shown, " ".join(line.split()))))


def _is_shown(char: str) -> bool:
    return char in JOINERS or unicodedata.category(char) not in ("Cc", "Cf")
