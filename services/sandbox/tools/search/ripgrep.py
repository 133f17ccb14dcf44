"""Runs ripgrep, the same way whatever a task has configured."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Iterator, Sequence

COMMAND = ("rg", "--no-config", "--null")
# Far below what Linux takes as one command's arguments.
BATCH_BYTES = 60_000


def run(options: Sequence[str], folder: str = "") -> subprocess.CompletedProcess[bytes]:
    command = [*COMMAND, *options]
    return subprocess.run(command, cwd=folder or ".", stdin=subprocess.DEVNULL, capture_output=True, check=False)


def complaint(ran: subprocess.CompletedProcess[bytes]) -> str:
    return ran.stderr.decode(errors="replace").removeprefix("rg: ").strip()


def batches(paths: Sequence[str]) -> Iterator[Sequence[str]]:
    start = size = 0
    for index, path in enumerate(paths):
        size += len(path) + 8
        if size > BATCH_BYTES or index == len(paths) - 1:
            yield paths[start : index + 1]
            start, size = index + 1, 0


def records(options: Sequence[str], paths: Sequence[str], failed: list[str]) -> Iterator[tuple[str, bytes]]:
    """Each line of its answer, as a path and the rest. `failed` gets the files whose search it gave up."""
    # It takes "-" for its standard input.
    names = ["./-" if path == "-" else path for path in paths]
    command = [*COMMAND, "--with-filename", *options, "--", *names]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as rg:
        assert rg.stdout
        start = b""
        for line in rg.stdout:
            path, found, rest = line.partition(b"\0")
            if found:
                name = os.fsdecode(start + path)
                yield "-" if name == "./-" and "-" in paths else name, rest
            elif line.startswith(b"rg: "):
                failed.append(line[4:].decode(errors="replace").strip())
            # A name may hold a line break.
            start = b"" if found or line.startswith(b"rg: ") else start + line
    if rg.returncode < 0:
        raise OSError(f"The search was killed by signal {-rg.returncode}. Narrow it.")
