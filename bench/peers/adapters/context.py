"""How a turn is worded for a peer's store, and how the peer's results become a context."""

import re
from collections.abc import Iterable

DATED = re.compile(r"(\[\d{4}-\d\d-\d\d\]) (.*)", re.DOTALL)


def turn_text(event: dict) -> str:
    said = f"{event.get('speaker', event['type'])}: {event['text']}"
    return f"[{event['at'][:10]}] {said}" if "at" in event else said


def pack(ranked: Iterable[str], budget_bytes: int) -> str:
    """Whole texts, best first, passing over those that no longer fit. A day's date is written once."""
    days: dict[str, list[str]] = {"": []}
    left = budget_bytes
    for text in dict.fromkeys(ranked):
        dated = DATED.fullmatch(text)
        day, said = (f"{dated[1]}\n", dated[2]) if dated else ("", text)
        line = " ".join(said.split()) + "\n"
        cost = len((line if day in days else day + line).encode())
        if cost <= left:
            days.setdefault(day, []).append(line)
            left -= cost
    return "".join(day + "".join(days[day]) for day in sorted(days))
