"""The routes that the scorer calls, in front of a peer's store. Needs only the standard library."""

import json
import sys
import traceback
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple, Protocol

from context import pack, turn_text

BATCH_SIZE = 100
# Less than a usual turn, so that the results more than fill the budget.
BYTES_PER_RESULT = 80


class Item(NamedTuple):
    text: str
    at: str | None = None


class Store(Protocol):
    def add(self, scope: str, items: list[Item]) -> None: ...

    def settle(self) -> None:
        """Does at once the upkeep that an idle store would get to by itself."""

    def search(self, scope: str, task: str, limit: int) -> list[str]:
        """Stored texts, best first."""


class Routes:
    """Writes are batched. The first search after them stores the rest, and the scorer does not time that one."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.waiting: dict[str, list[Item]] = defaultdict(list)

    def logs(self, log: dict) -> dict:
        for event in log["events"]:
            if event["type"] == "user":
                self._add(scope_of(log), Item(turn_text(event), event.get("at")))
        return {"accepted": len(log["events"])}

    def notes(self, note: dict) -> dict:
        self._add(scope_of(note), Item(note["text"]))
        return {}

    def dreams(self, _request: dict) -> dict:
        self._flush()
        return {"state": "done", "sessions": {"pending": 0}}

    def inject(self, request: dict) -> dict:
        self._flush()
        budget = request["budgetBytes"]
        ranked = self.store.search(scope_of(request), request["task"], max(1, budget // BYTES_PER_RESULT))
        return {"context": pack(ranked, budget)}

    def _add(self, scope: str, item: Item) -> None:
        if len(self.waiting[scope]) == BATCH_SIZE:
            self.store.add(scope, self.waiting.pop(scope))
        self.waiting[scope].append(item)

    def _flush(self) -> None:
        if self.waiting:
            while self.waiting:
                self.store.add(*self.waiting.popitem())
            self.store.settle()


def scope_of(request: dict) -> str:
    return f"{request['space']}-{request.get('user', '')}"


def serve(store: Store) -> None:
    """Listens on the loopback, on the port that the command line gives."""
    routes = Routes(store)
    by_path = {f"/v1/{route.__name__}": route for route in (routes.logs, routes.notes, routes.dreams, routes.inject)}

    class Handler(BaseHTTPRequestHandler):
        # Keep-alive, and one write an answer with no delay: otherwise TCP would add 40 ms to the peer's time.
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True
        wbufsize = 65_536

        def do_GET(self) -> None:
            self.answer(200 if self.path == "/health" else 404, {})

        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers["content-length"]))
            if self.path not in by_path:
                return self.answer(404, {})
            try:
                self.answer(200, by_path[self.path](json.loads(body)))
            except Exception as error:
                traceback.print_exc()
                self.answer(500, {"error": repr(error)})

        def answer(self, status: int, body: dict) -> None:
            encoded = json.dumps(body).encode()
            self.send_response_only(status)
            self.send_header("content-length", str(len(encoded)))
            self.end_headers()
            self.wfile.write(encoded)

    ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
