"""Tells what a graph's state holds from what a node put into its prompt."""

from collections.abc import Sequence
from contextlib import suppress

from langchain_core.messages import BaseMessage, HumanMessage, convert_to_messages
from langchain_core.runnables import RunnableConfig

from ._messages import is_users_word, words_of

# LangGraph has no public way for a runnable inside a node to read the state. Without this one, nothing is the user's.
READ = "__pregel_read"
# The channel of a state that is just a list.
ROOT = "__root__"


def state_messages(config: RunnableConfig, key: str) -> list[BaseMessage]:
    """Empty outside a graph, and when its state has no such key."""
    read = (config.get("configurable") or {}).get(READ)
    for channel in (key, ROOT):
        # The key may be missing, or hold something other than messages.
        with suppress(KeyError, NotImplementedError, ValueError):
            if read and isinstance(held := read(channel), list | tuple):
                # A bare text does not say who wrote it.
                return convert_to_messages(item for item in held if not isinstance(item, str))
    return []


def beyond_state(prompt: Sequence[BaseMessage], state: Sequence[BaseMessage]) -> tuple[list[str], list[BaseMessage]]:
    """What the node wrote in the user's role, and the answers and results of a loop that it runs by itself."""
    held = {_likeness(message) for message in state}
    is_held = [_likeness(message) in held for message in prompt]
    written = [words_of(message) for n, message in enumerate(prompt) if is_users_word(message) and not is_held[n]]
    asked = max((n for n, message in enumerate(prompt) if is_held[n] or isinstance(message, HumanMessage)), default=-1)
    return written, list(prompt[asked + 1 :])


def _likeness(message: BaseMessage) -> tuple[str, str | None, str]:
    """A node can keep a message's id and change its words, or keep its words and lose its id."""
    return message.type, None if isinstance(message, HumanMessage) else message.id, words_of(message)
