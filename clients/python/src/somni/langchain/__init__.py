"""Somni for LangChain's `create_agent`, and for LangGraph graphs that are built by hand."""

from importlib.util import find_spec

if find_spec("langchain") is None:
    raise ImportError("somni.langchain needs LangChain: install somni-client with its `langchain` extra.")

from ._middleware import SomniMiddleware

__all__ = ["SomniMiddleware"]
