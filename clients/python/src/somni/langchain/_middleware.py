"""Where LangChain and LangGraph call Somni."""

# Early 1.x releases of LangChain have no type parameters on the classes that are named here.
from __future__ import annotations

import time
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any, Generic, Literal, cast

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse
from langchain_core.language_models import LanguageModelInput
from langchain_core.messages import AnyMessage, BaseMessage, ToolCall, ToolMessage, convert_to_messages
from langchain_core.prompt_values import PromptValue
from langchain_core.runnables import Runnable, RunnableConfig, RunnableLambda
from langchain_core.tools import BaseTool
from langgraph.config import get_config
from langgraph.errors import GraphBubbleUp
from langgraph.prebuilt import ToolNode
from langgraph.prebuilt.tool_node import ToolCallRequest
from langgraph.runtime import get_runtime
from langgraph.types import Command

from .._client import Client
from .._json import plain, text_of
from .._steps import Steps, Wait, run, run_async
from ..types import Sensitivity
from ._messages import field_of, messages_in, result_in
from ._state import beyond_state, state_messages
from ._thread import S
from ._threads import Name, Parent, Threads, parent

ToolAnswer = ToolMessage | Command[Any]
Handler = Callable[[Any], Any]

# Where HumanInTheLoopMiddleware keeps a reviewer's edits, which it may apply after this middleware has seen the call.
EDITS_KEY = "hitl_edited_tool_calls"


class SomniMiddleware(AgentMiddleware[Any, Any], Generic[S]):
    """Gives an agent memory: it recalls for each task, checks each tool call, and logs the session.

    One instance serves any number of threads and users, with `invoke` and `ainvoke`, and with either client.
    """

    def __init__(
        self,
        client: Client[S],
        *,
        space: Name = None,
        user: Name = None,
        advice: Literal["attach", "stop-once"] = "attach",
        budget_bytes: int | None = None,
        subagent: bool = False,
        tags: Sequence[str] | None = None,
        sensitivity: Sensitivity | None = None,
    ) -> None:
        """
        Args:
            space: A name, or a function of the run's config and context. Default: the client's.
            user: The same. Default: `user_id` in the context or in `configurable`, or else the client's.
            advice: With "attach" an advised call runs, and the advice is shown with its result.
                With "stop-once" it is stopped, and runs if the model asks for it again.
            budget_bytes: The most memory for a task.
            subagent: Another agent writes this one's prompts. An agent that runs within a tool is known as one anyway.
        """
        if advice not in ("attach", "stop-once"):
            raise ValueError('advice must be "attach" or "stop-once".')
        super().__init__()
        self._stop_once = advice == "stop-once"
        self._budget_bytes = budget_bytes
        self._threads = Threads(
            client, space, user, subagent, {"tags": tags, "source": "langchain", "sensitivity": sensitivity}
        )
        self._harmless = partial(client._warnings.instead_of_raising, "A step of the agent goes without Somni.")

    def session(self, config: RunnableConfig, context: object = None) -> S:
        """The session of a run with this config and context, for its outcome and feedback."""
        if config.get("configurable", {}).get("thread_id") is None:
            raise ValueError("The config has no thread_id, so it names no session.")
        return self._threads.find(config, context, []).session

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        return run(self._agent_step(request, handler))

    async def awrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]]
    ) -> ModelResponse[Any]:
        return await run_async(self._agent_step(request, handler))

    def wrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], ToolAnswer], messages_key: str = "messages"
    ) -> ToolAnswer:
        return run(self._tool_step(request, handler, messages_key))

    async def awrap_tool_call(
        self,
        request: ToolCallRequest,
        handler: Callable[[ToolCallRequest], Awaitable[ToolAnswer]],
        messages_key: str = "messages",
    ) -> ToolAnswer:
        return await run_async(self._tool_step(request, handler, messages_key))

    def tool_node(
        self, tools: Sequence[BaseTool | Callable[..., Any]], *, messages_key: str = "messages", **options: Any
    ) -> ToolNode:
        """A ToolNode whose calls are checked and logged, for a graph that is built by hand."""
        return ToolNode(
            tools,
            messages_key=messages_key,
            wrap_tool_call=partial(self.wrap_tool_call, messages_key=messages_key),
            awrap_tool_call=partial(self.awrap_tool_call, messages_key=messages_key),
            **options,
        )

    def wrap_model(
        self, model: Runnable[LanguageModelInput, Any], *, messages_key: str = "messages"
    ) -> Runnable[LanguageModelInput, Any]:
        """The model with memory, for a graph's model node. Bind its tools first.

        Only human messages that the state holds under `messages_key` are logged as the user's words.
        """

        def steps(given: LanguageModelInput, invoke: Handler) -> Steps[Any]:
            listed = given.to_messages() if isinstance(given, PromptValue) else given
            messages = convert_to_messages([listed] if isinstance(listed, str) else listed)
            return self._model_step(None, messages, invoke, messages_key)

        def blocking(given: LanguageModelInput, config: RunnableConfig, **options: Any) -> Any:
            return run(steps(given, partial(model.invoke, config=config, **options)))

        async def awaiting(given: LanguageModelInput, config: RunnableConfig, **options: Any) -> Any:
            return await run_async(steps(given, partial(model.ainvoke, config=config, **options)))

        return RunnableLambda(blocking, awaiting, name="somni")

    def _agent_step(self, request: ModelRequest[Any], handler: Handler) -> Steps[ModelResponse[Any]]:
        def invoke(messages: list[AnyMessage]) -> Any:
            return handler(request.override(messages=messages))

        # What is logged comes from the state: other middleware may have put its own words into the request.
        return self._model_step(messages_in(request.state, "messages"), request.messages, invoke)

    def _model_step(
        self,
        agent_state: list[BaseMessage] | None,
        prompt: Sequence[BaseMessage],
        invoke: Handler,
        messages_key: str = "messages",
    ) -> Steps[Any]:
        thread = None
        in_agent = agent_state is not None
        with self._harmless():
            state = state_messages(get_config(), messages_key) if agent_state is None else agent_state
            written, own_loop = ([], []) if in_agent or not state else beyond_state(prompt, state)
            history = [*state, *own_loop] if in_agent or state else prompt
            thread = self._threads.find(get_config(), field_of(get_runtime(), "context"), history)
            thread.transcript.catch_up(history, sees_every_call=in_agent, in_state=bool(state))
            thread.transcript.prompted(written, history)
            prompt = yield from thread.with_memory(history, prompt, self._budget_bytes)
        started = time.monotonic()
        response = yield _calling(invoke, prompt)
        with self._harmless():
            if thread:
                answers = messages_in(response.result if in_agent else [response], "messages")
                self._threads.note_answers(thread, answers)
                thread.transcript.answered(answers, _milliseconds_since(started))
        return response

    def _tool_step(self, request: ToolCallRequest, handler: Handler, messages_key: str) -> Steps[ToolAnswer]:
        checked = None
        with self._harmless():
            history = messages_in(request.state, messages_key)
            thread = self._threads.find(request.runtime.config, request.runtime.context, history)
            call = thread.transcript.proposed(request.tool_call, history)
            made = _as_it_will_run(request)
            checked = yield from thread.check(made, history, self._stop_once)
        if checked is None:
            return cast(ToolAnswer, (yield _calling(handler, request)))
        advice, refusal = checked
        if refusal:
            with self._harmless():
                thread.transcript.ran(call, made, refusal, None)
            return refusal

        def report(answer: object) -> Steps[None]:
            with self._harmless():
                result = result_in(answer, made["id"], messages_key)
                thread.transcript.ran(call, made, result, _milliseconds_since(started))
                yield from thread.remark_on(call, made, result, advice)

        started = time.monotonic()
        outside = parent.set(Parent(thread.session._scope, thread.session.id, call.key))
        try:
            answer: ToolAnswer = yield _calling(handler, request)
        except GraphBubbleUp:
            # An interrupt is no failure. The call runs again when the thread is resumed.
            raise
        except Exception as error:
            yield from report(ToolMessage(text_of(error), tool_call_id=made["id"] or "", status="error"))
            raise
        finally:
            parent.reset(outside)
        yield from report(answer)
        return answer


def _calling(handler: Handler, argument: object) -> Wait:
    """The framework's handler is a plain function or a coroutine function, to match the driver."""
    return Wait(partial(handler, argument), partial(handler, argument))


def _as_it_will_run(request: ToolCallRequest) -> ToolCall:
    call = request.tool_call
    edit = (field_of(request.state, EDITS_KEY) or {}).get(call["id"]) or call
    # A copy, as the tool may change its arguments.
    return {"id": call["id"], "name": edit["name"], "args": plain(edit["args"])}


def _milliseconds_since(started: float) -> int:
    return round((time.monotonic() - started) * 1000)
