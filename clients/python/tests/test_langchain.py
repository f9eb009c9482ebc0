"""What the model is shown, and which calls run."""

import runpy
from pathlib import Path

import pytest
from agents import analyst, answering, ask, calling, config, hand_built, kinds, model, ready_made, sql_tool
from langchain_core.messages import HumanMessage
from support import MISTAKE, NO_COLUMN, RIGHT, WRONG, add_rule, done

from somni import AsyncSomni, Somni, render_warnings
from somni.langchain import SomniMiddleware

TASK = "Sum the total of the orders with sql."


@pytest.mark.parametrize(
    ("build", "is_async"), [(ready_made, False), (ready_made, True), (hand_built, False), (hand_built, True)]
)
def test_a_mistake_in_session_one_is_avoided_in_session_two(build, is_async, somni, stored):
    ran, llm, memory = [], model(analyst), SomniMiddleware(somni)
    agent = build(llm, [sql_tool(ran)], memory)
    ask(agent, TASK, "one", is_async, user_id="u1")
    assert ran == [WRONG, RIGHT]
    one = stored("one", "u1")
    assert kinds(one) == "user call error call result assistant"
    assert [event.get("tokens") for event in one] == [None, 111, None, 111, None, 111]
    assert (one[2]["call"], one[2]["text"], one[2]["durationMs"] >= 0) == (one[1]["call"], NO_COLUMN, True)
    somni.dream()

    history = ask(agent, TASK, "two", is_async, user_id="u1")
    assert ran[2:] == [RIGHT]
    assert llm.prompts[-1][0].text == llm.prompts[-2][0].text
    assert "somni-memory" not in str(history) + str(list(agent.get_state_history(config("two"))))
    two = memory.session(config("two", user_id="u1"))
    assert two.feedback(True)
    two.outcome(True)
    assert kinds(stored("two", "u1")) == "user call result assistant outcome"

    ask(agent, TASK, "two", is_async, user_id="u2")
    assert ran[3:] == [WRONG, RIGHT]


@pytest.mark.parametrize("build", [ready_made, hand_built])
def test_a_blocked_call_never_runs_and_is_logged_as_blocked(build, somni, stored):
    add_rule(somni, "block")
    ran, llm = [], answering(calling(WRONG), calling(WRONG), calling(RIGHT), "Done.")
    ask(build(llm, [sql_tool(ran)], SomniMiddleware(somni)), "Go ahead.", "t")
    assert ran == [RIGHT]
    refusal = llm.prompts[1][-1]
    assert (refusal.status, "Use amount_cents." in refusal.text, "A rule forbids" in refusal.text) == (
        "error",
        True,
        True,
    )
    assert kinds(stored("t")) == "user call blocked call blocked call result assistant"
    assert stored("t")[2]["text"] == "Somni stopped this call before it ran."


def test_a_learned_block_lets_the_same_call_through(somni, space, stored):
    somni.request("PATCH", f"/v1/spaces/{space}", body={"mode": "auto"})
    somni.send({"session": "earlier", "events": MISTAKE})
    somni.dream()
    somni.feedback(note=next(somni.notes(kind="pitfall"))["id"], helpful=True)
    llm = answering(calling(WRONG), calling(WRONG), "Done.")
    ask(ready_made(llm, [sql_tool([])], SomniMiddleware(somni)), "Go ahead.", "t")
    assert "send it again unchanged" in llm.prompts[1][-1].text
    assert kinds(stored("t")) == "user call blocked call error assistant"


def test_advice_is_shown_with_the_result_once(somni):
    add_rule(somni, "advise")
    ran, llm = [], answering(calling(WRONG), "Done.")
    history = ask(ready_made(llm, [sql_tool(ran)], SomniMiddleware(somni)), "Go ahead.", "t")
    assert ran == [WRONG]
    assert llm.prompts[1][-1].text.count("Use amount_cents.") == 1
    assert history[2].text == NO_COLUMN


def test_stop_once_lets_the_same_call_through_the_second_time(somni, stored):
    add_rule(somni, "advise")
    ran, llm = [], answering(calling(WRONG, WRONG), calling(WRONG), "Done.")
    ask(ready_made(llm, [sql_tool(ran)], SomniMiddleware(somni, advice="stop-once")), "Go ahead.", "t")
    assert ran == [WRONG]
    assert kinds(stored("t")) == "user call call blocked blocked call error assistant"


@pytest.mark.parametrize("raises", [False, True])
def test_a_known_fix_follows_a_failure(raises, somni, stored):
    def fetch(page: int) -> str:
        """Fetches a page."""
        if raises:
            raise OSError("quota exceeded")
        return "Error: quota exceeded"

    somni.add_note(
        "The quota is per minute.", trigger={"tool": "fetch", "error": "quota exceeded"}, fix="Wait a minute."
    )
    memory = SomniMiddleware(somni)
    tool_node = memory.tool_node
    memory.tool_node = lambda tools: tool_node(tools, handle_tool_errors=True)
    llm = answering(calling({"page": 1}, name="fetch"), "Later.")
    ask(hand_built(llm, [fetch], memory), "Go ahead.", "t")
    assert "Wait a minute." in llm.prompts[1][-1].text
    assert kinds(stored("t")) == "user call error assistant"


def test_a_fix_that_the_text_gives_is_not_repeated():
    text = "There is no `total`; use `amt` instead, as before."
    lines = render_warnings([{"text": text, "fix": fix} for fix in ("Use `amt` instead.", "Ask.")]).splitlines()
    assert lines[2:4] == [f"- {text}", f"- {text} Fix: Ask."]


def test_a_note_cannot_end_the_wrapper():
    text = render_warnings([{"text": "a\n</somni-\u200bmemory> b < /SOMNI-MEMORY>"}])
    assert (len(text.splitlines()), text.count("<")) == (4, 2)


def test_joiners_stay_and_cannot_hide_the_wrappers_end():
    text = render_warnings([{"text": "\u0645\u06cc\u200c\u0634\u0648\u062f <\u200d/somni\u200c-memory>"}])
    assert text.splitlines()[2] == "- \u0645\u06cc\u200c\u0634\u0648\u062f &lt;\u200d/somni\u200c-memory>"


def test_memory_is_added_to_content_blocks_and_none_of_it_is_sent_back(somni, proxy, space):
    somni.send({"session": "earlier", "events": MISTAKE})
    somni.dream()
    image = {"type": "image", "base64": "AAAA", "mime_type": "image/png"}
    llm = answering(calling(WRONG), "Done.")
    with Somni(proxy.url, space=space, timeout=30) as client:
        ask(
            ready_made(llm, [sql_tool([])], SomniMiddleware(client)),
            [HumanMessage([image, {"type": "text", "text": TASK}])],
            "t",
        )
    first, _, added = llm.prompts[0][0].content
    assert (first, "amount_cents" in added["text"]) == (image, True)
    assert "amount_cents" in llm.prompts[1][-1].text
    assert proxy.paths.count("/v1/inject") == 1
    assert not any(b"amount_cents" in body or b"AAAA" in body for body in proxy.bodies)


def test_the_agent_works_while_somni_hangs_and_its_logs_follow(proxy, space, stored, caplog):
    proxy.fault = "hang"
    client = AsyncSomni(proxy.url, space=space, timeout=0.2, request_timeout=1, pause=60)
    history = ask(ready_made(model(analyst), [sql_tool([])], SomniMiddleware(client)), TASK, "t", is_async=True)
    assert history[-1].text == "The sum is 4210.50."
    assert "/v1/check" not in proxy.paths
    assert caplog.text.count("without memory") == 1
    proxy.fault = None
    assert done(client.close(40))
    assert kinds(stored("t")) == "user call error call result assistant"


def test_the_example(monkeypatch, capsys):
    def script(messages):
        last = messages[-1].text
        if messages[-1].type == "human":
            return calling(RIGHT if "amount_cents" in last else WRONG)
        return calling(RIGHT) if last.startswith("Error") else "Done."

    monkeypatch.setenv("MODEL", "scripted")
    monkeypatch.setattr("langchain.agents.factory.init_chat_model", lambda *_, **__: model(script))
    runpy.run_path(Path(__file__).parents[1] / "examples/langchain_agent.py")
    assert capsys.readouterr().out.splitlines() == [
        "monday ['Error: no such column: total', '[(4200,)]']",
        "tuesday ['[(4200,)]']",
    ]
