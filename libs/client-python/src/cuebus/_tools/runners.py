"""A client has at most one runner for a task, however many handles it gives out, so it runs no call twice."""

import asyncio
import atexit
import threading
import weakref
from collections.abc import Awaitable, Iterable
from concurrent.futures import Future

from cuebus import v1
from cuebus._connection import Connection
from cuebus._sync.caller import Caller
from cuebus._tools.runner import ToolRunner, log
from cuebus._tools.tool import Tool

REMEMBERED_TASKS = 10_000

_everyones: "weakref.WeakSet[ToolRunner]" = weakref.WeakSet()


class ToolRunners:
    def __init__(self, connection: Connection, timeout: float | None) -> None:
        self._connection = connection
        self._timeout = timeout
        self._lock = threading.RLock()
        self._runners: dict[str, ToolRunner] = {}
        # Of the latest tasks, for their follow-ups.
        self._given: dict[str, list[Tool[..., object]]] = {}
        self._own_loop: asyncio.AbstractEventLoop | None = None

    def inherited(self, earlier: str) -> list[Tool[..., object]]:
        return self._given.get(earlier, [])

    def attach(
        self, task_id: str, given: Iterable[Tool[..., object] | v1.Tool], loop: asyncio.AbstractEventLoop | None
    ) -> ToolRunner | None:
        """Async tools run in `loop` or, without one, in a loop of this client's own."""
        tools = [one for one in given if isinstance(one, Tool)]
        for tool in tools:
            # A signature that cannot be used is the caller's to hear of, and not the model's.
            _ = tool.parameters
        with self._lock:
            runner = self._runners.get(task_id)
            if not tools:
                return runner
            self._given[task_id] = tools
            if len(self._given) > REMEMBERED_TASKS:
                del self._given[next(iter(self._given))]
            runner = runner or self._start(task_id, loop)
        runner.add(tools)
        return runner

    def stop(self) -> None:
        with self._lock:
            runners, loop, self._own_loop = list(self._runners.values()), self._own_loop, None
        for runner in runners:
            runner.stop()
        if loop:
            loop.call_soon_threadsafe(loop.stop)

    def _start(self, task_id: str, loop: asyncio.AbstractEventLoop | None) -> ToolRunner:
        def schedule(result: Awaitable[object]) -> Future[object]:
            async def wait() -> object:
                try:
                    return await result
                except asyncio.CancelledError:
                    # Python 3.10 cannot tell whether this task was cancelled, or one that the tool awaited.
                    if getattr(asyncio.current_task(), "cancelling", lambda: 1)():
                        raise
                    raise RuntimeError("Something that it waited for was cancelled.") from None

            return asyncio.run_coroutine_threadsafe(wait(), loop or self._loop())

        def forget() -> None:
            with self._lock:
                if self._runners.get(task_id) is runner:
                    del self._runners[task_id]

        # It does its own waiting, with no limit. Closing its channel is what ends a stream that blocks a thread.
        caller = Caller(self._connection, self._timeout, reconnect_for=0)
        runner = self._runners[task_id] = ToolRunner(caller, task_id, schedule, forget)
        _everyones.add(runner)
        runner.start()
        return runner

    def _loop(self) -> asyncio.AbstractEventLoop:
        def run(loop: asyncio.AbstractEventLoop) -> None:
            loop.run_forever()
            if cancelled := asyncio.all_tasks(loop):
                loop.run_until_complete(asyncio.wait(cancelled))
            loop.close()

        with self._lock:
            if not self._own_loop:
                self._own_loop = asyncio.new_event_loop()
                threading.Thread(target=run, args=(self._own_loop,), name="cuebus-tools", daemon=True).start()
            return self._own_loop


@atexit.register
def _warn_of_abandoned() -> None:
    for runner in list(_everyones):
        if runner.is_running:
            log.warning(
                "This program ends before task %s, whose calls of its tools now wait for another. "
                "Wait for the task, or attach to it with client.task(id, tools=...).",
                runner.task_id,
            )
            runner.stop()
