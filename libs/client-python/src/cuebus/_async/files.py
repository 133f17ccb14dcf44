"""The calls that bring a task's files into a folder. All work on the disk, or by git, goes through `run_blocking`."""

import shutil
import tempfile
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, asynccontextmanager, suppress
from pathlib import Path

from cuebus import v1
from cuebus._async.caller import AsyncCaller
from cuebus._async_io import run_blocking
from cuebus._errors import ApiError
from cuebus._files.applied import Applied, report
from cuebus._files.branches import Objects, checkout_for
from cuebus._files.destination import Destination, destination_at, locate
from cuebus._files.git import Checkout, GitError
from cuebus._files.history import SENT_PACK
from cuebus._files.paths import path_in
from cuebus._files.plan import Planner
from cuebus._files.receive import Received
from cuebus._files.write import carry_out
from cuebus._methods import R

_BATCH_BYTES = 2**20


async def list_files(caller: AsyncCaller, request: v1.ListFilesRequest) -> list[v1.FileInfo]:
    files: list[v1.FileInfo] = []
    while True:
        page = await caller.call(request, v1.ListFilesResponse)
        files += page.files
        if not page.next_page_token:
            return files
        request.page_token = page.next_page_token


async def save_files(caller: AsyncCaller, request: v1.DownloadChangesRequest, folder: str) -> list[Path]:
    applied, received, destination = await _merge(caller, request, folder)

    def saved() -> list[Path]:
        there = {path for path, change in received.changes.items() if change.result and destination.folder.status(path)}
        return [Path(destination.folder.at(path)) for path in sorted(there - {*applied.stayed} | {*applied.written})]

    return await run_blocking(saved)


async def apply_task(caller: AsyncCaller, task_id: str, folder: str | None) -> Applied:
    applied, received, destination = await _merge(caller, v1.DownloadChangesRequest(task_id=task_id), folder)
    try:
        for repository in (one for one in received.summary.repositories if one.new_tips):
            checkout = await run_blocking(checkout_for, repository, destination)
            if not checkout:
                applied.commits_left.append(repository.path or ".")
            elif branches := await _bring_branches(caller, task_id, repository, checkout):
                applied.branches[repository.path or "."] = branches
    except GitError as error:
        raise GitError(f"The files are applied, but the task's commits are not. {error}") from None
    return applied


async def _merge(
    caller: AsyncCaller, request: v1.DownloadChangesRequest, folder: str | None
) -> tuple[Applied, Received, Destination]:
    task_id, is_whole = request.task_id, request.include_unchanged
    sources = (await caller.call(v1.ListSourcesRequest(task_id=task_id), v1.ListSourcesResponse)).sources
    path, request.place = await run_blocking(locate, folder, sources)
    async with _temporary_folder() as store:
        received = Received(store)
        await _drain(caller.stream(request, v1.DownloadChangesResponse), received.take)
        destination = await run_blocking(destination_at, path, request.place, received, is_whole)
        planner = await run_blocking(Planner, destination, received, is_whole)
        listing = v1.ListFilesRequest(task_id=task_id, page_size=10_000)
        known = {file.path for file in await list_files(caller, listing)} if planner.to_search else set()
        plan = await run_blocking(planner.finish, known)
        kept_as = await run_blocking(carry_out, plan, destination.folder)
    if not request.path:
        # Without the note, as with a key that only reads, later merges go by the files' contents.
        with suppress(ApiError):
            await caller.call(v1.MarkAppliedRequest(task_id=task_id, place=request.place), v1.MarkAppliedResponse)
    return report(plan, kept_as, received), received, destination


async def _bring_branches(
    caller: AsyncCaller, task_id: str, repository: v1.Repository, checkout: Checkout
) -> list[str]:
    git = path_in(repository.path, ".git")
    made: list[str] = []

    async def attempt(skip_prefix: str) -> None:
        request = v1.DownloadFilesRequest(task_id=task_id, path=f"{git}/objects", skip_prefix=skip_prefix)
        async with _temporary_folder() as scratch:
            objects = await run_blocking(Objects, repository, checkout, scratch)
            await _drain(caller.stream(request, v1.DownloadFilesResponse), objects.take)
            await run_blocking(objects.bring_branches, task_id, made)

    try:
        await attempt(f"{git}/{SENT_PACK}")
    except GitError:
        # The checkout has the history that was sent, unless it is another clone, or has been pruned since.
        await attempt("")
    return made


async def _drain(responses: AsyncGenerator[R, None], take: Callable[[list[R]], None]) -> None:
    batch: list[R] = []
    size = 0
    async with aclosing(responses):
        async for response in responses:
            batch.append(response)
            if (size := size + response.ByteSize()) >= _BATCH_BYTES:
                await run_blocking(take, batch)
                batch, size = [], 0
    await run_blocking(take, batch)


@asynccontextmanager
async def _temporary_folder() -> AsyncGenerator[Path, None]:
    folder = await run_blocking(lambda: tempfile.mkdtemp(prefix="cuebus-"))
    try:
        yield Path(folder)
    finally:
        await run_blocking(lambda: shutil.rmtree(folder, ignore_errors=True))
