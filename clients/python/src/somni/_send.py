"""Sends logs in as many requests as they need, and adds up the receipts."""

from collections import Counter, deque
from collections.abc import Iterable, Mapping
from typing import Any

from ._connection import Connection
from ._logs import parts_of, request_for, take_batch
from ._steps import Steps
from .errors import SomniError
from .types import Receipt


def send_logs(connection: Connection, logs: Iterable[Mapping[str, Any]], dry_run: bool) -> Steps[Receipt]:
    queue = deque(part for line, log in enumerate(logs, 1) for part in parts_of(log, line))
    left_out: Counter[str] = Counter()
    total: Receipt = {"accepted": 0, "duplicates": 0, "sessions": 0, "skipped": [], "format": "somni", "leftOut": {}}
    sessions: set[str] = set()
    while batch := take_batch(queue):
        try:
            receipt = yield from connection.call(request_for(batch, dry_run))
        except SomniError as error:
            if not error.skipped:
                raise
            receipt = {"accepted": 0, "duplicates": 0, "skipped": error.skipped}
        total["accepted"] += receipt["accepted"]
        total["duplicates"] += receipt["duplicates"]
        total["skipped"] += [batch[skip["line"] - 1].in_whole_log(skip) for skip in receipt["skipped"]]
        total["format"] = receipt.get("format", total["format"])
        left_out.update(receipt.get("leftOut"))
        refused = {skip["line"] for skip in receipt["skipped"] if skip["code"] in ("invalid_request", "forbidden")}
        sessions.update(part.session for line, part in enumerate(batch, 1) if line not in refused)
    if total["skipped"] and not (sessions or total["accepted"] or total["duplicates"]):
        first = total["skipped"][0]
        raise SomniError(
            f"log {first['line']}: {first['reason']}",
            code=first["code"],
            status=403 if first["code"] == "forbidden" else 400,
            field=first.get("field"),
            skipped=total["skipped"],
        )
    return {**total, "sessions": len(sessions), "leftOut": dict(left_out)}
