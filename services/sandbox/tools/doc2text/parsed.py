"""Runs the parser, which is libs/documents/src/marked/main.ts, once for each content, and keeps what it printed."""

from __future__ import annotations

import fcntl
import hashlib
import json
import os
import re
import subprocess
import time
from contextlib import ExitStack, suppress

from documents import CACHE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO

MAX_FILE_BYTES = 256 * 2**20
MAX_CACHE_BYTES = 256 * 2**20
# What was used this lately may be about to be paged.
SPARED_SECONDS = 60
# Forty calls in one reply would pass the sandbox's memory limit if each had a parser.
PARSERS = 2
NOT_STARTED = 127
OUT_OF_MEMORY = re.compile("out of memory|alloc", re.IGNORECASE)
NO_MEMORY = "takes more memory or threads to read than this sandbox has left. Split it, or end other processes."


class Unread(Exception):
    """The message completes a sentence that begins with the file's name. `format` is what another program may read."""

    def __init__(self, message: str, format: str = "") -> None:
        super().__init__(message)
        self.format = format


class Parsed:
    """`index` is the `Index` of lay-out.ts. `path` holds the text, unless there was no room for it."""

    def __init__(self, index: dict[str, Any], path: str | None, text: bytes | None = None) -> None:
        if "problem" in index:
            raise Unread(index["problem"], index["format"])
        self.index = index
        self.path = path
        self._text = text

    def on_disk(self) -> Parsed:
        if not self.path:
            raise Unread("was not read, since the sandbox's disk has no room for its text.")
        return Parsed(self.index, self.path)

    def text(self) -> bytes:
        if self._text is not None:
            return self._text
        with open(self.path or "", "rb") as file:
            return file.read()


def parse(file: BinaryIO, options: list[str], deadline: float | None = None) -> Parsed:
    """Known by its content, so a file that has changed is never stale. `deadline` is by `time.time`."""
    if file.seek(0, os.SEEK_END) > MAX_FILE_BYTES:
        raise Unread(f"is larger than {MAX_FILE_BYTES // 2**20} MB, which is the most that is read. Split it.")
    try:
        return _parse(file, options, deadline)
    except MemoryError:
        raise Unread(NO_MEMORY) from None


def _parse(file: BinaryIO, options: list[str], deadline: float | None) -> Parsed:
    folder = os.path.join(os.environ.get("TMPDIR") or "/tmp", CACHE)
    file.seek(0)
    digest = hashlib.sha256(json.dumps(options).encode())
    of_file = digest.copy()
    while piece := file.read(2**20):
        of_file.update(piece)
    if found := _kept(os.path.join(folder, of_file.hexdigest())):
        return found
    if deadline is not None and time.time() >= deadline:
        raise OutOfTime
    with ExitStack() as held:
        with suppress(OSError):
            os.makedirs(folder, exist_ok=True)
            turn = held.enter_context(open(os.path.join(folder, f".turn-{of_file.digest()[0] % PARSERS}"), "ab"))
            _wait_for(turn, deadline)
        # It may have changed, or been parsed, during the wait.
        file.seek(0)
        content = file.read()
        digest.update(content)
        stem = os.path.join(folder, digest.hexdigest())
        if found := _kept(stem):
            return found
        index, _, text = _run_parser(content, options, deadline).partition(b"\n")
        return Parsed(json.loads(index), _keep(stem, index, text), text)


def _kept(stem: str) -> Parsed | None:
    with suppress(OSError, ValueError), open(f"{stem}.json", "rb") as index:
        os.utime(f"{stem}.txt")
        return Parsed(json.load(index), f"{stem}.txt")
    return None


def _keep(stem: str, index: bytes, text: bytes) -> str | None:
    draft = f"{stem}.draft-{os.urandom(4).hex()}"
    try:
        _make_room(os.path.dirname(stem), len(text))
        for ending, content in (("txt", text), ("json", index)):
            with open(draft, "wb") as file:
                file.write(content)
            os.replace(draft, f"{stem}.{ending}")
    except OSError:
        with suppress(OSError):
            os.remove(draft)
        return None
    return f"{stem}.txt"


def _make_room(folder: str, needed: int) -> None:
    with suppress(FileNotFoundError):
        texts = [(entry.stat(), entry.path) for entry in os.scandir(folder) if entry.name.endswith(".txt")]
        for status, path in sorted(texts, key=lambda text: -text[0].st_mtime):
            needed += status.st_size
            if needed > MAX_CACHE_BYTES and status.st_mtime < time.time() - SPARED_SECONDS:
                os.remove(path)
                os.remove(f"{path[:-4]}.json")


class OutOfTime(Unread):
    def __init__(self) -> None:
        super().__init__("was not read in the time.")


def _wait_for(turn: BinaryIO, deadline: float | None) -> None:
    while deadline is not None:
        with suppress(BlockingIOError):
            return fcntl.flock(turn, fcntl.LOCK_EX | fcntl.LOCK_NB)
        if time.time() > deadline:
            raise OutOfTime
        time.sleep(0.05)
    return fcntl.flock(turn, fcntl.LOCK_EX)


def _run_parser(content: bytes, options: list[str], deadline: float | None) -> bytes:
    def run(*node: str) -> tuple[int, bytes, str]:
        seconds = None if deadline is None else deadline - time.time()
        if seconds is not None and seconds <= 0:
            raise OutOfTime
        command, env = [*node, os.environ.get("DOC2TEXT_PARSER", ""), *options], {"PATH": os.environ.get("PATH", "")}
        try:
            ran = subprocess.run(command, input=content, capture_output=True, env=env, timeout=seconds, check=False)
        except subprocess.TimeoutExpired:
            raise OutOfTime from None
        except OSError:
            return NOT_STARTED, b"", ""
        return ran.returncode, ran.stdout, ran.stderr.decode(errors="replace")

    # The service's own Node may not run on the C library of an operator's root file system.
    for node in (os.environ.get("DOC2TEXT_NODE", "node"), "node"):
        status, output, complaint = run(node)
        if status != 0 and OUT_OF_MEMORY.search(complaint):
            # Node's compiler reserves 512 MB, which counts against the limit. Without it the parser is slower.
            status, output, complaint = run(node, "--jitless")
        if status == 0 and output:
            return output
        if status < 0 or OUT_OF_MEMORY.search(complaint):
            raise Unread(NO_MEMORY)
        if status != NOT_STARTED and "GLIBC" not in complaint:
            cause = next((line for line in complaint.splitlines() if "Error" in line[:40]), f"exit {status}")
            raise Unread(f"was not read, since the parser failed: {cause[:200]}")
    raise Unread("was not read, since no Node runs in this sandbox. Its operator can add Node 24.")
