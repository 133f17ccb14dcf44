import asyncio
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from pydantic import BaseModel

import cuebus
from cuebus import v1


class Total(BaseModel):
    total: int


@pytest.fixture
def caller():
    with cuebus.Client() as client:
        yield client


@contextmanager
def serving(caller, handler, name=None, **options):
    """In the client that fits the handler."""
    name, stop = name or f"py-{uuid.uuid4().hex[:8]}", threading.Event()
    caller.call(v1.OfferAgentRequest(name=name, description="Serves."), v1.OfferAgentResponse)
    options = {"name": name, "stop": stop, "grace": 0, **options}

    async def in_loop():
        async with cuebus.AsyncClient() as client:
            await client.serve(handler, **options)

    with ThreadPoolExecutor() as pool:
        if asyncio.iscoroutinefunction(handler):
            served = pool.submit(asyncio.run, in_loop())
        else:
            served = pool.submit(caller.serve, handler, **options)
        try:
            yield name
        finally:
            stop.set()
        served.result()


def add_up(work):
    work.progress("adding")
    total = Total(total=sum(map(int, work.read("in/numbers.txt").split())))
    return cuebus.WithFiles(total, {"out/seen.txt": ",".join(work.files)})


async def add_up_async(work):
    work.progress("adding")
    await work.write("out/seen.txt", ",".join(work.files))
    return Total(total=sum(map(int, (await work.read("in/numbers.txt")).split())))


@pytest.mark.parametrize("handler", [add_up, add_up_async])
def test_a_handler_gets_files_and_returns_a_value_files_or_its_error(caller, handler, tmp_path):
    with serving(caller, handler) as name:
        task = caller.submit("Add.", agent=name, output=Total, files={"in/numbers.txt": b"1 2"})
        assert task.result() == Total(total=3)
        assert [e.agent_progressed.text for e in task.events() if e.HasField("agent_progressed")] == ["adding"]
        task.download(tmp_path)
        assert (tmp_path / "out/seen.txt").read_text() == "in/numbers.txt"
        with pytest.raises(cuebus.TaskFailedError, match="ValueError: invalid literal"):
            caller.submit("Add.", agent=name, files={"in/numbers.txt": b"x"}).result()
        with pytest.raises(cuebus.TaskFailedError, match="does not fit the schema"):
            caller.submit("Add.", agent=name, output=list[int], files={"in/numbers.txt": b"1"}).result()


def test_folders_go_both_ways(caller, tmp_path):
    def handler(work):
        for path in work.download(tmp_path / "copy"):
            path.write_bytes(path.read_bytes().upper())
        work.upload({".": tmp_path / "copy"})

    with serving(caller, handler) as name:
        task = caller.submit("Shout.", agent=name, files={"a/b.txt": b"b" * 2**21, "empty": b""})
        assert task.result() == ""
    task.download(tmp_path / "out", changed_only=True)
    assert [(path.name, path.read_bytes()) for path in (tmp_path / "out").glob("**/*.*")] == [("b.txt", b"B" * 2**21)]


@pytest.mark.parametrize("is_async", [False, True])
def test_a_handler_hears_of_a_cancel_and_a_stopping_copy_hands_back(caller, is_async):
    begun, ends = threading.Semaphore(0), []

    def note(work):
        with pytest.raises(cuebus.WorkEndedError) as raised:
            work.check()
        ends.append(raised.value.why)

    def blocking(work):
        begun.release()
        work.ended.wait()
        note(work)

    async def waiting(work):
        begun.release()
        try:
            await asyncio.Event().wait()
        finally:
            note(work)

    with serving(caller, waiting if is_async else blocking) as name:
        canceled = caller.submit("Wait.", agent=name)
        begun.acquire()
        canceled.cancel()
        kept = caller.submit("Wait.", agent=name)
        begun.acquire()
    with serving(caller, lambda work: f"attempt {work.attempt}", name):
        assert kept.result() == "attempt 2"
    assert ends == ["canceled", "stopping"]


def test_a_handler_that_blocks_its_loop_still_has_its_lease_renewed(caller):
    begun, ends = threading.Event(), []

    async def handler(work):
        begun.set()
        # Only a renewal can bring the news.
        while not work.ended.is_set():
            time.sleep(0.01)
        ends.append(work.id)

    with serving(caller, handler) as name:
        task = caller.submit("Block.", agent=name)
        begun.wait()
        task.cancel()
        while not ends:
            time.sleep(0.01)
    assert ends[0].startswith(task.id)
