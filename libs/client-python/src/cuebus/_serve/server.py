"""Takes an agent's work, keeps each lease for as long as the handler runs, and hands in what came of it."""

import json
import logging
import math
import signal
import threading
import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any, TypedDict

import grpc
from google.protobuf.message import Message
from typing_extensions import Required

from cuebus import v1
from cuebus._connection import Connection
from cuebus._errors import ApiError, CuebusError, is_outage
from cuebus._methods import R, method_of
from cuebus._output import schema_of
from cuebus._serve.work import Lease, Why, Work, WorkEndedError
from cuebus._sync.caller import Caller
from cuebus._sync_io import Wire
from cuebus._text import encodable
from cuebus._tools.tool import WithFiles

log = logging.getLogger("cuebus.serve")

# Within the 30 seconds that Kubernetes gives a pod.
_GRACE = 20.0
_RETRY = 0.25
# Each is longer than the gateway holds such a call.
_TAKE_TIMEOUT, _RENEW_TIMEOUT, _FINISH_TIMEOUT, _RELEASE_TIMEOUT = 30.0, 5.0, 120.0, 3.0
_ERROR_CHARS = 16_000
_WHY: dict[int, Why] = {v1.LeaseEnd.LEASE_END_CANCELED: "canceled", v1.LeaseEnd.LEASE_END_DEADLINE: "deadline"}
_PASSING = (grpc.StatusCode.DEADLINE_EXCEEDED, grpc.StatusCode.INTERNAL, grpc.StatusCode.UNKNOWN)


class ServeOptions(TypedDict, total=False):
    name: Required[str]
    # For whoever picks an agent. Needed unless the tenant has the agent already.
    description: str
    # What its results must fit, where the task or the parent asks for nothing else: a type, or a JSON Schema.
    output: type[Any] | Mapping[str, Any]
    # In seconds, how long a piece of work may take, with its wait. An hour, unless the agent's file says otherwise.
    max_time: float
    # How many pieces of work this copy does at once. By default 1.
    concurrency: int
    # Setting it stops the copy, as SIGTERM and Ctrl-C do.
    stop: threading.Event
    # In seconds, how long work may go on after that, before it is handed back. By default 20.
    grace: float


def in_thread(run: Callable[[], object]) -> "Future[None]":
    """A handler that never returns must not keep the process alive, as a pool's thread would."""
    done: Future[None] = Future()
    done.set_running_or_notify_cancel()

    def watched() -> None:
        try:
            run()
        except BaseException as error:
            done.set_exception(error)
        else:
            done.set_result(None)

    threading.Thread(target=watched, daemon=True).start()
    return done


class Server:
    def __init__(self, connection: Connection, options: ServeOptions, handler: Callable[[Lease], object]) -> None:
        if unknown := options.keys() - ServeOptions.__annotations__.keys():
            raise TypeError(f"serve() takes no option {min(unknown)!r}.")
        if "name" not in options or options.get("concurrency", 1) < 1:
            raise TypeError("serve() needs a `name`, and a `concurrency` of 1 or more.")
        self.stop = options.get("stop") or threading.Event()
        self._connection, self._options, self._handler = connection, options, handler
        self._wire = Wire(connection)
        self._caller = Caller(connection, timeout=60, reconnect_for=math.inf)
        self._given_up: Future[None] = Future()
        self._places = threading.Semaphore(options.get("concurrency", 1))
        self._running: list[Future[None]] = []

    @contextmanager
    def stopped_by_sigterm(self) -> Iterator[None]:
        """Unless the program has a handler of its own."""
        is_main = threading.current_thread() is threading.main_thread()
        if not is_main or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
            yield
            return
        signal.signal(signal.SIGTERM, lambda *_: self.stop.set())
        try:
            yield
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)

    def run(self) -> None:
        """Returns once it has stopped. Raises if the gateway turns it away for good, as when its key is revoked."""
        # Closing a channel is the one way to end a blocking call, so the calls that wait for work have their own.
        taker = Wire(self._connection)
        try:
            self._offer()
            taking = in_thread(lambda: self._take_all(taker))
            while not taking.done() and not self.stop.wait(0.1):
                pass
            if not self.stop.is_set():
                taking.result()
            taker.close()
            wait([taking])
            wait(self._running, self._options.get("grace", _GRACE))
        finally:
            taker.close()
            self._given_up.set_result(None)
            wait(self._running)
            self._wire.close()
            self._caller.close()

    def _offer(self) -> None:
        options = self._options
        request = v1.OfferAgentRequest(name=options["name"], description=options.get("description"))
        if (output := options.get("output", str)) is not str:
            request.output_schema_json = json.dumps(dict(output) if isinstance(output, Mapping) else schema_of(output))
        if "max_time" in options:
            request.max_time.FromTimedelta(timedelta(seconds=options["max_time"]))
        for warning in self._caller.call(request, v1.OfferAgentResponse).warnings:
            log.warning("%s", warning)

    def _take_all(self, taker: Wire) -> None:
        copy_id = str(uuid.uuid4())
        while not self.stop.is_set():
            if not self._places.acquire(timeout=0.1):
                continue
            request = v1.TakeWorkRequest(agent=self._options["name"], copy_id=copy_id, request_id=str(uuid.uuid4()))
            taken = _persist(taker, request, v1.TakeWorkResponse, _TAKE_TIMEOUT, self.stop.is_set)
            if taken.HasField("work"):
                self._start(Lease(self._caller, taken.work))
            else:
                self._places.release()

    def _start(self, lease: Lease) -> None:
        self._running = [*(one for one in self._running if not one.done()), in_thread(lambda: self._attempt(lease))]

    def _attempt(self, lease: Lease) -> None:
        """Returns once the handler has, since it holds a place until then, or once the work is handed back."""
        working = in_thread(lambda: self._work(lease))
        in_thread(lambda: self._keep(lease, working))
        wait([working, self._given_up], return_when=FIRST_COMPLETED)
        if not working.done():
            self.hand_back(lease)
        self._places.release()

    def hand_back(self, lease: Lease) -> None:
        if lease.close(WorkEndedError("stopping", "This copy is stopping.")):
            request = v1.ReleaseWorkRequest(lease=lease.leased.lease)
            # If this fails, the lease runs out by itself.
            with suppress(ApiError):
                _persist(self._wire, request, v1.ReleaseWorkResponse, _RELEASE_TIMEOUT, lambda: True)

    def _keep(self, lease: Lease, working: "Future[None]") -> None:
        request = v1.RenewWorkRequest(lease=lease.leased.lease)

        def is_over() -> bool:
            return working.done() or lease.ended.is_set()

        # Only a copy that is cut off goes by its own clock.
        def gives_up() -> bool:
            return is_over() or time.time() > lease.leased.deadline.seconds + 1

        renewal = v1.RenewWorkResponse()
        while not renewal.end and not is_over():
            try:
                renewal = _persist(self._wire, request, v1.RenewWorkResponse, _RENEW_TIMEOUT, gives_up)
            except ApiError as error:
                renewal = v1.RenewWorkResponse(end="LEASE_END_LOST", text=f"The lease cannot be renewed. {error}")
        if renewal.end == v1.LeaseEnd.LEASE_END_FINISHED or is_over():
            return
        why = _WHY.get(renewal.end, "lost")
        if lease.close(WorkEndedError(why, renewal.text)) and why == "lost":
            log.warning("Work %s: %s", lease.leased.id, renewal.text)

    def _work(self, lease: Lease) -> None:
        try:
            value = self._handler(lease)
            if isinstance(value, WithFiles):
                for path, content in value.files.items():
                    Work(lease).write(path, content)
                value = value.result
            self._finish(lease, _result_of(value))
        except BaseException as error:
            if lease.ended.is_set():
                return
            log.exception("Work %s failed", lease.leased.id)
            if isinstance(error, ApiError) and error.reason == "LEASE_ENDED":
                return
            text = str(error) if isinstance(error, CuebusError) else f"{type(error).__name__}: {error}"
            self._finish(lease, v1.FinishWorkRequest(error=encodable(text[:_ERROR_CHARS])))
        finally:
            lease.flush()

    def _finish(self, lease: Lease, request: v1.FinishWorkRequest) -> None:
        lease.flush()
        request.lease = lease.leased.lease
        if not request.HasField("error"):
            request.uploads.extend(lease.uploads)
        if not lease.ended.is_set():
            _persist(self._wire, request, v1.FinishWorkResponse, _FINISH_TIMEOUT, lease.ended.is_set)


def _result_of(value: object) -> v1.FinishWorkRequest:
    if value is None or isinstance(value, str):
        return v1.FinishWorkRequest(text=encodable(value or ""))
    from pydantic_core import to_json

    return v1.FinishWorkRequest(value_json=to_json(value, by_alias=True).decode())


def _persist(wire: Wire, request: Message, response: type[R], timeout: float, gives_up: Callable[[], bool]) -> R:
    """Tries until the gateway answers, however long it is away."""
    while True:
        try:
            return wire.unary(method_of(type(request), response), request, timeout)
        except ApiError as error:
            if not (is_outage(error) or error.code in _PASSING) or gives_up():
                raise
        time.sleep(_RETRY)
