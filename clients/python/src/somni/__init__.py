"""A client for Somni, long-term memory for AI agents."""

from ._client import AsyncSomni, Somni
from ._render import render_warnings
from ._session import AsyncSession, Session
from .errors import SomniError

__all__ = ["AsyncSession", "AsyncSomni", "Session", "Somni", "SomniError", "render_warnings"]
