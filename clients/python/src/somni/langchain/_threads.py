"""Which session, and whose, a step of a graph belongs to."""

import threading
import uuid
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Generic

from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.runnables import RunnableConfig

from .._bounded import put_latest
from .._client import Client
from .._forks import PerProcess
from .._logs import digest_of
from ._messages import field_of
from ._thread import S, Thread
from ._transcript import key_of_said

Name = str | Callable[[RunnableConfig, Any], object] | None
"""A fixed name, or a function of a run's config and context."""

USER_FIELDS = ("user_id", "user", "userId", "langgraph_auth_user_id")
MAX_THREADS = 1000
MAX_ANSWERS = 10_000


@dataclass(frozen=True)
class Parent:
    """The call within which a subagent runs."""

    scope: dict[str, str]
    session: str
    call: str


parent: ContextVar[Parent | None] = ContextVar("somni_parent", default=None)


class Threads(PerProcess, Generic[S]):
    """Holds the latest threads. One that was dropped goes on as if another process had resumed it."""

    def __init__(self, client: Client[S], space: Name, user: Name, subagent: bool, log_options: dict[str, Any]) -> None:
        self._client = client
        self._space = space
        self._user = user
        self._subagent = subagent
        self._log_options = log_options
        super().__init__()

    def _start_afresh(self) -> None:
        self._lock = threading.Lock()
        self._threads: dict[str, Thread[S]] = {}
        self._sessions_by_answer: dict[str, str] = {}

    def find(self, config: RunnableConfig, context: object, messages: Sequence[BaseMessage]) -> Thread[S]:
        settings = config.get("configurable") or {}
        above = parent.get()
        user = _user_in(context, settings) if self._user is None else _resolved(self._user, config, context)
        if user is None and above:
            user = above.scope.get("user")
        scope = self._client._scope(_resolved(self._space, config, context), user)
        # A parent that has no Somni shows only in the path of nodes.
        outer_tools = [node for node in settings.get("checkpoint_ns", "").split("|")[:-1] if node.startswith("tools:")]
        with self._lock:
            if above:
                session = f"{above.session[:160]}/{digest_of(above.session, above.call)}"
            elif settings.get("thread_id") is None:
                session = self._unnamed(scope, messages)
            else:
                session = str(settings["thread_id"]) + (f"/{digest_of(outer_tools)}" if outer_tools else "")
            key = digest_of(scope, session)
            thread = self._threads.get(key) or Thread(
                self._client.session(session, **scope, **self._log_options),
                by_agent=bool(self._subagent or above or outer_tools),
            )
            put_latest(self._threads, key, thread, MAX_THREADS)
            return thread

    def note_answers(self, thread: Thread[S], answers: Sequence[BaseMessage]) -> None:
        with self._lock:
            for answer in answers:
                key = digest_of(thread.session._scope, answer.id)
                put_latest(self._sessions_by_answer, key, thread.session.id, MAX_ANSWERS)

    def _unnamed(self, scope: dict[str, str], messages: Sequence[BaseMessage]) -> str:
        """Without a thread id, a conversation is known by its last answer, or else by its first message."""
        answer = next((message for message in reversed(messages) if isinstance(message, AIMessage)), None)
        if answer and answer.id and (known := self._sessions_by_answer.get(digest_of(scope, answer.id))):
            return known
        first = next((place for place, message in enumerate(messages) if message.id and message.type != "system"), None)
        return str(uuid.uuid4()) if first is None else key_of_said(messages, first)


def _resolved(name: Name, config: RunnableConfig, context: object) -> str | None:
    value = name(config, context) if callable(name) else name
    return None if value is None else _as_id(value)


def _user_in(*holders: object) -> str | None:
    found = (field_of(holder, field) for holder in holders for field in USER_FIELDS)
    return next((_as_id(user) for user in found if user is not None), None)


def _as_id(value: object) -> str:
    id = value if isinstance(value, str | int | uuid.UUID) else field_of(value, "id")
    if id is None:
        # Going on with no user would show this one's words to the whole space.
        raise TypeError(f"A {type(value).__name__} is no id. Give SomniMiddleware a `user` function that returns one.")
    return str(id)
