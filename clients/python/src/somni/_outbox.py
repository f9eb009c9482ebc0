"""Sends logs from a background thread, and keeps them while Somni is away."""

import atexit
import multiprocessing.util
import threading
import time
from collections import Counter, deque
from collections.abc import Iterable
from dataclasses import replace

from ._connection import LONGEST_WAIT_SECONDS, Connection, backoff
from ._forks import PerProcess, instances
from ._health import Warnings, logger
from ._logs import REQUEST_LOGS, Part, request_for, take_batch
from ._steps import run
from .errors import SomniError
from .types import Skipped

EXIT_SECONDS = 3.0

_exiting = threading.Event()


class Outbox(PerProcess):
    """Its thread lives only while there is something to send."""

    def __init__(self, connection: Connection, warnings: Warnings, max_bytes: int) -> None:
        self._connection = connection
        self._warnings = warnings
        self._max_bytes = max_bytes
        super().__init__()

    def _start_afresh(self) -> None:
        self._changed = threading.Condition()
        self._queue: deque[Part] = deque()
        self._bytes = 0
        # Events by the serial of their parts, oldest first. It also counts the request that is under way.
        self._unsent: Counter[int] = Counter()
        self._serial = 0
        self._lost = False
        self._sending = False
        self._waiting = 0
        self._ends_with_child = False

    @property
    def unsent(self) -> int:
        with self._changed:
            return self._unsent.total()

    def add(self, parts: Iterable[Part]) -> None:
        with self._changed:
            self._serial += 1
            self._enqueue([replace(part, serial=self._serial) for part in parts])
            started = self._start()
        self._drop_excess()
        if not started:
            self._send_next()
        elif _exiting.is_set():
            self.close(EXIT_SECONDS)

    def wait(self, timeout: float) -> bool:
        """Whether all that is here now left in time. What other threads add meanwhile is not waited for."""
        with self._changed:
            last = self._serial
            self._waiting += 1
            self._changed.notify_all()
            try:
                return self._changed.wait_for(lambda: next(iter(self._unsent), last + 1) > last, timeout)
            finally:
                self._waiting -= 1

    def flush(self, timeout: float) -> bool:
        """Whether all that was recorded since the last flush has reached Somni."""
        emptied = self.wait(timeout)
        with self._changed:
            lost, self._lost = self._lost, False
        return emptied and not lost

    def close(self, timeout: float) -> bool:
        """Flushes, and gives up what is left."""
        delivered = self.flush(timeout)
        with self._changed:
            unsent = self.unsent
            self._release(self._queue)
            self._queue, self._bytes = deque(), 0
        if unsent:
            logger.warning("Events that Somni did not take in time are given up: %d.", unsent)
        self._connection.pools.close_blocking()
        return delivered

    def _enqueue(self, parts: list[Part]) -> None:
        for part in parts:
            self._queue.append(part)
            self._unsent[part.serial] += len(part.events)
            self._bytes += part.size

    def _drop_excess(self) -> None:
        with self._changed:
            dropped = []
            while self._bytes > self._max_bytes:
                dropped.append(self._queue.popleft())
                self._bytes -= dropped[-1].size
            if not dropped:
                return
            self._lost = True
            self._release(dropped)
        self._warnings.warn("Somni's oldest unsent events are dropped.", "The queue is full.")

    def _start(self) -> bool:
        if self._sending or not self._queue:
            return True
        if multiprocessing.parent_process() and not self._ends_with_child:
            # A child of multiprocessing may end without running atexit.
            multiprocessing.util.Finalize(None, _close_all, exitpriority=0)
            self._ends_with_child = True
        try:
            threading.Thread(target=self._send_all, name="somni-outbox", daemon=True).start()
        except RuntimeError:
            # No thread can start while the interpreter shuts down.
            return False
        self._sending = True
        return True

    def _send_all(self) -> None:
        failures = 0
        while True:
            with self._changed:
                if not self._queue:
                    self._sending = False
                    return
            error = self._send_next(alone=failures > 0 and failures % 4 == 0)
            failures = failures + 1 if error else 0
            if error:
                time.sleep(min(error.retry_after or backoff(0), LONGEST_WAIT_SECONDS))
                with self._changed:
                    # Whoever waits for the logs should not wait for a long pause too.
                    self._changed.wait_for(lambda: self._waiting or not self._queue, backoff(failures - 1))

    def _send_next(self, alone: bool = False) -> SomniError | None:
        """Sends a batch, and gives the error if it must be tried again.

        A part that is sent `alone` and fails goes to the back, so one that always fails holds up no other for good.
        """
        with self._changed:
            queue = self._queue
            batch = take_batch(queue, 1 if alone else REQUEST_LOGS)
            self._bytes -= sum(part.size for part in batch)
        if not batch:
            return None
        try:
            receipt = run(self._connection.attempt(request_for(batch), self._connection.timeout))
            self._settle(batch, receipt["skipped"])
        except SomniError as error:
            # A proxy may answer anything while Somni is being deployed.
            if error.retryable or (error.code == "bad_response" and error.status != 413):
                self._warnings.warn("Logs for Somni are kept, to be sent later.", error)
                self._put_back(batch, queue, last=alone and error.status == 500)
                return error
            self._settle(batch, error.skipped, None if error.skipped else error)
        except Exception as error:
            self._settle(batch, [], error)
        return None

    def _put_back(self, batch: list[Part], queue: deque[Part], last: bool) -> None:
        with self._changed:
            given_up = queue is not self._queue
            if given_up:
                self._release(batch)
                return
            if last:
                queue.extend(batch)
            else:
                queue.extendleft(reversed(batch))
            self._bytes += sum(part.size for part in batch)
        self._drop_excess()

    def _settle(self, batch: list[Part], skipped: list[Skipped], refusal: Exception | None = None) -> None:
        faults = [refusal] if refusal else []
        again: list[Part] = []
        for skip in skipped:
            part = batch[min(skip["line"], len(batch)) - 1]
            if skip.get("field", "").startswith("events[") and skip["code"] != "conflict" and len(part.events) > 1:
                # The server refuses a whole log for one bad event, which should cost no other.
                again += [replace(part, events=[event]) for event in part.events]
            elif skip["code"] != "discard":
                faults.append(SomniError(skip["reason"], code=skip["code"]))
        for fault in faults:
            self._warnings.warn("Somni refused events, which are dropped.", fault)
        with self._changed:
            self._lost = self._lost or bool(faults)
            self._enqueue(again)
            self._release(batch)

    def _release(self, parts: Iterable[Part]) -> None:
        for part in parts:
            self._unsent[part.serial] -= len(part.events)
            if not self._unsent[part.serial]:
                del self._unsent[part.serial]
        self._changed.notify_all()


@atexit.register
def _close_all() -> None:
    _exiting.set()
    deadline = time.monotonic() + EXIT_SECONDS
    for outbox in list(instances):
        if isinstance(outbox, Outbox):
            outbox.close(max(0, deadline - time.monotonic()))
