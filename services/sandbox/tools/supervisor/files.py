"""Reads, writes and edits a file for the model. A path leads where it would for a command."""

from __future__ import annotations

import io
import os
import stat
import threading

from documents import START_BYTES, is_document, refuse_text_over
from wire import PIECE_BYTES, Refusal, Reply

MAX_EDIT_BYTES = 32 * 2**20
# In a larger file, the lines after the page are not counted.
MAX_COUNTED_BYTES = 64 * 2**20
IMAGE_TYPES = {b"\x89PNG\r\n\x1a\n": "png", b"\xff\xd8\xff": "jpeg", b"GIF87a": "gif", b"GIF89a": "gif"}

_changing = threading.Lock()


def read(reply: Reply, path: str, line: int, column: int, lines: int, page_bytes: int, image_bytes: int) -> None:
    with io.BufferedReader(_open(path, os.O_RDONLY)) as file:
        size = os.fstat(file.fileno()).st_size
        if image := _image_type(file.peek(12)):
            return reply.send("done", file.read(size) if size <= image_bytes else b"", size=size, image=image)
        if is_document(os.pread(file.fileno(), START_BYTES, 0), path):
            return reply.send("done", document=path)
        passed = _pass_lines(file, line - 1)
        _pass_columns(file, column)
        page, rest = _cut_page(file.read(page_bytes + 1), lines, page_bytes)
        file.seek(-len(rest), os.SEEK_CUR)
        total = None
        if not rest or size <= MAX_COUNTED_BYTES:
            total = passed + page.count(b"\n") + _pass_lines(file, size)
            total += size > 0 and os.pread(file.fileno(), 1, size - 1) != b"\n"
        reply.send("done", page, size=size, more=bool(rest), lines=total)


def write(reply: Reply, path: str, body: bytes = b"") -> None:
    with _changing:
        if (folder := os.path.dirname(path)) and not os.path.lexists(folder):
            os.makedirs(folder, exist_ok=True)
        with _open(path, os.O_RDWR | os.O_CREAT) as file:
            refuse_text_over(os.pread(file.fileno(), START_BYTES, 0), path, body)
            _overwrite(file, body)
    reply.send("done")


def edit(reply: Reply, path: str, old: str, new: str, every: bool) -> None:
    from replace import replace

    with _changing, _open(path, os.O_RDWR) as file:
        refuse_text_over(os.pread(file.fileno(), START_BYTES, 0), path)
        if os.fstat(file.fileno()).st_size > MAX_EDIT_BYTES:
            raise Refusal(f"too large to edit (over {MAX_EDIT_BYTES // 2**20} MB); use a command such as sed")
        text, count = replace(file.readall().decode(errors="surrogateescape"), old, new, every)
        _overwrite(file, text.encode(errors="surrogateescape"))
    reply.send("done", count=count)


def _open(path: str, flags: int) -> io.FileIO:
    descriptor = os.open(path, flags | os.O_NONBLOCK | os.O_NOCTTY, 0o666)
    mode = os.fstat(descriptor).st_mode
    if not stat.S_ISREG(mode):
        os.close(descriptor)
        raise Refusal("Is a directory" if stat.S_ISDIR(mode) else "Not a regular file")
    return io.FileIO(descriptor, "r" if flags == os.O_RDONLY else "r+")


def _overwrite(file: io.FileIO, content: bytes) -> None:
    """In place, which keeps the mode and links. It grows first, so a full disk leaves the old content whole."""
    size = file.seek(0, os.SEEK_END)
    try:
        _write_all(file, content[size:])
    except OSError:
        file.truncate(size)
        raise
    file.seek(0)
    _write_all(file, content[:size])
    file.truncate(len(content))


def _write_all(file: io.FileIO, content: bytes) -> None:
    while content:
        content = content[os.write(file.fileno(), content) :]


def _image_type(start: bytes) -> str | None:
    if start[:4] == b"RIFF" and start[8:12] == b"WEBP":
        return "webp"
    return next((name for magic, name in IMAGE_TYPES.items() if start.startswith(magic)), None)


def _pass_lines(file: io.BufferedReader[io.FileIO], count: int) -> int:
    """Moves past `count` line ends, or to the end of the file, and says how many it passed."""
    passed = 0
    while passed < count and (piece := file.read(PIECE_BYTES)):
        ends = piece.count(b"\n")
        if passed + ends >= count:
            file.seek(-len(piece.split(b"\n", count - passed)[-1]), os.SEEK_CUR)
            return count
        passed += ends
    return passed


def _pass_columns(file: io.BufferedReader[io.FileIO], column: int) -> None:
    left = column
    while left > 0:
        piece = file.readline(min(left, PIECE_BYTES))
        if not piece or piece.endswith(b"\n"):
            raise Refusal(f"that line ends before column {column}")
        left -= len(piece)


def _cut_page(start: bytes, lines: int, page_bytes: int) -> tuple[bytes, bytes]:
    """Whole lines, unless the first alone is too long. That is cut between two characters."""
    parts = start[:page_bytes].split(b"\n", lines)
    if len(parts) <= lines and len(start) <= page_bytes:
        end = len(start)
    elif len(parts) > 1:
        end = min(len(start), page_bytes) - len(parts[-1])
    else:
        end = next((at for at in range(page_bytes, page_bytes - 4, -1) if start[at] & 0xC0 != 0x80), page_bytes)
    return start[:end], start[end:]
