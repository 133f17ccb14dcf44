"""Cuts a page from a text of any size and encoding. Columns count the bytes of a line in UTF-8."""

from __future__ import annotations

import codecs
from itertools import chain, islice

from encoding import START_BYTES, Encoding, lead_of_utf8, shown
from wire import PIECE_BYTES, Refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import BinaryIO

# In a larger file, what follows the page is neither counted nor checked.
MAX_COUNTED_BYTES = 64 * 2**20


class Text:
    """A file as a stream of UTF-8 with no mark, and with LF where CR is its only line end."""

    def __init__(self, file: BinaryIO, size: int) -> None:
        self._file = file
        self.size = size
        self.encoding = Encoding(file.read(START_BYTES))
        self.ends_in_cr = self._has_only_cr()

    def pieces(self) -> Iterator[bytes]:
        return (piece.replace(b"\r", b"\n") for piece in self._decoded()) if self.ends_in_cr else self._decoded()

    def first_stray_line(self) -> int | None:
        decoder, line = codecs.getincrementaldecoder("utf-8")(), 1
        try:
            for piece in _counted(self.pieces()):
                decoder.decode(piece)
                line += piece.count(b"\n")
            decoder.decode(b"", self.size <= MAX_COUNTED_BYTES)
        except UnicodeDecodeError as error:
            return line + error.object.count(b"\n", 0, error.start)
        return None

    def is_mostly_utf8(self) -> bool:
        decoder = self.encoding.decoder()
        texts = (decoder.decode(piece, final=not piece) for piece in _counted(self.pieces()))
        return bool(self.encoding.mark) or sum(map(lead_of_utf8, texts)) >= 0

    def _has_only_cr(self) -> bool:
        has_cr = False
        for piece in _counted(self._decoded()):
            if b"\n" in piece:
                return False
            has_cr = has_cr or b"\r" in piece
        return has_cr

    def _decoded(self) -> Iterator[bytes]:
        self._file.seek(len(self.encoding.mark))
        decoder = self.encoding.decoder()
        while piece := self._file.read(PIECE_BYTES):
            yield decoder.decode(piece).encode() if self.encoding.is_wide else piece
        yield decoder.decode(b"", True).encode()


def page_of(text: Text, line: int, column: int, lines: int, page_bytes: int) -> tuple[bytes, dict[str, object]]:
    """The page as it is shown, and what the model needs to ask for the next."""
    pieces = text.pieces()
    held, passed, last = _pass_lines(pieces, line - 1)
    left = column
    while len(held) <= left + page_bytes and (piece := next(pieces, None)) is not None:
        if left >= len(held) and b"\n" not in held:
            left, held = left - len(held), b""
        held, last = held + piece, piece[-1:] or last
    if left > len(held) or b"\n" in held[:left]:
        raise Refusal(f"that line ends before column {column}")
    held = held[left:]

    room = page_bytes
    # Strays take more room as they are shown.
    while len(page := shown((taken := _cut(held, lines, room)).decode(errors="surrogateescape")).encode()) > page_bytes:
        room = len(taken) * page_bytes // len(page)
    more = len(taken) < len(held)
    total = None
    if not more or text.size <= MAX_COUNTED_BYTES:
        total = passed
        for piece in chain([held], _counted(pieces)):
            total, last = total + piece.count(b"\n"), piece[-1:] or last
        total += last not in (b"", b"\n")
    return page, {"more": more, "lines": total, "taken": len(taken)}


def _counted(pieces: Iterator[bytes]) -> Iterator[bytes]:
    """A file may be longer than its size, as one that grows is."""
    return islice(pieces, MAX_COUNTED_BYTES // PIECE_BYTES + 1)


def _pass_lines(pieces: Iterator[bytes], count: int) -> tuple[bytes, int, bytes]:
    """Moves past `count` line ends, or to the end. Gives the rest of that piece, how many it passed, and the last byte."""
    passed, last = 0, b""
    while passed < count and (piece := next(pieces, None)) is not None:
        ends, last = piece.count(b"\n"), piece[-1:] or last
        if passed + ends >= count:
            return piece.split(b"\n", count - passed)[-1], count, last
        passed += ends
    return b"", passed, last


def _cut(start: bytes, lines: int, page_bytes: int) -> bytes:
    """Whole lines, unless the first alone is too long. That is cut between two characters."""
    parts = start[:page_bytes].split(b"\n", lines)
    if len(parts) <= lines and len(start) <= page_bytes:
        return start
    if len(parts) > 1:
        return start[: min(len(start), page_bytes) - len(parts[-1])]
    ends = range(page_bytes, max(0, page_bytes - 4), -1)
    return start[: next((at for at in ends if start[at] & 0xC0 != 0x80), page_bytes)]
