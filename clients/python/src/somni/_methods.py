"""Decorators that turn steps into a plain method on a blocking class, and into a coroutine on an async one."""

from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from functools import wraps
from types import MethodType
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, overload

from ._steps import Steps, run, run_async

P = ParamSpec("P")
T = TypeVar("T")

PageReader = Callable[[str | None], Steps[tuple[list[T], str | None]]]
"""Given a cursor, reads that page's items and the next cursor."""


class Blocking:
    pass


class Awaiting:
    pass


class _TwoWays:
    def __init__(self, blocking: Callable[..., Any], awaiting: Callable[..., Any]) -> None:
        self._blocking = blocking
        self._awaiting = awaiting

    def _bound(self, instance: object, owner: type) -> Any:
        function = self._awaiting if issubclass(owner, Awaiting) else self._blocking
        return function if instance is None else MethodType(function, instance)


class operation(_TwoWays, Generic[P, T]):
    def __init__(self, steps: Callable[Concatenate[Any, P], Steps[T]]) -> None:
        @wraps(steps)
        def blocking(instance: object, /, *args: P.args, **kwargs: P.kwargs) -> T:
            return run(steps(instance, *args, **kwargs))

        @wraps(steps)
        async def awaiting(instance: object, /, *args: P.args, **kwargs: P.kwargs) -> T:
            return await run_async(steps(instance, *args, **kwargs))

        super().__init__(blocking, awaiting)

    @overload
    def __get__(self, instance: Blocking, owner: type) -> Callable[P, T]: ...
    @overload
    def __get__(self, instance: Awaiting, owner: type) -> Callable[P, Coroutine[Any, Any, T]]: ...
    @overload
    def __get__(self, instance: None, owner: type) -> Callable[..., Any]: ...
    def __get__(self, instance: object, owner: type) -> Any:
        return self._bound(instance, owner)


class listing(_TwoWays, Generic[P, T]):
    """An iterator over a list, which fetches each page when it is reached."""

    def __init__(self, reader: Callable[Concatenate[Any, P], PageReader[T]]) -> None:
        @wraps(reader)
        def blocking(instance: object, /, *args: P.args, **kwargs: P.kwargs) -> Iterator[T]:
            read, cursor = reader(instance, *args, **kwargs), None
            while True:
                items, cursor = run(read(cursor))
                yield from items
                if not cursor:
                    return

        @wraps(reader)
        async def awaiting(instance: object, /, *args: P.args, **kwargs: P.kwargs) -> AsyncIterator[T]:
            read, cursor = reader(instance, *args, **kwargs), None
            while True:
                items, cursor = await run_async(read(cursor))
                for item in items:
                    yield item
                if not cursor:
                    return

        super().__init__(blocking, awaiting)

    @overload
    def __get__(self, instance: Blocking, owner: type) -> Callable[P, Iterator[T]]: ...
    @overload
    def __get__(self, instance: Awaiting, owner: type) -> Callable[P, AsyncIterator[T]]: ...
    @overload
    def __get__(self, instance: None, owner: type) -> Callable[..., Any]: ...
    def __get__(self, instance: object, owner: type) -> Any:
        return self._bound(instance, owner)
