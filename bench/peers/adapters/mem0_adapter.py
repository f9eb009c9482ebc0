"""mem0 with no extraction, on its embedded Qdrant or on pgvector."""

import os
from pathlib import Path

from database import DATABASE_URL, vacuum
from embeddings import DIMENSIONS, OnnxEmbeddings
from mem0 import Memory
from routes import Item, serve
from spacy.lang.en.stop_words import STOP_WORDS


def provide_stop_words() -> None:
    """On Qdrant, mem0 drops keyword search unless fastembed can download a list of stop words. spaCy has one."""
    folder = Path("fastembed/bm25").resolve()
    folder.mkdir(parents=True)
    (folder / "english.txt").write_text("\n".join(STOP_WORDS))
    os.environ["FASTEMBED_CACHE_PATH"] = str(folder.parent)


def vector_store() -> dict:
    size = {"embedding_model_dims": DIMENSIONS}
    if DATABASE_URL:
        return {"provider": "pgvector", "config": {**size, "connection_string": DATABASE_URL, "hnsw": True}}
    return {"provider": "qdrant", "config": {**size, "path": "qdrant"}}


class Mem0Store:
    def __init__(self) -> None:
        self.memory = Memory.from_config(
            {
                "vector_store": vector_store(),
                "embedder": {"provider": "langchain", "config": {"model": OnnxEmbeddings()}},
                # mem0 builds a client even when it has nothing to infer. This one leads nowhere.
                "llm": {"provider": "openai", "config": {"api_key": "none", "openai_base_url": "http://127.0.0.1:1"}},
                "history_db_path": ":memory:",
            }
        )

    def add(self, scope: str, items: list[Item]) -> None:
        self.memory.add([{"role": "user", "content": item.text} for item in items], user_id=scope, infer=False)

    def settle(self) -> None:
        vacuum()

    def search(self, scope: str, task: str, limit: int) -> list[str]:
        found = self.memory.search(task, filters={"user_id": scope}, top_k=limit, threshold=0)
        return [result["memory"] for result in found["results"]]


provide_stop_words()
serve(Mem0Store())
