"""A forked child inherits locks that may be held, sockets that its parent reads, and no threads."""

import os
from abc import ABC, abstractmethod
from weakref import WeakSet


class PerProcess(ABC):
    """Holds state that a forked child must make anew."""

    def __init__(self) -> None:
        self._start_afresh()
        instances.add(self)

    @abstractmethod
    def _start_afresh(self) -> None: ...


instances: WeakSet[PerProcess] = WeakSet()


def _after_fork() -> None:
    for instance in list(instances):
        instance._start_afresh()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
