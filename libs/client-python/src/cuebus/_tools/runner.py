"""Runs a task's calls of the caller's tools. It has its own threads, so nothing in the program holds it up."""

import contextvars
import inspect
import logging
import threading
import uuid
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import closing
from datetime import timezone
from typing import TypeVar

import grpc

from cuebus import v1
from cuebus._errors import RATE_LIMITED, ApiError, is_outage
from cuebus._sync.caller import Caller
from cuebus._timing import Outage
from cuebus._tools.tool import Tool, ToolContext, answer_of, failure

T = TypeVar("T")
Schedule = Callable[[Awaitable[object]], Future[object]]

MAX_RUNNING = 32
_TOO_LATE = (grpc.StatusCode.FAILED_PRECONDITION, grpc.StatusCode.NOT_FOUND)
_NOT_THE_ANSWERS_FAULT = (grpc.StatusCode.UNAUTHENTICATED, grpc.StatusCode.PERMISSION_DENIED)
_OPEN_STATES = (
    v1.TaskState.TASK_STATE_SUBMITTED,
    v1.TaskState.TASK_STATE_WORKING,
    v1.TaskState.TASK_STATE_INPUT_REQUIRED,
)

log = logging.getLogger("cuebus")


class _Call:
    """An open call that has been taken up."""

    def __init__(self, task_id: str, request: v1.InputRequest) -> None:
        self.request = request
        self.context = ToolContext(task_id, request.idempotency_key, request.deadline.ToDatetime(timezone.utc))
        self.closed = threading.Event()
        self.has_returned = False
        self.coroutine: Future[object] | None = None

    def close(self) -> None:
        self.closed.set()
        if not self.has_returned:
            self.context.cancelled.set()
        if self.coroutine:
            self.coroutine.cancel()


class ToolRunner:
    def __init__(self, caller: Caller, task_id: str, schedule: Schedule, on_done: Callable[[], object]) -> None:
        self.task_id = task_id
        self.error: Exception | None = None
        """Why it has given up, if it has."""
        self._caller = caller
        self._schedule = schedule
        self._on_done = on_done
        self._variables = contextvars.copy_context()
        self._lock = threading.RLock()
        self._tools: dict[str, Tool[..., object]] = {}
        self._open: dict[str, v1.InputRequest] = {}
        # They outlast a lost connection, so that none runs twice.
        self._calls: dict[str, _Call] = {}
        self._stopped = threading.Event()

    @property
    def is_running(self) -> bool:
        return not self._stopped.is_set()

    def start(self) -> None:
        self._spawn(self._follow)

    def add(self, tools: list[Tool[..., object]]) -> None:
        with self._lock:
            self._tools.update({tool.name: tool for tool in tools})
            self._take_up()

    def stop(self) -> None:
        self._stopped.set()
        self._replace_open([])
        self._caller.close()
        self._on_done()

    def _spawn(self, work: Callable[[], None]) -> None:
        def guarded() -> None:
            try:
                work()
            except Exception as error:  # Whoever waits for the task gets it.
                if self.is_running:
                    log.warning("The tools of task %s are no longer run: %s", self.task_id, error)
                    self.error = error
                    self.stop()

        threading.Thread(target=self._variables.copy().run, args=(guarded,), name="cuebus-tools", daemon=True).start()

    def _follow(self) -> None:
        self._persistently(self._watch, self._stopped)
        self.stop()

    def _watch(self) -> None:
        """After a break it goes by a new snapshot. The events that it missed would tell of calls that are over."""
        task = self._caller.call(v1.GetTaskRequest(task_id=self.task_id), v1.GetTaskResponse).task
        if task.status.state not in _OPEN_STATES:
            return
        self._replace_open(list(task.status.input_requests))
        watch = v1.WatchTaskRequest(task_id=self.task_id, after_cursor=task.last_cursor)
        with closing(self._caller.stream(watch, v1.WatchTaskResponse)) as items:
            for item in items:
                if item.event.HasField("input_requested"):
                    self._replace_open([*self._open.values(), item.event.input_requested.request])
                elif resolved := item.event.input_resolved.input_request_id:
                    self._replace_open([request for request in self._open.values() if request.id != resolved])

    def _replace_open(self, requests: list[v1.InputRequest]) -> None:
        with self._lock:
            self._open = {request.id: request for request in requests if request.kind == v1.InputKind.INPUT_KIND_TOOL}
            for closed in self._calls.keys() - self._open.keys():
                self._calls.pop(closed).close()
            self._take_up()

    def _take_up(self) -> None:
        """A call of a tool that it lacks is left to a process that has it."""
        for request in self._open.values():
            tool = self._tools.get(request.tool_call.name)
            if tool and request.id not in self._calls and len(self._calls) < MAX_RUNNING and self.is_running:
                self._begin(tool, request)

    def _begin(self, tool: Tool[..., object], request: v1.InputRequest) -> None:
        call = self._calls[request.id] = _Call(self.task_id, request)

        def serve() -> None:
            # For when the gateway is away at the deadline. It goes by the length of the wait, since clocks differ.
            timer = threading.Timer(
                (request.deadline.ToDatetime() - request.create_time.ToDatetime()).total_seconds(), call.close
            )
            timer.daemon = True
            timer.start()
            try:
                self._serve(tool, call)
            finally:
                timer.cancel()

        self._spawn(serve)

    def _serve(self, tool: Tool[..., object], call: _Call) -> None:
        arguments = self._persistently(lambda: self._arguments_of(call.request.tool_call), call.closed)
        if arguments is None:
            return
        answer = self._run(tool, call, arguments)
        call.has_returned = True
        try:
            self._deliver(call, answer)
        except ApiError as error:
            if error.code in _NOT_THE_ANSWERS_FAULT:
                raise
            self._deliver(call, failure(f"It ran, but its result was refused: {error}"))

    def _arguments_of(self, call: v1.ToolCall) -> str:
        if not call.truncated:
            return call.arguments
        request = v1.ReadArtifactRequest(task_id=self.task_id, artifact_id=f"call:{call.id}")
        return b"".join(part.data for part in self._caller.stream(request, v1.ReadArtifactResponse)).decode()

    def _run(self, tool: Tool[..., object], call: _Call, arguments: str) -> v1.Answer:
        try:
            try:
                bound = tool.parameters.bind(arguments, call.context)
            except ValueError as error:
                return failure(f"Nothing ran: wrong arguments. {error}")
            value = tool(*bound.args, **bound.kwargs)
            if inspect.isawaitable(value):
                call.coroutine = self._schedule(value)
                if call.closed.is_set():
                    call.coroutine.cancel()
                value = call.coroutine.result()
            return answer_of(value)
        except BaseException as error:  # The model must hear of every failure, also of a `sys.exit`.
            if call.coroutine and call.coroutine.cancelled():
                # Its loop may be ending with the program, so the call is left open for the next one.
                call.close()
            log.info("The tool %s failed.", tool.name, exc_info=True)
            return failure(f"{type(error).__name__}: {error}".removesuffix(": "))

    def _deliver(self, call: _Call, answer: v1.Answer) -> None:
        request = v1.AnswerRequestRequest(
            task_id=self.task_id, input_request_id=call.request.id, answer=answer, request_id=str(uuid.uuid4())
        )
        try:
            self._persistently(lambda: self._caller.call(request, v1.AnswerRequestResponse), call.closed)
        except ApiError as error:
            if error.code not in _TOO_LATE:
                raise

    def _persistently(self, attempt: Callable[[], T], unwanted: threading.Event) -> T | None:
        """Through any outage, for as long as it is wanted."""
        outage = Outage()
        while not unwanted.is_set():
            try:
                return attempt()
            except ApiError as error:
                if error.reason != RATE_LIMITED and not is_outage(error):
                    raise
                outage.note_failure()
                unwanted.wait((error.retry_after or 0) + outage.pause())
        return None
