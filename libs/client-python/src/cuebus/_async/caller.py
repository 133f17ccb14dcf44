from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import aclosing

from google.protobuf.message import Message

from cuebus._async_io import AsyncWire, sleep
from cuebus._connection import Connection
from cuebus._errors import RATE_LIMITED, ApiError, CuebusError, is_outage
from cuebus._methods import R, method_of, with_request_id
from cuebus._timing import Outage, seconds_until


class AsyncCaller:
    """Makes calls, and makes them again through an outage where that is safe."""

    def __init__(self, connection: Connection, timeout: float | None, reconnect_for: float) -> None:
        self._wire = AsyncWire(connection)
        self._timeout = timeout
        self._reconnect_for = reconnect_for
        self._has_answered = False
        self._is_closed = False

    async def call(self, request: Message, response: type[R], deadline: float | None = None) -> R:
        method = method_of(type(request), response)
        request = with_request_id(request)
        outage = Outage()
        while True:
            self._check_open()
            try:
                return self._note(await self._wire.unary(method, request, seconds_until(deadline, self._timeout)))
            except ApiError as error:
                if not method.safe_to_repeat and error.reason != RATE_LIMITED:
                    raise
                await self.wait_out(error, outage, deadline)

    async def stream(
        self, request: Message, response: type[R], deadline: float | None = None
    ) -> AsyncGenerator[R, None]:
        """Starts again only while nothing has arrived. After that, the caller must know how to resume."""
        method = method_of(type(request), response, streams=True)
        outage = Outage(of_stream=True)
        has_begun = False
        while True:
            self._check_open()
            try:
                async with aclosing(self._wire.stream(method, request, seconds_until(deadline))) as responses:
                    async for item in responses:
                        has_begun = True
                        yield self._note(item)
                return
            except ApiError as error:
                if has_begun:
                    raise
                await self.wait_out(error, outage, deadline)

    async def follow(
        self, request: Message, response: type[R], deadline: float | None = None
    ) -> AsyncGenerator[R, None]:
        """`stream`, begun again after any outage. Whoever reads it moves the cursor in `request` on."""
        while True:
            has_begun = False
            try:
                async with aclosing(self.stream(request, response, deadline)) as items:
                    async for item in items:
                        has_begun = True
                        yield item
                return
            except ApiError as error:
                # If nothing arrived, `stream` has already waited for as long as it may.
                if not has_begun:
                    raise
                await self.wait_out(error, Outage())

    async def upload(self, request: type[Message], requests: Callable[[], Iterator[Message]], response: type[R]) -> R:
        """`requests` must carry the same request id each time."""
        method = method_of(request, response)
        outage = Outage()
        while True:
            self._check_open()
            try:
                return self._note(await self._wire.upload(method, requests()))
            except ApiError as error:
                await self.wait_out(error, outage)

    async def wait_out(self, error: ApiError, outage: Outage, deadline: float | None = None) -> None:
        """Pauses before the next attempt, or raises. An address that has never answered is more likely wrong."""
        self._check_open()
        may_pass = error.reason == RATE_LIMITED or (is_outage(error) and (self._has_answered or error.reason != ""))
        lasted = outage.note_failure()
        pause = (error.retry_after or 0) + outage.pause()
        if not may_pass or lasted + pause > self._reconnect_for:
            raise error
        await sleep(seconds_until(deadline, pause) or 0)

    async def aclose(self) -> None:
        self._is_closed = True
        await self._wire.aclose()

    def _note(self, response: R) -> R:
        self._has_answered = True
        return response

    def _check_open(self) -> None:
        if self._is_closed:
            raise CuebusError("This client has been closed.", "CLIENT_CLOSED")
