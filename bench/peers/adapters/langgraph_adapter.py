"""LangGraph's store with semantic search, in memory or on pgvector."""

from uuid import uuid4

from database import DATABASE_URL, vacuum
from embeddings import DIMENSIONS, OnnxEmbeddings
from langgraph.store.base import BaseStore, PutOp
from langgraph.store.memory import InMemoryStore
from langgraph.store.postgres import PostgresStore
from routes import Item, serve


class LangGraphStore:
    def __init__(self, store: BaseStore) -> None:
        self.store = store

    def add(self, scope: str, items: list[Item]) -> None:
        # InMemoryStore refuses a batch that holds a text twice.
        texts = dict.fromkeys(item.text for item in items)
        self.store.batch([PutOp((scope,), uuid4().hex, {"text": text}) for text in texts])

    def settle(self) -> None:
        vacuum()

    def search(self, scope: str, task: str, limit: int) -> list[str]:
        return [found.value["text"] for found in self.store.search((scope,), query=task, limit=limit)]


index = {"dims": DIMENSIONS, "embed": OnnxEmbeddings(), "fields": ["text"]}
if DATABASE_URL:
    with PostgresStore.from_conn_string(DATABASE_URL, index={**index, "ann_index_config": {"kind": "hnsw"}}) as store:
        store.setup()
        serve(LangGraphStore(store))
else:
    serve(LangGraphStore(InMemoryStore(index=index)))
