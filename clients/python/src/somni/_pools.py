"""The only code that touches the network."""

import asyncio
import ssl
import threading
from collections.abc import AsyncGenerator
from concurrent.futures import Future
from functools import partial

import httpx

from ._forks import PerProcess
from ._steps import Wait


class Pools(PerProcess):
    """Connections for all threads, and for each event loop its own, as they cannot move between loops."""

    def __init__(self, verify: ssl.SSLContext | None) -> None:
        self._verify = verify or httpx.create_ssl_context()
        super().__init__()

    def _start_afresh(self) -> None:
        self._lock = threading.Lock()
        self._blocking: httpx.Client | None = None
        self._by_loop: dict[asyncio.AbstractEventLoop, tuple[httpx.AsyncClient, AsyncGenerator[None, None]]] = {}

    def exchange(self, request: httpx.Request, timeout: float) -> Wait:
        """Gives the response, or raises one of httpx's errors. `timeout` is for the whole exchange."""
        request.extensions["timeout"] = httpx.Timeout(timeout).as_dict()
        return Wait(partial(self._send, request, timeout), partial(self._send_async, request, timeout))

    def close(self) -> Wait:
        return Wait(self.close_blocking, self._close_async)

    def _send(self, request: httpx.Request, timeout: float) -> httpx.Response:
        # httpx limits each read, and neither a name's look-up nor an answer that trickles. So a thread sends it.
        with self._lock:
            client = self._blocking = self._blocking or httpx.Client(verify=self._verify)
        answer: Future[httpx.Response] = Future()

        def send() -> None:
            try:
                answer.set_result(client.send(request))
            except Exception as error:
                answer.set_exception(error)

        sender = threading.Thread(target=send, name="somni-request", daemon=True)
        try:
            sender.start()
        except RuntimeError:
            # No thread can start while the interpreter shuts down.
            return client.send(request)
        sender.join(timeout)
        if not answer.done():
            raise httpx.TimeoutException("")
        return answer.result()

    async def _send_async(self, request: httpx.Request, timeout: float) -> httpx.Response:
        loop = asyncio.get_running_loop()
        if loop not in self._by_loop:
            client = httpx.AsyncClient(verify=self._verify)
            lease = self._lease(loop, client)
            self._by_loop[loop] = (client, lease)
            await anext(lease)
        try:
            return await asyncio.wait_for(self._by_loop[loop][0].send(request), timeout)
        except asyncio.TimeoutError:
            raise httpx.TimeoutException("") from None

    async def _lease(self, loop: asyncio.AbstractEventLoop, client: httpx.AsyncClient) -> AsyncGenerator[None, None]:
        """A loop that ends closes its unfinished generators, and with this one its connections."""
        try:
            yield
        finally:
            self._by_loop.pop(loop, None)
            await client.aclose()

    def close_blocking(self) -> None:
        with self._lock:
            client, self._blocking = self._blocking, None
        if client:
            client.close()

    async def _close_async(self) -> None:
        self.close_blocking()
        if held := self._by_loop.get(asyncio.get_running_loop()):
            await held[1].aclose()
