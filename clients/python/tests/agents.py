"""A scripted model and its tools, in the real framework."""

import asyncio
import uuid
from collections.abc import Callable
from typing import Any

from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.tools import ToolException, tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import tools_condition
from support import NO_COLUMN, RIGHT, WRONG


class Scripted(BaseChatModel):
    script: Callable
    prompts: Any

    @property
    def _llm_type(self):
        return "scripted"

    def bind_tools(self, tools, **_):
        return self

    def _generate(self, messages, stop=None, run_manager=None, **_):
        self.prompts.append(messages)
        answer = self.script(messages)
        answer = AIMessage(answer) if isinstance(answer, str) else answer
        answer.usage_metadata = {"input_tokens": 100, "output_tokens": 11, "total_tokens": 111}
        return ChatResult(generations=[ChatGeneration(message=answer)])


def model(script):
    return Scripted(script=script, prompts=[])


def answering(*answers):
    left = iter(answers)
    return model(lambda _: next(left))


def calling(*inputs, name="sql", id=None):
    return AIMessage("", tool_calls=[{"name": name, "args": args, "id": id or uuid.uuid4().hex} for args in inputs])


def analyst(messages):
    """Guesses the column, unless its prompt names the right one, and looks again after an error."""
    last = messages[-1]
    if last.type == "tool":
        return calling(RIGHT) if last.status == "error" else "The sum is 4210.50."
    return calling(RIGHT if "amount_cents" in last.text else WRONG)


def sql_tool(ran):
    @tool
    def sql(query: str) -> str:
        """Runs a query."""
        ran.append({"query": query})
        if "total" in query:
            raise ToolException(NO_COLUMN)
        return "421050"

    sql.handle_tool_error = True
    return sql


def ready_made(llm, tools, memory, others=(), saver=None):
    return create_agent(llm, tools, middleware=[*others, memory], checkpointer=saver or InMemorySaver())


def hand_built(llm, tools, memory):
    remembering = memory.wrap_model(llm.bind_tools(tools))
    graph = StateGraph(MessagesState)
    graph.add_node("model", (lambda state: state["messages"]) | remembering | (lambda answer: {"messages": [answer]}))
    graph.add_node("tools", memory.tool_node(tools))
    graph.add_edge(START, "model").add_conditional_edges("model", tools_condition).add_edge("tools", "model")
    return graph.compile(checkpointer=InMemorySaver())


def config(thread, **more):
    return {"configurable": {"thread_id": thread, **more}}


def ask(agent, given, thread, is_async=False, **more):
    given = {"messages": given} if isinstance(given, str | list) else given
    settings = config(thread, **more)
    return (asyncio.run(agent.ainvoke(given, settings)) if is_async else agent.invoke(given, settings))["messages"]


def kinds(events):
    return " ".join(
        "blocked" if event.get("blocked") else "error" if event.get("error") else event["type"].removeprefix("tool_")
        for event in events
    )
