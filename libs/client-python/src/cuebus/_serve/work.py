"""One piece of work, as its handler sees it."""

import asyncio
import json
import threading
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from datetime import datetime, timezone
from pathlib import Path
from typing import Any, Literal

from google.protobuf.message import Message

from cuebus import v1
from cuebus._connection import StrPath
from cuebus._errors import ApiError, CuebusError
from cuebus._files.paths import check_path
from cuebus._files.upload import Files, Named, Sent, Upload
from cuebus._submission import strings
from cuebus._sync.caller import Caller
from cuebus._sync_io import T
from cuebus._text import encodable
from cuebus._timing import Outage

Why = Literal["canceled", "deadline", "lost", "stopping"]

# As many as the gateway takes at once. Past that, the oldest that still waits gives way.
_MAX_WAITING_REPORTS = 100
# More than the gateway keeps of one.
_REPORT_CHARS = 4_000


class WorkEndedError(CuebusError):
    """No result is wanted of this attempt. `lost`: another copy has it. `stopping`: this copy has handed it back."""

    def __init__(self, why: Why, message: str) -> None:
        super().__init__(message, "LEASE_ENDED")
        self.why = why


class Lease:
    """What the server and the handler share of an attempt."""

    def __init__(self, caller: Caller, leased: v1.Work) -> None:
        self.caller, self.leased = caller, leased
        # The first reason for its end.
        self.end: Future[WorkEndedError] = Future()
        self.ended = threading.Event()
        self.uploads: list[str] = []
        self._lock = threading.Lock()
        self._reports: deque[str] = deque(maxlen=_MAX_WAITING_REPORTS)
        self._reporter = ThreadPoolExecutor(1)

    def close(self, why: WorkEndedError) -> bool:
        """Whether it was still open."""
        with self._lock:
            if self.ended.is_set():
                return False
            self.end.set_result(why)
            self.ended.set()
            return True

    def report(self, text: str) -> None:
        is_full = len(self._reports) == _MAX_WAITING_REPORTS
        self._reports.append(encodable(str(text)[:_REPORT_CHARS]))
        if not is_full:
            # A thread that outlives its handler may still report.
            with suppress(RuntimeError):
                self._reporter.submit(self._send_reports)

    def flush(self) -> None:
        self._reporter.shutdown()

    def _send_reports(self) -> None:
        while self._reports and not self.ended.is_set():
            request = v1.ReportWorkRequest(lease=self.leased.lease, text=self._reports.popleft())
            request.request_id = str(uuid.uuid4())
            # A report is not worth failing the work for.
            with suppress(CuebusError):
                self.caller.call(request, v1.ReportWorkResponse)


class _Facts:
    def __init__(self, lease: Lease) -> None:
        leased = lease.leased
        self._lease = lease
        # The same in every attempt: the idempotency key for whatever the handler does.
        self.id: str = leased.id
        # From 1.
        self.attempt: int = leased.attempt
        self.instruction: str = leased.instruction
        # Of a task's root: what was said before the instruction, oldest first, in the form that `submit` takes.
        self.history: list[dict[str, str]] = [
            {"role": "assistant" if said.role == v1.Role.ROLE_AGENT else "user", "content": said.parts[0].text}
            for said in leased.history
        ]
        # The tenant's and the task's, and the body of the agent's file.
        self.standing_instructions: list[str] = list(leased.standing_instructions)
        # What the result must fit.
        self.schema: dict[str, Any] | None = json.loads(leased.output_schema_json or "null")
        # The paths of the files that it was given.
        self.files: list[str] = [file.path for file in leased.files]
        self.task_id: str = leased.task_id
        self.context_id: str = leased.context_id
        self.user: str | None = leased.user or None
        self.metadata: dict[str, str] = dict(leased.metadata)
        self.deadline: datetime = leased.deadline.ToDatetime(timezone.utc)
        # Set once no result is wanted of this attempt.
        self.ended: threading.Event = lease.ended

    def check(self) -> None:
        """Raises a `WorkEndedError`, which says why, once no result is wanted of this attempt."""
        if self._lease.end.done():
            raise self._lease.end.result()

    def progress(self, text: str) -> None:
        """Adds an event to the task, in the background. It calls `check` first."""
        self.check()
        self._lease.report(text)


class Work(_Facts):
    """What a handler of `Client.serve` gets."""

    def read(self, path: str) -> bytes:
        if path not in self.files:
            raise CuebusError(f"The work was given no file {path!r}.", "FILE_NOT_FOUND")
        return self._download(path, lambda responses: b"".join(response.data for response in responses))

    def download(self, folder: StrPath) -> list[Path]:
        """Saves all its files under a folder, and returns their paths there."""
        return self._download("", lambda responses: _save(responses, Path(folder)))

    def write(self, path: str, content: str | bytes) -> None:
        """The file lands in the workspace with the result."""
        self.upload({path: content.encode() if isinstance(content, str) else content})

    def upload(self, files: Files, *, exclude: Iterable[str] = (), include: Iterable[str] = ()) -> Sent:
        """Likewise for files and folders on disk, which are chosen and named as in `submit`."""
        self.check()
        named, rules = Named.of(files), ([*strings(exclude), ".git"], strings(include))
        attempts: list[Upload] = []

        def requests() -> Iterator[Message]:
            attempts.append(Upload(named, *rules, v1.ListSourcesResponse()))
            yield v1.UploadWorkFilesRequest(lease=self._lease.leased.lease)
            for request in attempts[-1].requests(v1.CreateTaskRequest()):
                if (item := request.WhichOneof("item")) in ("file", "data", "done"):
                    yield v1.UploadWorkFilesRequest(**{item: getattr(request, item)})

        stored = self._lease.caller.upload(v1.UploadWorkFilesRequest, requests, v1.UploadWorkFilesResponse)
        self._lease.uploads.append(stored.upload)
        return attempts[-1].sent

    def _download(self, path: str, take: Callable[[Iterator[v1.DownloadWorkFilesResponse]], T]) -> T:
        """A stream that a gateway's restart has cut begins again."""
        request = v1.DownloadWorkFilesRequest(lease=self._lease.leased.lease, path=path)
        outage = Outage()
        while True:
            self.check()
            try:
                return take(self._lease.caller.stream(request, v1.DownloadWorkFilesResponse))
            except ApiError as error:
                self._lease.caller.wait_out(error, outage)


def _save(responses: Iterator[v1.DownloadWorkFilesResponse], folder: Path) -> list[Path]:
    saved: list[Path] = []
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as opened:
        for response in responses:
            if response.HasField("file"):
                opened.close()
                # The two folders beside the workspace are saved inside the folder too.
                saved.append(folder / check_path(response.file.path.removeprefix("../")))
                saved[-1].parent.mkdir(parents=True, exist_ok=True)
                file = opened.enter_context(saved[-1].open("wb"))
                saved[-1].chmod(response.file.mode | 0o600)
            file.write(response.data)
    return saved


class AsyncWork(_Facts):
    """What a handler of `AsyncClient.serve` gets. The handler is cancelled once no result is wanted of it."""

    def __init__(self, lease: Lease) -> None:
        super().__init__(lease)
        self._blocking = Work(lease)

    async def read(self, path: str) -> bytes:
        return await asyncio.to_thread(self._blocking.read, path)

    async def download(self, folder: StrPath) -> list[Path]:
        """Saves all its files under a folder, and returns their paths there."""
        return await asyncio.to_thread(self._blocking.download, folder)

    async def write(self, path: str, content: str | bytes) -> None:
        """The file lands in the workspace with the result."""
        await asyncio.to_thread(self._blocking.write, path, content)

    async def upload(self, files: Files, *, exclude: Iterable[str] = (), include: Iterable[str] = ()) -> Sent:
        """Likewise for files and folders on disk, which are chosen and named as in `submit`."""
        return await asyncio.to_thread(self._blocking.upload, files, exclude=exclude, include=include)
