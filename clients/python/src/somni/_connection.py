"""One request to the API, with its retries."""

import random
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from typing import Any

import httpx

from ._json import encode, present
from ._pools import Pools
from ._steps import Steps, sleep
from .errors import SomniError

FIRST_BACKOFF_SECONDS = 0.25
LONGEST_WAIT_SECONDS = 30.0


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    query: Mapping[str, Any] = field(default_factory=dict)
    body: object = None
    """Bytes are sent as they are, and anything else as JSON."""
    repeatable: bool = False
    """Whether it may be sent again when nobody knows if the server acted on it."""


@dataclass(frozen=True)
class Connection:
    url: str
    key: Callable[[], str]
    role: str | None
    timeout: float
    retries: int
    pools: Pools

    def call(self, request: Request) -> Steps[Any]:
        attempt = 0
        while True:
            try:
                return (yield from self.attempt(request, self.timeout))
            except SomniError as error:
                wait = backoff(attempt) if error.retry_after is None else error.retry_after
                if attempt >= self.retries or wait > LONGEST_WAIT_SECONDS or not _may_repeat(request, error):
                    raise
            attempt += 1
            yield sleep(wait)

    def attempt(self, request: Request, timeout: float) -> Steps[Any]:
        body = request.body
        headers = {
            "authorization": f"Bearer {self._present_key()}",
            "accept": "application/json",
            "content-type": None if body is None else "application/json",
            "somni-role": self.role,
        }
        sent = httpx.Request(
            request.method,
            httpx.URL(self.url + request.path).copy_merge_params(present(request.query)),
            headers=present(headers),
            content=body if body is None or isinstance(body, bytes) else encode(body),
        )
        try:
            response = yield self.pools.exchange(sent, timeout)
        except httpx.TimeoutException as cause:
            raise SomniError(f"Somni gave no answer within {timeout:g} s.", code="timeout") from cause
        except httpx.HTTPError as cause:
            detail = f"Somni cannot be reached at {self.url}: {cause or type(cause).__name__}"
            raise SomniError(detail, code="unreachable") from cause
        return _result_of(response)

    def _present_key(self) -> str:
        try:
            key = self.key().strip()
        except Exception as cause:
            # A provider of tokens can be away for a while too.
            raise SomniError(f"The `key` function raised {type(cause).__name__}.", code="unreachable") from cause
        if not (key and key.isascii() and key.isprintable()):
            # httpx would refuse it with a message that quotes it.
            raise SomniError("The `key` function gave no key.", code="unauthorized")
        return key


def backoff(attempt: int) -> float:
    """Doubles, and is spread so that clients that failed together do not return together."""
    return min(LONGEST_WAIT_SECONDS, FIRST_BACKOFF_SECONDS * 2.0 ** min(attempt, 16)) * random.uniform(0.5, 1)


def _may_repeat(request: Request, error: SomniError) -> bool:
    never_sent = isinstance(error.__cause__, httpx.ConnectError | httpx.ConnectTimeout | httpx.PoolTimeout)
    turned_away = error.status == 429 or error.code == "busy"
    return never_sent or turned_away or (request.repeatable and error.retryable)


def _result_of(response: httpx.Response) -> Any:
    try:
        body = response.json()
    except ValueError:
        body = None
    status, retry_after = response.status_code, _seconds_of(response.headers.get("retry-after"))
    if response.is_success and isinstance(body, dict):
        return body
    if isinstance(body, dict) and isinstance(body.get("code"), str) and isinstance(body.get("detail"), str):
        remedy = " Set `key` or SOMNI_API_KEY to one of the server's keys." if status == 401 else ""
        raise SomniError(
            body["detail"] + remedy,
            code=body["code"],
            status=status,
            field=body.get("field"),
            skipped=body.get("skipped") or (),
            retry_after=retry_after,
        )
    detail = f"The answer (HTTP {status}) is not Somni's. Check the URL, and that Somni runs there."
    raise SomniError(detail, code="bad_response", status=status, retry_after=retry_after)


def _seconds_of(retry_after: str | None) -> float | None:
    """The header holds seconds or a date."""
    if retry_after is None:
        return None
    try:
        if retry_after.isdigit():
            return float(retry_after)
        return max(0.0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    except ValueError:
        return None
