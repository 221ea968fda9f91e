"""Follows the pages of a list."""

from collections import deque
from collections.abc import Iterator

from reverie.connection import Connection
from reverie.v1.memory_pb2 import ListRequest, Memory


class Listing(Iterator[Memory]):
    """Memories, fetched a page at a time. `total_size` counts all pages, once the first has come."""

    def __init__(self, connection: Connection, request: ListRequest, timeout: float | None) -> None:
        self._connection = connection
        self._request = request
        self._timeout = timeout
        self._more = True
        self.fetched: deque[Memory] = deque()
        self.total_size = 0

    def __next__(self) -> Memory:
        if not self.fetch():
            raise StopIteration
        return self.fetched.popleft()

    def fetch(self) -> bool:
        """Gets the next page if `fetched` has run out. False at the end of the list."""
        while self._more and not self.fetched:
            page = self._connection.call(lambda channel: channel.memory.List, self._request, self._timeout)
            self.fetched.extend(page.memories)
            self.total_size = page.total_size
            self._request.page_token = page.next_page_token
            self._more = bool(page.next_page_token)
        return bool(self.fetched)
