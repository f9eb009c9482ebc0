"""An agent with memory. Needs `somni serve`, its key in SOMNI_API_KEY, and a model's PROVIDER:NAME in MODEL."""

import os
import sqlite3

from langchain.agents import create_agent

from somni import Somni
from somni.langchain import SomniMiddleware


def sql(query: str) -> str:
    """Runs a query on the table `orders`."""
    try:
        return str(
            sqlite3.connect(":memory:").execute(f"WITH orders(amount_cents) AS (VALUES (4200)) {query}").fetchall()
        )
    except sqlite3.Error as error:
        return f"Error: {error}"


somni = Somni(space="shop")
agent = create_agent(os.environ["MODEL"], [sql], middleware=[SomniMiddleware(somni)])

for thread in ["monday", "tuesday"]:
    config = {"configurable": {"thread_id": thread, "user_id": "u8"}}
    messages = agent.invoke({"messages": "Sum the total of the orders."}, config)["messages"]
    print(thread, [message.text for message in messages if message.type == "tool"])
    somni.dream()  # A server also dreams by itself.
