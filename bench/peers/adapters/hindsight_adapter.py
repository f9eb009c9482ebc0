"""Hindsight's own server, through its REST API. One bank a scope."""

import os
from urllib.parse import quote

import httpx
from routes import BYTES_PER_RESULT, Item, serve

# Fewer than English takes, so that the results more than fill the budget.
BYTES_PER_TOKEN = 2.5


class HindsightStore:
    def __init__(self) -> None:
        self.client = httpx.Client(
            base_url=f"{os.environ['HINDSIGHT_URL']}/v1/default/banks/",
            headers={"accept-encoding": "identity"},
            timeout=None,
        )

    def add(self, scope: str, items: list[Item]) -> None:
        self._post(scope, "memories", {"items": [{"content": item.text, "timestamp": item.at} for item in items]})

    def settle(self) -> None:
        pass

    def search(self, scope: str, task: str, limit: int) -> list[str]:
        request = {"query": task, "max_tokens": int(limit * BYTES_PER_RESULT / BYTES_PER_TOKEN)}
        return [result["text"] for result in self._post(scope, "memories/recall", request)["results"]]

    def _post(self, scope: str, path: str, body: dict) -> dict:
        response = self.client.post(f"{quote(scope, safe='')}/{path}", json=body)
        if response.is_error:
            raise RuntimeError(f"{path}: {response.status_code} {response.text}")
        return response.json()


serve(HindsightStore())
