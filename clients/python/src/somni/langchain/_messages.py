"""What LangChain's messages say."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage, convert_to_messages
from langgraph.types import Command

from .._json import text_of

# Begins the error of a stopped call, by which it is known again in a history.
STOPPED = "Somni stopped this call before it ran."

# For summaries without LangChain's own mark: those of earlier versions, and those that a graph's node writes.
SUMMARY = re.compile(r"\W*((here|this) is (a |the )?)?summary of (the )?(\w+ )?conversation\b", re.IGNORECASE)
REFUSAL = re.compile(r"User rejected the tool call|Tool call limit exceeded")
# Many tools return their error as if it were a result. A wrong yes costs only a request for fixes.
FAILURE = re.compile(
    r"""^\W*([\w.]*(error|exception)\s*[:(]|(error|fatal|failed|traceback)\b(?!["']: (null|none|false)))"""
    r"""|"(ok|success)": ?false|"exit_?code": ?[1-9]""",
    re.IGNORECASE,
)


def field_of(holder: object, name: str) -> Any:
    """A graph's state and context can be dictionaries, dataclasses or models."""
    return holder.get(name) if isinstance(holder, Mapping) else getattr(holder, name, None)


def messages_in(state: object, key: str) -> list[BaseMessage]:
    messages = state if isinstance(state, list) else field_of(state, key) or []
    return [message for message in messages if isinstance(message, BaseMessage)]


def words_of(message: BaseMessage) -> str:
    """Its text. Images and files are left out."""
    if isinstance(message.content, str):
        return message.content
    return "\n".join(filter(None, map(_words_of_block, message.content)))


def _words_of_block(block: str | dict[str, Any]) -> str:
    if isinstance(block, str):
        return block
    if block.get("type") == "json" or "type" not in block:
        return text_of(block.get("json", block))
    return text_of(block.get("text", "")) if block["type"] in ("text", "input_text", "output_text") else ""


def reasoning_of(message: AIMessage) -> str:
    return "\n".join(block.get("reasoning", "") for block in message.content_blocks if block["type"] == "reasoning")


def latest_turn(messages: Sequence[BaseMessage]) -> list[int]:
    """The places of what the user said last: one message, or several with no answer between them."""
    # A graph's state gives each message an id, so one without it was added by the node.
    has_ids = any(message.id for message in messages if isinstance(message, HumanMessage | ToolMessage))
    places: list[int] = []
    for place, message in reversed(list(enumerate(messages))):
        if isinstance(message, AIMessage) and places:
            break
        if is_users_word(message) and (message.id or not has_ids):
            places.insert(0, place)
    return places


def is_users_word(message: BaseMessage) -> bool:
    added_by_harness = "lc_source" in message.additional_kwargs
    return isinstance(message, HumanMessage) and not added_by_harness and not SUMMARY.match(words_of(message))


def recent_words(messages: Sequence[BaseMessage], most: int) -> list[str]:
    said = (words_of(message) for message in messages if isinstance(message, AIMessage) or is_users_word(message))
    return [words for words in said if words.strip()][-most:]


def was_stopped(result: ToolMessage) -> bool:
    """Whether a warning, a person or a limit answered in the tool's place."""
    return (
        words_of(result).startswith(STOPPED)
        or result.additional_kwargs.get("lc_source") == "hitl_interrupt_decision"
        or (result.status == "error" and bool(REFUSAL.match(words_of(result))))
    )


def has_failed(result: ToolMessage) -> bool:
    return not was_stopped(result) and (result.status == "error" or bool(FAILURE.search(words_of(result))))


def result_in(answer: object, call: str | None, key: str) -> ToolMessage:
    """A tool answers with a message, or with commands that hold it."""
    for item in answer if isinstance(answer, list) else [answer]:
        held = item
        if isinstance(item, Command):
            held = item.update if isinstance(item.update, list) else field_of(item.update, key)
        for message in held if isinstance(held, list) else [held]:
            if field_of(message, "tool_call_id") == call and isinstance(message, ToolMessage | dict):
                [result] = convert_to_messages([message])
                if isinstance(result, ToolMessage):
                    return result
    return ToolMessage("", tool_call_id=call or "")


def extended(message: BaseMessage, text: str) -> BaseMessage:
    """A copy that ends with the text."""
    content = message.content
    longer = f"{content}\n\n{text}" if isinstance(content, str) else [*content, {"type": "text", "text": text}]
    return message.model_copy(update={"content": longer})
