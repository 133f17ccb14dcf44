"""All that the asyncio client does differently from the blocking one. The logic is in _async."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import contextmanager
from functools import cached_property

import grpc
from google.protobuf.message import Message

from cuebus._connection import Connection
from cuebus._errors import api_error
from cuebus._methods import Method, R, serialize
from cuebus._sync_io import P, T, Wire

sleep = asyncio.sleep


def loop_for_tools() -> asyncio.AbstractEventLoop | None:
    """Async tools run in the program's own loop, which what they use belongs to."""
    try:
        return asyncio.get_running_loop()
    except RuntimeError:
        return None


async def run_blocking(work: Callable[P, T], *args: P.args, **options: P.kwargs) -> T:
    """A thread cannot be stopped, so a cancellation waits for it, and nothing is written after the call has ended."""
    running = asyncio.ensure_future(asyncio.to_thread(work, *args, **options))
    try:
        return await asyncio.shield(running)
    except asyncio.CancelledError:
        await asyncio.gather(running, return_exceptions=True)
        raise


class AsyncWire:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        # grpc.aio overwrites the reason for a refusal that arrives between two writes with "Internal error from Core".
        self._uploads = Wire(connection)

    @cached_property
    def _channel(self) -> grpc.aio.Channel:
        """A channel belongs to the loop that it was made in, and a client may be made before any runs."""
        address, credentials = self._connection.address, self._connection.credentials
        if credentials:
            return grpc.aio.secure_channel(address, credentials, self._connection.options)
        return grpc.aio.insecure_channel(address, self._connection.options)

    async def unary(self, method: Method[R], request: Message, timeout: float | None) -> R:
        start = self._channel.unary_unary(method.path, serialize, method.response.FromString)
        with self._api_errors():
            return await start(request, metadata=self._connection.metadata, timeout=timeout)

    async def stream(self, method: Method[R], request: Message, timeout: float | None) -> AsyncGenerator[R, None]:
        start = self._channel.unary_stream(method.path, serialize, method.response.FromString)
        call = start(request, metadata=self._connection.metadata, timeout=timeout)
        try:
            with self._api_errors():
                async for response in call:
                    yield response
        finally:
            call.cancel()

    async def upload(self, method: Method[R], requests: Iterator[Message]) -> R:
        return await asyncio.wrap_future(self._uploads.start_upload(method, requests))

    async def aclose(self) -> None:
        self._uploads.close()
        await self._channel.close(None)

    @contextmanager
    def _api_errors(self) -> Iterator[None]:
        try:
            yield
        except grpc.aio.AioRpcError as error:
            trailers = error.trailing_metadata() or ()
            raise api_error(self._connection.address, error.code(), error.details(), trailers) from None
