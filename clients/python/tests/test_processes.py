import os
from pathlib import Path

import pytest
from support import WRONG, add_rule, run_python, said, texts


def test_an_outcome_comes_later_from_a_script_that_just_ends(somni, space, stored):
    somni.send(
        {"session": "s", "user": "u1", "events": [{**said("Forecast the sales."), "at": "2026-01-05T09:00:00Z"}]}
    )
    script = f"""
import asyncio, atexit, sys
atexit.register(lambda: session.record({{"type": "feedback", "rating": "bad"}}))
from somni import AsyncSomni
session = AsyncSomni().session("s", space="{space}", user="u1")
asyncio.run(session.recall("sales"))
session.outcome(False, expected=4210.5)
assert "langchain" not in sys.modules
"""
    assert "Warning" not in run_python("-X", "dev", "-c", script).stderr
    _, outcome, feedback = stored("s", "u1")
    assert (outcome["success"], outcome["expected"], feedback["rating"]) == (False, "4210.5", "bad")


def test_a_script_ends_although_somni_hangs(proxy):
    proxy.fault = "hang"
    script = f"import somni; somni.Somni('{proxy.url}', request_timeout=600).session().outcome(True)"
    assert "given up: 1" in run_python("-c", script).stderr


@pytest.mark.skipif(not hasattr(os, "fork"), reason="This system cannot fork.")
def test_forked_children_send_their_own_logs(somni, space, stored):
    add_rule(somni, "advise")
    script = f"""
import multiprocessing
from somni import Somni
session = Somni(space="{space}", timeout=30).session("s")
def talk(name):
    assert session.check("sql", {WRONG})
    session.record({{"type": "user", "text": name}})
talk("parent")
children = [multiprocessing.get_context("fork").Process(target=talk, args=[name]) for name in ["first", "second"]]
for child in children: child.start()
for child in children: child.join()
talk("parent again")
"""
    run_python("-c", script)
    assert sorted(texts(stored("s"))) == ["first", "parent", "parent again", "second"]


def test_the_example():
    lines = run_python(Path(__file__).parents[1] / "examples/client.py").stdout.splitlines()
    assert lines[0] == "<somni-memory>"
    assert lines[-3] == "Known from earlier sessions:"
    assert "amount_cents" in lines[-2]
