# Written by scripts/generate from _async/caller.py: do not edit.
from collections.abc import Callable, Generator, Iterator
from contextlib import closing

from google.protobuf.message import Message

from cuebus._connection import Connection
from cuebus._errors import RATE_LIMITED, ApiError, CuebusError, is_outage
from cuebus._methods import R, method_of, with_request_id
from cuebus._sync_io import Wire, sleep
from cuebus._timing import Outage, seconds_until


class Caller:
    """Makes calls, and makes them again through an outage where that is safe."""

    def __init__(self, connection: Connection, timeout: float | None, reconnect_for: float) -> None:
        self._wire = Wire(connection)
        self._timeout = timeout
        self._reconnect_for = reconnect_for
        self._has_answered = False
        self._is_closed = False

    def call(self, request: Message, response: type[R], deadline: float | None = None) -> R:
        method = method_of(type(request), response)
        request = with_request_id(request)
        outage = Outage()
        while True:
            self._check_open()
            try:
                return self._note(self._wire.unary(method, request, seconds_until(deadline, self._timeout)))
            except ApiError as error:
                if not method.safe_to_repeat and error.reason != RATE_LIMITED:
                    raise
                self.wait_out(error, outage, deadline)

    def stream(self, request: Message, response: type[R], deadline: float | None = None) -> Generator[R, None]:
        """Starts again only while nothing has arrived. After that, the caller must know how to resume."""
        method = method_of(type(request), response, streams=True)
        outage = Outage(of_stream=True)
        has_begun = False
        while True:
            self._check_open()
            try:
                with closing(self._wire.stream(method, request, seconds_until(deadline))) as responses:
                    for item in responses:
                        has_begun = True
                        yield self._note(item)
                return
            except ApiError as error:
                if has_begun:
                    raise
                self.wait_out(error, outage, deadline)

    def follow(self, request: Message, response: type[R], deadline: float | None = None) -> Generator[R, None]:
        """`stream`, begun again after any outage. Whoever reads it moves the cursor in `request` on."""
        while True:
            has_begun = False
            try:
                with closing(self.stream(request, response, deadline)) as items:
                    for item in items:
                        has_begun = True
                        yield item
                return
            except ApiError as error:
                # If nothing arrived, `stream` has already waited for as long as it may.
                if not has_begun:
                    raise
                self.wait_out(error, Outage())

    def upload(self, request: type[Message], requests: Callable[[], Iterator[Message]], response: type[R]) -> R:
        """`requests` must carry the same request id each time."""
        method = method_of(request, response)
        outage = Outage()
        while True:
            self._check_open()
            try:
                return self._note(self._wire.upload(method, requests()))
            except ApiError as error:
                self.wait_out(error, outage)

    def wait_out(self, error: ApiError, outage: Outage, deadline: float | None = None) -> None:
        """Pauses before the next attempt, or raises. An address that has never answered is more likely wrong."""
        self._check_open()
        may_pass = error.reason == RATE_LIMITED or (is_outage(error) and (self._has_answered or error.reason != ""))
        lasted = outage.note_failure()
        pause = (error.retry_after or 0) + outage.pause()
        if not may_pass or lasted + pause > self._reconnect_for:
            raise error
        sleep(seconds_until(deadline, pause) or 0)

    def close(self) -> None:
        self._is_closed = True
        self._wire.close()

    def _note(self, response: R) -> R:
        self._has_answered = True
        return response

    def _check_open(self) -> None:
        if self._is_closed:
            raise CuebusError("This client has been closed.", "CLIENT_CLOSED")
