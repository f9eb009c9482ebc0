"""A mistake in one session is warned of in the next. Needs `somni serve`, and its key in SOMNI_API_KEY."""

from somni import Somni, render_warnings

wrong = {"query": "SELECT sum(total) FROM orders"}
right = {"query": "SELECT sum(amount_cents) FROM orders"}

with Somni(space="shop", user="u7") as somni:
    monday = somni.session()
    monday.record(
        {"type": "user", "text": "Sum up the orders."},
        {"type": "tool_call", "call": "c1", "tool": "sql", "input": wrong},
        {"type": "tool_result", "call": "c1", "error": True, "text": 'column "total" does not exist'},
        {"type": "tool_call", "call": "c2", "tool": "sql", "input": right},
        {"type": "tool_result", "call": "c2", "text": "421050"},
    )
    monday.outcome(True)
    somni.dream()  # A server also dreams by itself.

    tuesday = somni.session()
    print(tuesday.recall("Find the average total of the orders."))
    print(render_warnings(tuesday.check("sql", {"query": "SELECT avg(total) FROM orders"})))
