"""Reads, writes and edits a file for the model. A path leads where it would for a command.

`commands` says whether the agent can run any, and so may be advised to. `notes` are shown with the result.
"""

from __future__ import annotations

import io
import os
import stat
import threading
from contextlib import contextmanager

import documents
import names
import replace
from encoding import CONVERT, SIGN, Unsafe
from pages import Text, page_of
from wire import Refusal, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

MAX_EDIT_BYTES = 32 * 2**20
IMAGE_TYPES = {b"\x89PNG\r\n\x1a\n": "png", b"\xff\xd8\xff": "jpeg", b"GIF87a": "gif", b"GIF89a": "gif"}

_changing = threading.Lock()


def read(reply: Reply, path: str, image_bytes: int, commands: bool = False, **bounds: int) -> None:
    path, notes = names.to_read(path)
    if os.path.isdir(path):
        listing = _listing(path)
        page, place = page_of(Text(io.BytesIO(listing), len(listing)), **bounds)
        return reply.send("done", page, size=len(listing), folder=True, notes=notes, **place)
    with io.BufferedReader(_open(path, os.O_RDONLY)) as file:
        size = os.fstat(file.fileno()).st_size
        start = file.peek(documents.START_BYTES)[: documents.START_BYTES]
        if image := _image_type(start):
            body = file.read(size) if size <= image_bytes else b""
            return reply.send("done", body, size=size, image=image, notes=notes)
        if documents.is_document(start, path):
            return reply.send("done", size=size, document=path, notes=notes)
        text = Text(file, size)
        page, place = page_of(text, **bounds)
        reply.send("done", page, size=size, notes=notes, form=_form_of(text, commands), **place)


def write(reply: Reply, path: str, commands: bool = False, body: bytes = b"") -> None:
    with _changing, _advising(commands):
        path, notes = names.to_write(path)
        if (folder := os.path.dirname(path)) and not os.path.lexists(folder):
            os.makedirs(folder, exist_ok=True)
        with _open(path, os.O_RDWR | os.O_CREAT) as file:
            kept: list[str] = []
            if size := os.fstat(file.fileno()).st_size:
                data = os.pread(file.fileno(), min(size, MAX_EDIT_BYTES), 0)
                documents.refuse_text_over(data[: documents.START_BYTES], path, body)
                body, kept = replace.rewrite(data, size <= MAX_EDIT_BYTES, body.decode())
            elif sign := SIGN.search(body.decode()):
                notes.append(f"{sign[0]} and its like were written as text, not as the bytes that they stood for")
            _overwrite(file, body)
    reply.send("done", size=len(body), kept=kept, notes=notes)


def edit(reply: Reply, path: str, old: str, new: str, every: bool, commands: bool = False) -> None:
    path, notes = names.to_read(path, to_change=True)
    with _changing, _advising(commands), _open(path, os.O_RDWR) as file:
        documents.refuse_text_over(os.pread(file.fileno(), documents.START_BYTES, 0), path)
        if os.fstat(file.fileno()).st_size > MAX_EDIT_BYTES:
            raise Unsafe(f"too large to edit (over {MAX_EDIT_BYTES // 2**20} MB).", "Use a command such as sed.")
        try:
            data, count = replace.edit(file.readall(), old, new, every)
        except replace.Miss as miss:
            # A refusal has no room for the file's text.
            return reply.send("done", str(miss).encode(), count=0, notes=notes)
        _overwrite(file, data)
    if "\r\n" in new and "\r\n" not in old and b"\r" not in data:
        notes.append("each CRLF was written as LF, which the file's lines end in")
    reply.send("done", count=count, notes=notes)


@contextmanager
def _advising(commands: bool) -> Iterator[None]:
    try:
        yield
    except Unsafe as unsafe:
        raise Refusal(f"{unsafe} {unsafe.by_command if commands else ''}".rstrip()) from None


def _listing(folder: str) -> bytes:
    with os.scandir(folder) as entries:
        found = sorted((entry.name, os.path.isdir(entry)) for entry in entries)
    return "".join(names.shown(name + "/" * is_folder) + "\n" for name, is_folder in found).encode()


def _form_of(text: Text, commands: bool) -> list[str]:
    """Where a page is not the file's own bytes, or a command would show them otherwise."""
    notes = []
    if text.encoding.is_wide:
        notes.append(str(text.encoding))
    elif line := text.first_stray_line():
        if text.is_mostly_utf8():
            notes.append(f"a few bytes are not UTF-8, first at line {line}. They are shown as in ‹E9›")
        else:
            advice = f". {CONVERT.removesuffix('.')}" if commands else ""
            shown = "Such bytes are shown as in ‹E9›, and a change can hold only those and ASCII"
            notes.append(f"not UTF-8, first at line {line}. {shown}{advice}")
    return [*notes, "its line ends are CR"] if text.ends_in_cr else notes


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
