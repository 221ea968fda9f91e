"""The client for asyncio: `Client`'s operations, run on threads of its own."""

import asyncio
import functools
from collections.abc import AsyncIterable, AsyncIterator, Callable, Coroutine, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from reverie.cancellation import Cancellation, current_cancellation
from reverie.client import Client, Role
from reverie.connection import DEFAULT_TIMEOUT
from reverie.listing import Listing
from reverie.messages import Folder, TurnFields
from reverie.v1.memory_pb2 import IngestResponse, Memory

P = ParamSpec("P")
T = TypeVar("T")

_CONCURRENT_CALLS = 32


def _awaitable(
    method: Callable[Concatenate[Client, P], T],
) -> Callable[Concatenate["AsyncClient", P], Coroutine[Any, Any, T]]:
    @functools.wraps(method)
    async def run(self: "AsyncClient", /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await self._in_thread(lambda: method(self._client, *args, **kwargs))

    return run


def _async_listing(
    method: Callable[Concatenate[Client, P], Listing],
) -> Callable[Concatenate["AsyncClient", P], AsyncIterator[Memory]]:
    @functools.wraps(method)
    async def follow(self: "AsyncClient", /, *args: P.args, **kwargs: P.kwargs) -> AsyncIterator[Memory]:
        listing = await self._in_thread(lambda: method(self._client, *args, **kwargs))
        while len(listing.fetched) > 0 or await self._in_thread(listing.fetch):
            yield next(listing)

    return follow


class AsyncClient:
    """`Client`, with its arguments and replies, for coroutines. Cancelling a task cancels its call."""

    def __init__(
        self,
        address: str | None = None,
        *,
        token: str | None = None,
        home: Folder | None = None,
        role: Role = "owner",
        start: bool = True,
        root_certificates: bytes | None = None,
    ) -> None:
        self._client = Client(
            address, token=token, home=home, role=role, start=start, root_certificates=root_certificates
        )
        self._threads = ThreadPoolExecutor(_CONCURRENT_CALLS, thread_name_prefix="reverie")

    remember = _awaitable(Client.remember)
    recall = _awaitable(Client.recall)
    feedback = _awaitable(Client.feedback)
    widen = _awaitable(Client.widen)
    get = _awaitable(Client.get)
    list = _async_listing(Client.list)
    update = _awaitable(Client.update)
    delete = _awaitable(Client.delete)
    status = _awaitable(Client.status)
    wait_indexed = _awaitable(Client.wait_indexed)
    stop = _awaitable(Client.stop)
    list_projects = _awaitable(Client.list_projects)
    rename_project = _awaitable(Client.rename_project)
    merge_projects = _awaitable(Client.merge_projects)
    classify_project = _awaitable(Client.classify_project)
    forget = _awaitable(Client.forget)
    archive = _awaitable(Client.archive)
    restore = _awaitable(Client.restore)
    delete_many = _awaitable(Client.delete_many)
    delete_session = _awaitable(Client.delete_session)
    history = _awaitable(Client.history)
    revert = _awaitable(Client.revert)
    list_proposals = _awaitable(Client.list_proposals)
    decide = _awaitable(Client.decide)
    approve = _awaitable(Client.approve)
    reject = _awaitable(Client.reject)
    issue_token = _awaitable(Client.issue_token)
    list_tokens = _awaitable(Client.list_tokens)
    revoke_token = _awaitable(Client.revoke_token)
    list_audit = _awaitable(Client.list_audit)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Closes the connection, which ends the calls in progress. The service keeps running."""
        # Not on our own threads, which those calls may all be holding.
        await asyncio.to_thread(self._client.close)

    async def ingest(
        self,
        turns: Iterable[TurnFields] | AsyncIterable[TurnFields],
        *,
        project: str | None = None,
        workspace: Folder | None = None,
        tz: str | None = None,
        request_id: str | None = None,
        timeout: float | None = DEFAULT_TIMEOUT,
    ) -> IngestResponse:
        """As `Client.ingest`, and `turns` may be an async iterable."""
        source = (
            _pulled_from_loop(turns, asyncio.get_running_loop())
            if isinstance(turns, AsyncIterable)
            else turns
        )
        return await self._in_thread(
            lambda: self._client.ingest(
                source, project=project, workspace=workspace, tz=tz, request_id=request_id, timeout=timeout
            )
        )

    async def _in_thread(self, work: Callable[[], T]) -> T:
        cancellation = Cancellation()
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, cancellation.bind(work))
        except asyncio.CancelledError:
            cancellation.cancel()
            raise


def _pulled_from_loop(
    turns: AsyncIterable[TurnFields], loop: asyncio.AbstractEventLoop
) -> Iterator[TurnFields]:
    """Lets a worker thread read an async iterable."""
    source = aiter(turns)

    async def pull() -> TurnFields:
        return await anext(source)

    while True:
        pending = asyncio.run_coroutine_threadsafe(pull(), loop)
        if cancellation := current_cancellation.get():
            cancellation.watch(pending)
        try:
            yield pending.result()
        except StopAsyncIteration:
            return
