"""All that the blocking client does differently from the asyncio one. The logic is in _async."""

import time
from asyncio import AbstractEventLoop
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import ParamSpec, TypeVar

import grpc
from google.protobuf.message import Message

from cuebus._connection import Connection
from cuebus._errors import api_error
from cuebus._methods import Method, R, serialize

P = ParamSpec("P")
T = TypeVar("T")

sleep = time.sleep


def loop_for_tools() -> AbstractEventLoop | None:
    """A blocking call would hold up any loop of the program's, so async tools get one of the client's own."""
    return None


def run_blocking(work: Callable[P, T], *args: P.args, **options: P.kwargs) -> T:
    return work(*args, **options)


class Wire:
    def __init__(self, connection: Connection) -> None:
        self._address, self._metadata = connection.address, connection.metadata
        self._channel = (
            grpc.secure_channel(self._address, connection.credentials, connection.options)
            if connection.credentials
            else grpc.insecure_channel(self._address, connection.options)
        )

    def unary(self, method: Method[R], request: Message, timeout: float | None) -> R:
        start = self._channel.unary_unary(method.path, serialize, method.response.FromString)
        with self._api_errors():
            return start(request, metadata=self._metadata, timeout=timeout)

    def stream(self, method: Method[R], request: Message, timeout: float | None) -> Generator[R, None, None]:
        start = self._channel.unary_stream(method.path, serialize, method.response.FromString)
        call = start(request, metadata=self._metadata, timeout=timeout)
        try:
            with self._api_errors():
                yield from call
        finally:
            call.cancel()

    def upload(self, method: Method[R], requests: Iterator[Message]) -> R:
        outcome = self.start_upload(method, requests)
        try:
            return outcome.result()
        finally:
            outcome.cancel()

    def start_upload(self, method: Method[R], requests: Iterator[Message]) -> Future[R]:
        """Cancelling the future cancels the call."""
        outcome: Future[R] = Future()
        # grpcio reads the requests on a thread of its own, and reports what they raise as a bare UNKNOWN.
        failures: list[Exception] = []

        def watched() -> Iterator[Message]:
            try:
                yield from requests
            except Exception as error:
                failures.append(error)
                raise

        def settle(_: object) -> None:
            if not outcome.set_running_or_notify_cancel():
                return
            try:
                with self._api_errors():
                    outcome.set_result(call.result())
            except Exception as error:
                outcome.set_exception(failures[0] if failures else error)

        start = self._channel.stream_unary(method.path, serialize, method.response.FromString)
        call = start.future(watched(), metadata=self._metadata)
        call.add_done_callback(settle)
        outcome.add_done_callback(lambda _: call.cancel())
        return outcome

    def close(self) -> None:
        self._channel.close()

    @contextmanager
    def _api_errors(self) -> Iterator[None]:
        try:
            yield
        except grpc.RpcError as error:
            trailers = [(item.key, item.value) for item in error.trailing_metadata() or ()]
            raise api_error(self._address, error.code(), error.details(), trailers) from None
