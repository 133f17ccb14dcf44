"""Writes a file that a program has returned. Its path follows no link, so it cannot leave the workspace or enter `.git`."""

from __future__ import annotations

import os
import stat
from contextlib import ExitStack, suppress

from wire import Refusal, Reply


def place(reply: Reply, path: str, mode: int, offset: int, body: bytes = b"") -> None:
    """One piece of the file. The first replaces what was there, so that no other name of that file is written through."""
    *folders, name = path.split("/")
    with ExitStack() as opened:
        parent = None
        for folder in folders:
            with suppress(FileExistsError):
                os.mkdir(folder, dir_fd=parent)
            if not stat.S_ISDIR(os.lstat(folder, dir_fd=parent).st_mode):
                raise Refusal("it lies under a file or a link")
            parent = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=parent)
            opened.callback(os.close, parent)
        flags = os.O_WRONLY | os.O_NOFOLLOW | os.O_NONBLOCK
        if offset == 0:
            mode = _make_room(name, parent) or mode
            flags |= os.O_CREAT | os.O_EXCL
        file = os.open(name, flags, mode | stat.S_IWUSR, dir_fd=parent)
        opened.callback(os.close, file)
        while body:
            written = os.pwrite(file, body, offset)
            body, offset = body[written:], offset + written
    reply.send("done")


def _make_room(name: str, parent: int | None) -> int | None:
    """Returns the mode of the file that was there."""
    try:
        mode = os.lstat(name, dir_fd=parent).st_mode
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(mode):
        raise Refusal("a folder or a link has that name")
    os.unlink(name, dir_fd=parent)
    return mode & 0o777
