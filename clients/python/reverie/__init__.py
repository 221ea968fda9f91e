"""Reverie's Python client: long-term memory for AI agents."""

from reverie.async_client import AsyncClient
from reverie.client import Client
from reverie.errors import ReverieError

__all__ = ["AsyncClient", "Client", "ReverieError"]
