import asyncio
import dataclasses
import decimal
import enum
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest
from proxy import problem
from support import MISTAKE, NO_COLUMN, WRONG, add_rule, done, said, texts

from somni import AsyncSomni, Somni


@pytest.mark.parametrize("kind", [Somni, AsyncSomni])
def test_a_mistake_in_one_session_is_warned_of_in_the_next(kind, space):
    client = kind(space=space, timeout=30)
    client.session("one", user="u1").record(*MISTAKE)
    done(client.dream())

    two = client.session("two", user="u1")
    assert not done(two.feedback(True))
    assert "amount_cents" in done(two.recall("sql total of orders"))
    assert "amount_cents" in done(two.check("sql", WRONG))[0]["text"]
    assert "amount_cents" in done(two.fixes("sql", WRONG, RuntimeError(NO_COLUMN)))[0]["text"]
    assert done(two.feedback(True))
    assert done(client.notes(kind="pitfall", user="u1"))[0]["record"]["borneOut"] == 1
    assert done(client.close())


def test_rules_know_which_calls_ran_earlier(somni):
    somni.add_note("Test before you deploy.", trigger={"tool": "deploy", "unlessAfter": "test"})
    session = somni.session()
    for call, blocked in [("c1", True), ("c2", False)]:
        assert session.check("deploy")
        session.record({"type": "tool_call", "call": call, "tool": "test", "input": {}})
        session.record({"type": "tool_result", "call": call, "text": "", "blocked": blocked})
    for n in range(60):
        session.record({"type": "tool_call", "call": n, "tool": "ls", "input": n}, {"type": "tool_result", "call": n})
    assert session.check("deploy") == []


def test_values_that_json_cannot_hold_do_no_harm(somni, stored):
    class Hostile:
        def __str__(self):
            raise RuntimeError

    @dataclasses.dataclass
    class Login:
        name: str
        secret: str = dataclasses.field(repr=False)

    loop, deep = [], []
    loop.append(loop)
    for _ in range(2000):
        deep = [deep]
    given = {
        "nan": float("nan"), "bytes": b"\xff", "date": date(2026, 3, 1), "price": decimal.Decimal("1.10"), "big": 2**70,
        "enum": enum.Enum("Size", {"LARGE": "l"}).LARGE, "login": Login("app", "x"), (1, 2): "pair", "loop": loop,
        "hostile": Hostile(), "surrogate": "a\udc80",
    }  # fmt: skip
    session = somni.session("s")
    session.record(
        {"type": "tool_call", "call": "c", "tool": "t", "input": given},
        {"type": "tool_result", "call": "c", "text": {"rows": 1}},
        {"type": "tool_call", "call": "d", "tool": "t", "input": deep},
    )
    somni.add_note("Too big.", trigger={"tool": "t", "when": [{"field": "big", "startsWith": "1180"}]})
    assert session.check("t", given)
    given.clear()
    call, result, _ = stored("s")
    assert result["text"] == '{"rows": 1}'
    assert call["input"] == {
        "nan": "nan", "bytes": "[1 bytes]", "date": "2026-03-01", "price": "1.10", "big": str(2**70), "enum": "l",
        "login": {"name": "app"}, "[1, 2]": "pair", "loop": ["[circular]"], "hostile": "[Hostile]", "surrogate": "a?",
    }  # fmt: skip


def test_a_bad_event_costs_no_other(somni, stored, caplog):
    session = somni.session("s")
    session.record(said("Before."), {"type": "mystery"}, said("After."))
    session.record("not an event")
    assert not somni.flush()
    assert texts(stored("s")) == ["Before.", "After."]
    assert "Somni refused events" in caplog.text
    assert "could not be recorded" in caplog.text


@pytest.mark.parametrize("kind", [Somni, AsyncSomni])
@pytest.mark.parametrize("fault", ["hang", (502, {}, b"Bad Gateway")])
def test_the_agent_goes_on_and_waits_only_once(kind, fault, proxy, caplog):
    proxy.fault = fault
    session = kind(proxy.url, timeout=0.2, pause=60).session()
    for _ in range(5):
        assert done(session.recall("anything")) == ""
        assert done(session.check("sql", WRONG)) == []
        assert not done(session.feedback(True, note="n1"))
    assert len(proxy.paths) <= 1
    assert [(record.name, record.levelname) for record in caplog.records] == [("somni", "WARNING")]


def test_memory_returns_with_somni_and_one_trouble_is_told_once(somni, proxy, space, caplog):
    somni.add_note("The staging database is pg-stage-2.")
    session = Somni(proxy.url, space=space, timeout=30, pause=0).session()
    proxy.next_faults += [(200, {}, b"{}"), *[problem(500, "internal")] * 5]
    contexts = [session.recall("staging database") for _ in range(7)]
    assert [bool(context) for context in contexts] == [False] * 6 + [True]
    assert len(caplog.records) == 2


def test_a_refused_request_pauses_no_other_and_nothing_is_told_twice(somni):
    somni.add_note("The staging database is pg-stage-2.")
    session = somni.session()
    assert session.recall("staging database", budget_bytes=-1) == ""
    assert "pg-stage-2" in session.recall("staging database", unseen=True)
    assert session.recall("staging database", unseen=True) == ""


@pytest.mark.parametrize("fault", [problem(503, "busy"), (404, {}, b"No such site")])
def test_logs_wait_for_somni_and_the_queue_is_bounded(fault, proxy, space, stored, caplog):
    proxy.fault = fault
    with Somni(proxy.url, space=space, max_queued_bytes=1000) as client:
        session = client.session("s")
        for n in range(20):
            session.record(said(f"Step {n}"))
        assert not client.flush(0.1)
        proxy.fault = None
    kept = texts(stored("s"))
    assert kept[-4:] == [f"Step {n}" for n in range(16, 20)]
    assert len(kept) < 20
    assert caplog.text.count("The queue is full") == 1


def test_a_log_that_always_fails_holds_up_no_other(proxy, space, somni, caplog):
    proxy.fault, proxy.fault_on = problem(500, "internal"), b"cursed"
    client = Somni(proxy.url, space=space)
    client.session("cursed").record(said("First."))
    client.session("fine").record(said("Second."))
    for _ in range(300):
        if client.flush(0.1) or client.unsent == 1:
            break
    assert [each["session"] for each in somni.sessions()] == ["fine"]
    assert not client.close(0)
    assert "given up: 1" in caplog.text


def test_threads_share_a_client(somni, stored):
    def talk(user):
        session = somni.session("s", user=user)
        for n in range(20):
            session.record(said(f"{user} {n}"))
        return session.check("sql", WRONG)

    add_rule(somni, "advise")
    users = [f"u{n}" for n in range(6)]
    with ThreadPoolExecutor(6) as pool:
        assert all(pool.map(talk, users))
    for user in users:
        assert texts(stored("s", user)) == [f"{user} {n}" for n in range(20)]


def test_cancelling_a_task_is_not_swallowed(proxy):
    async def main():
        async with AsyncSomni(proxy.url, timeout=60) as client:
            await asyncio.wait_for(client.session().recall("anything"), 0.1)

    proxy.fault = "hang"
    with pytest.raises(asyncio.TimeoutError):
        asyncio.run(main())
