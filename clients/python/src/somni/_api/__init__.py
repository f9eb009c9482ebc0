"""The strict calls, grouped as their types are. Each raises SomniError when it fails."""

from ._context import ContextCalls
from ._jobs import JobCalls
from ._logs import LogCalls
from ._notes import NoteCalls


class Api(LogCalls, ContextCalls, NoteCalls, JobCalls):
    pass
