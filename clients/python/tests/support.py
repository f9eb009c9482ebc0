import asyncio
import inspect
import subprocess
import sys

WRONG = {"query": "SELECT sum(total) FROM orders"}
RIGHT = {"query": "SELECT sum(amount_cents) FROM orders"}
NO_COLUMN = 'column "total" does not exist'

MISTAKE = [
    {"type": "user", "text": "Sum up the orders."},
    {"type": "tool_call", "call": "c1", "tool": "sql", "input": WRONG},
    {"type": "tool_result", "call": "c1", "error": True, "text": NO_COLUMN},
    {"type": "tool_call", "call": "c2", "tool": "sql", "input": RIGHT},
    {"type": "tool_result", "call": "c2", "text": "421050"},
]


def said(text):
    return {"type": "user", "text": text}


def texts(events, kind=None):
    return [event.get("text") for event in events if kind in (None, event["type"])]


def done(result):
    """What either client gives, so that one test serves both. Each call has an event loop of its own."""
    if inspect.isasyncgen(result):

        async def listed():
            return [item async for item in result]

        return asyncio.run(listed())
    if inspect.iscoroutine(result):
        return asyncio.run(result)
    return list(result) if inspect.isgenerator(result) else result


def run_python(*arguments):
    ended = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, timeout=60)
    assert ended.returncode == 0, ended.stderr
    return ended


def add_rule(somni, action, **options):
    trigger = {"tool": "sql", "when": [{"field": "query", "has": "total"}]}
    return somni.add_note("That column is gone.", trigger=trigger, fix="Use amount_cents.", action=action, **options)
