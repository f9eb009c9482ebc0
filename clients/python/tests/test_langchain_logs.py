"""Each event is stored once, in the right session, whatever happens to the history."""

import asyncio
import operator
from dataclasses import dataclass
from typing import Annotated, TypedDict

import pytest
from agents import analyst, answering, ask, calling, config, kinds, model, ready_made, sql_tool
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware, SummarizationMiddleware, ToolRetryMiddleware
from langchain.tools import ToolRuntime
from langchain_core.messages import HumanMessage, SystemMessage, ToolMessage
from langchain_core.prompts import ChatPromptTemplate
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Command, interrupt
from support import RIGHT, WRONG, texts

from somni.langchain import SomniMiddleware


def test_a_thread_goes_on_in_other_processes_and_a_real_repeat_is_kept(somni, stored):
    saver = InMemorySaver()
    for _ in range(3):
        llm = answering(calling(RIGHT, id="call_0"), "Again?")
        ask(ready_made(llm, [sql_tool([])], SomniMiddleware(somni), saver=saver), "yes", "t")
    assert kinds(stored("t")) == " ".join(["user call result assistant"] * 3)


@pytest.mark.parametrize("thread", ["t", None])
def test_a_history_that_the_caller_replays_is_not_logged_again(thread, somni, stored):
    agent = create_agent(model(lambda _: "Noted."), middleware=[SomniMiddleware(somni)])
    history = []
    for text in ["Book a room.", "yes", "yes"]:
        history = ask(agent, [*history, ("user", text)], thread)[-2:]
        history = [(message.type, message.text) for message in history] if thread else history
    somni.flush()
    [session] = somni.sessions()
    assert texts(stored(session["session"])) == ["Book a room.", "Noted.", "yes", "Noted.", "yes", "Noted."]


def test_runs_without_a_thread_are_sessions_of_their_own(somni):
    agent = create_agent(model(analyst), [sql_tool([])], middleware=[SomniMiddleware(somni)])
    agent.batch([{"messages": "Add up the orders."}] * 2)
    somni.flush()
    assert [session["eventCount"] for session in somni.sessions()] == [6, 6]


def test_a_summary_is_not_the_users_word_and_memory_outlasts_it(somni, stored):
    somni.add_note("The orders are in the warehouse database.")
    summariser = SummarizationMiddleware(
        model(lambda _: "I prefer tabs."), trigger=("messages", 4), keep=("messages", 2)
    )
    llm = answering(calling(RIGHT), calling(RIGHT), calling(RIGHT), "Done.", "Welcome.")
    agent = ready_made(llm, [sql_tool([])], SomniMiddleware(somni), [summariser])
    ask(agent, "Which database has the orders?", "t")
    assert "I prefer tabs." in llm.prompts[-1][0].text
    assert "warehouse" in llm.prompts[-1][0].text
    ask(agent, "That will do.", "t")
    events = stored("t")
    assert kinds(events) == "user call result call result call result assistant user assistant"
    assert texts(events, "user") == ["Which database has the orders?", "That will do."]


def test_a_trimmed_history_without_ids(somni, stored):
    class State(TypedDict):
        messages: Annotated[list, operator.add]

    llm = SomniMiddleware(somni).wrap_model(model(lambda _: "Noted."))
    summary = [SystemMessage("Be brief."), HumanMessage("Summary of the conversation so far: I prefer tabs.")]
    graph = StateGraph(State).add_node(
        "model", lambda state: {"messages": [llm.invoke(summary + state["messages"][-2:])]}
    )
    agent = graph.add_edge(START, "model").compile(checkpointer=InMemorySaver())
    for _ in range(3):
        ask(agent, [HumanMessage("yes")], "t")
    assert texts(stored("t")) == ["yes", "Noted."] * 3


ASKED = "Fix my essay."
REVIEW = "Review it. Never use emoji."
TEMPLATE = ChatPromptTemplate([("system", "Be brief."), ("human", REVIEW + " {text}")])


@pytest.mark.parametrize("is_async", [False, True])
@pytest.mark.parametrize(
    ("prompt_of", "written"),
    [
        (lambda said: [said, HumanMessage(REVIEW)], REVIEW),
        (lambda said: [said, HumanMessage(REVIEW, id="own")], REVIEW),
        (lambda said: [said.model_copy(update={"content": REVIEW})], REVIEW),
        (lambda said: TEMPLATE.invoke({"text": said.text}), f"{REVIEW} {ASKED}"),
        (lambda said: REVIEW, REVIEW),
    ],
)
def test_what_a_node_writes_is_not_the_users_word(prompt_of, written, is_async, somni, stored):
    llm = SomniMiddleware(somni).wrap_model(model(lambda _: "Noted."))
    node = (lambda state: prompt_of(state["messages"][-1])) | llm | (lambda answer: {"messages": [answer]})
    ask(StateGraph(MessagesState).add_node("model", node).add_edge(START, "model").compile(), ASKED, "t", is_async)
    events = stored("t")
    assert (kinds(events), texts(events)) == ("user system assistant", [ASKED, written, "Noted."])


@pytest.mark.parametrize(("key", "asker"), [("chat", "user"), ("messages", "system")])
def test_only_the_named_key_of_the_state_holds_the_users_words(key, asker, somni, stored):
    class State(TypedDict):
        chat: Annotated[list, operator.add]

    llm = SomniMiddleware(somni).wrap_model(model(lambda _: "Noted."), messages_key=key)
    graph = StateGraph(State).add_node("model", lambda state: {"chat": [llm.invoke(state["chat"])]})
    graph.add_edge(START, "model").compile().invoke({"chat": [("user", ASKED)]}, config("t"))
    assert kinds(stored("t")) == f"{asker} assistant"


def test_reasoning_parallel_calls_and_commands(somni, stored):
    def save(key: str, runtime: ToolRuntime) -> Command:
        """Saves something."""
        return Command(update={"messages": [ToolMessage(f"Saved {key}.", tool_call_id=runtime.tool_call_id)]})

    answer = calling({"key": "a"}, {"key": "b"}, name="save")
    answer.content = [{"type": "reasoning", "reasoning": "Both at once."}, {"type": "text", "text": "Saving."}]
    ask(ready_made(answering(answer, "Done."), [save], SomniMiddleware(somni)), "Save both.", "t", is_async=True)
    events = stored("t")
    assert kinds(events) == "user plan assistant call call result result assistant"
    assert sum(event.get("tokens", 0) for event in events) == 222
    keys = {event["call"]: event["input"]["key"] for event in events[3:5]}
    assert [event["text"] for event in events[5:7]] == [f"Saved {keys[event['call']]}." for event in events[5:7]]


@pytest.mark.parametrize("somni_first", [False, True])
@pytest.mark.parametrize(
    ("decision", "expected"),
    [
        ({"type": "approve"}, "error"),
        ({"type": "reject", "message": "Not today."}, "blocked"),
        ({"type": "edit", "edited_action": {"name": "sql", "args": RIGHT}}, "blocked call result"),
    ],
)
def test_a_person_decides_and_another_process_resumes(decision, expected, somni_first, somni, stored):
    llm, saver = answering(calling(WRONG), "Done."), InMemorySaver()
    for given in ["Add up the orders.", Command(resume={"decisions": [decision]})]:
        middleware = [SomniMiddleware(somni), HumanInTheLoopMiddleware({"sql": True})][:: 1 if somni_first else -1]
        ask(create_agent(llm, [sql_tool([])], middleware=middleware, checkpointer=saver), given, "t")
    events = stored("t")
    assert kinds(events) == f"user call {expected} assistant"
    assert (events[-3]["input"], events[-3]["call"]) == (RIGHT if "call" in expected else WRONG, events[-2]["call"])


def test_an_interrupt_in_a_tool_is_no_failure(somni, stored):
    def confirm() -> str:
        """Asks a person."""
        return interrupt("Sure?")

    agent = ready_made(answering(calling({}, name="confirm"), "Done."), [confirm], SomniMiddleware(somni))
    ask(agent, "Delete the draft.", "t")
    assert kinds(stored("t")) == "user call"
    ask(agent, Command(resume="Confirmed."), "t")
    assert kinds(stored("t")) == "user call result assistant"


@pytest.mark.parametrize("retried", [False, True])
def test_a_tool_that_raises_is_logged_and_so_is_its_next_attempt(retried, somni, stored):
    failures = [OSError("disk is busy")]

    def write() -> str:
        """Writes."""
        if failures:
            raise failures.pop()
        return "Written."

    others = [ToolRetryMiddleware(initial_delay=0)] if retried else []
    agent = ready_made(answering(calling({}, name="write"), "Done."), [write], SomniMiddleware(somni), others)
    if not retried:
        with pytest.raises(OSError, match="disk is busy"):
            ask(agent, "Write it.", "t")
    ask(agent, "Write it." if retried else None, "t")
    events = stored("t")
    assert kinds(events) == "user call error call result assistant"
    assert events[2]["text"] == "OSError: disk is busy"


def test_rules_see_the_calls_of_an_earlier_process(somni):
    somni.add_note("Look first.", trigger={"tool": "sql", "when": [{"has": "total"}], "unlessAfter": "sql"})
    ran, saver = [], InMemorySaver()
    for query in [WRONG, RIGHT, WRONG]:
        ask(
            ready_made(answering(calling(query), "Done."), [sql_tool(ran)], SomniMiddleware(somni), saver=saver),
            "Go on.",
            "t",
        )
    assert ran == [RIGHT, WRONG]


@pytest.mark.parametrize("parent_remembers", [False, True])
def test_a_subagents_task_is_not_the_users_word(parent_remembers, somni, stored):
    memory = SomniMiddleware(somni)
    helper = create_agent(answering("Found it."), middleware=[memory])

    def delegate() -> str:
        """Asks a helper."""
        return helper.invoke({"messages": "I prefer long reports."})["messages"][-1].text

    llm = answering(calling({}, name="delegate"), "Done.")
    ask(create_agent(llm, [delegate], middleware=[memory] * parent_remembers), "Find the file.", "t", user_id="u1")
    somni.flush()
    [own] = [each["session"] for each in somni.sessions() if each["session"].startswith("t/")]
    assert kinds(stored(own, "u1")) == "system assistant"


def test_many_users_at_once_with_one_thread_id(somni, stored):
    @dataclass
    class Context:
        user_id: int

    def script(messages):
        return calling({"query": messages[0].text}, id="call_0") if len(messages) == 1 else messages[0].text

    users = range(6)
    for user in users:
        somni.add_note(f"The locker code is locker-{user}.", user=str(user))
    agent = create_agent(model(script), [sql_tool([])], middleware=[SomniMiddleware(somni)], context_schema=Context)

    async def main():
        given = {"messages": "What is the locker code?"}
        return await asyncio.gather(*(agent.ainvoke(given, config("t"), context=Context(user)) for user in users))

    for user, state in zip(users, asyncio.run(main()), strict=True):
        assert [other for other in users if f"locker-{other}" in state["messages"][-1].text] == [user]
        assert kinds(stored("t", str(user))) == "user call result assistant"


@pytest.mark.parametrize("user", [lambda config, context: context.account, lambda *_: object()])
def test_nothing_is_logged_when_the_user_cannot_be_told(user, somni, caplog):
    history = ask(ready_made(model(analyst), [sql_tool([])], SomniMiddleware(somni, user=user)), "Add them up.", "t")
    assert history[-1].text == "The sum is 4210.50."
    assert somni.flush()
    assert list(somni.sessions()) == []
    assert len(caplog.records) == 1
