"""Logic is written once, as a generator that yields whatever must be waited for. Two drivers run it."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Generator
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar, cast

T = TypeVar("T")


@dataclass(frozen=True)
class Wait:
    """One wait, in both manners. Its result is sent into the generator, and its exception is thrown there."""

    blocking: Callable[[], Any]
    awaiting: Callable[[], Awaitable[Any]]


Steps = Generator[Wait, Any, T]


def sleep(seconds: float) -> Wait:
    return Wait(partial(time.sleep, seconds), partial(asyncio.sleep, seconds))


def in_thread(work: Callable[[], object]) -> Wait:
    return Wait(work, partial(asyncio.to_thread, work))


def run(steps: Steps[T]) -> T:
    resume = partial(steps.send, None)
    while True:
        try:
            wait = resume()
        except StopIteration as end:
            return cast(T, end.value)
        try:
            resume = partial(steps.send, wait.blocking())
        except BaseException as error:
            resume = partial(steps.throw, error)


async def run_async(steps: Steps[T]) -> T:
    resume = partial(steps.send, None)
    while True:
        try:
            wait = resume()
        except StopIteration as end:
            return cast(T, end.value)
        try:
            resume = partial(steps.send, await wait.awaiting())
        except BaseException as error:
            resume = partial(steps.throw, error)
