"""How each client runs a server, and its handler."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, wait

from cuebus._connection import Connection
from cuebus._serve.server import ServeOptions, Server, in_thread
from cuebus._serve.work import AsyncWork, Lease, Work

Handler = Callable[[Work], object]
AsyncHandler = Callable[[AsyncWork], Awaitable[object]]


def serve_blocking(connection: Connection, handler: Handler, options: ServeOptions) -> None:
    if inspect.iscoroutinefunction(handler):
        raise TypeError("An `async def` handler needs AsyncClient.serve.")
    server = Server(connection, options, lambda lease: handler(Work(lease)))
    with server.stopped_by_sigterm():
        running = in_thread(server.run)
        try:
            # A wait with no end cannot be interrupted everywhere.
            while wait([running], 0.5).not_done:
                pass
        except KeyboardInterrupt:
            server.stop.set()
            wait([running])
            raise
        running.result()


async def serve_in_loop(connection: Connection, handler: AsyncHandler, options: ServeOptions) -> None:
    loop = asyncio.get_running_loop()

    async def handle(lease: Lease) -> object:
        result = handler(AsyncWork(lease))
        if not inspect.isawaitable(result):
            raise TypeError("AsyncClient.serve needs an `async def` handler.")
        return await result

    def handle_in_loop(lease: Lease) -> object:
        # The future of run_coroutine_threadsafe is done as soon as it is cancelled, and the handler may not be.
        ended: Future[asyncio.Task[object]] = Future()

        def start() -> None:
            task = loop.create_task(handle(lease))
            task.add_done_callback(ended.set_result)
            lease.end.add_done_callback(lambda end: loop.call_soon_threadsafe(task.cancel, str(end.result())))

        loop.call_soon_threadsafe(start)
        # A loop that shuts down cancels all its tasks, which is no failure of the work.
        if ended.result().cancelled() and server.stop.is_set():
            server.hand_back(lease)
        return ended.result().result()

    server = Server(connection, options, handle_in_loop)
    with server.stopped_by_sigterm():
        running = asyncio.wrap_future(in_thread(server.run))
        try:
            await asyncio.shield(running)
        except asyncio.CancelledError:
            server.stop.set()
            await running
            raise
