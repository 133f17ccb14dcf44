"""A file's bytes after an edit or a rewrite. What the model typed takes on the file's encoding, mark and line ends."""

from __future__ import annotations

import encoding
import misses
from encoding import MARK, STRAY, UNREADABLE, Encoding, Unsafe
from line_ends import LineEnds

MAX_MATCHES = 1_000_000
MAX_RESULT_CHARS = 128 * 2**20
BY_COMMAND = "Change it with a command."
BINARY = "it has NUL bytes, so it is binary, or UTF-16 with no byte-order mark."


class Miss(Exception):
    """`old` does not name one place. The message shows enough of the file for the next try."""


def edit(data: bytes, old: str, new: str, every: bool) -> tuple[bytes, int]:
    form = Encoding(data)
    try:
        text = form.decoder("strict").decode(data[len(form.mark) :], True)
    except UnicodeError:
        raise Unsafe(f"it starts as {form.name}, but not all of it is.", BY_COMMAND) from None
    if encoding.is_binary(text):
        raise Unsafe(BINARY, BY_COMMAND)
    has_strays = bool(STRAY.search(text))
    if has_strays:
        old = encoding.unshown(old)
    else:
        encoding.refuse_stale_signs(text, new)
    if old not in text:
        old = old.removeprefix(MARK) or old
    ends = LineEnds(text)
    flat = ends.flat(text)
    old, new = _flat_pair(text, ends, old, new)
    if encoding.shown(old) == new or (old == MARK and form.mark and old not in text):
        raise Unsafe(
            "`old` and `new` are the same, or differ only in line ends or a byte-order mark, which an edit keeps.",
            "A command such as sed can change those.",
        )
    starts = _find(flat, old, new, every)
    if len(text) + len(starts) * len(new) > MAX_RESULT_CHARS:
        raise Unsafe(f"the file would grow past {MAX_RESULT_CHARS // 2**20} MB.", BY_COMMAND)

    mostly_utf8 = has_strays and encoding.is_mostly_utf8(text, form)
    fitted: dict[str, str] = {}
    parts = []
    end = flat_end = 0
    for flat_start in starts:
        start = ends.advance(end, flat_start - flat_end)
        parts.append(text[end:start])
        end, flat_end = ends.advance(start, len(old)), flat_start + len(old)
        part = new if start > 0 or text.startswith(MARK) else new.removeprefix(MARK)
        if has_strays:
            if not mostly_utf8 and new[:1] != old[0] and encoding.may_split_character(text, start):
                before = encoding.shown(text[max(0, start - 8) : start + 1])
                raise Unsafe(
                    f"the file is not UTF-8, and a match starts at the end of `{before}`, which may be half of a "
                    "character. Start `old` and `new` earlier.",
                    "",
                )
            if (replaced := text[start:end]) not in fitted:
                fitted[replaced] = encoding.in_bytes_of(replaced, part, mostly_utf8)
            part = fitted[replaced]
        parts.append(ends.given_to(part, start, end) if ends.kinds else part)
    return form.encode("".join(parts) + text[end:]), len(starts)


def rewrite(data: bytes, is_whole: bool, content: str) -> tuple[bytes, list[str]]:
    """`data` is the file or its start. The list names what was kept of it although `content` had it otherwise."""
    form = Encoding(data)
    text = form.decoder().decode(data[len(form.mark) :], is_whole)
    if encoding.is_binary(text):
        raise Unsafe(f"{BINARY} Text can go in a new file.", "To replace it, remove it first.")
    if form.is_wide and UNREADABLE in content and UNREADABLE in text:
        raise Unsafe(f"not all of it is {form.name}, and {UNREADABLE} would destroy the rest.", BY_COMMAND)
    kept = []
    if form.is_wide or bool(form.mark) != content.startswith(MARK):
        kept.append(str(form))
    content = content.lstrip(MARK)
    if STRAY.search(text):
        content = encoding.in_bytes_of(text, content, encoding.is_mostly_utf8(text, form))
        if STRAY.search(content):
            kept.append("not UTF-8")
    else:
        encoding.refuse_stale_signs(text, content)
    # A file that was read in part may be cut between a CR and its LF.
    ends = LineEnds(text if is_whole else text.removesuffix("\r"))
    if ends.kinds and (ended := ends.given_to(ends.flat(content), 0, len(text))) != content:
        kept.append(f"{ends} line ends")
        content = ended
    return form.encode(content), kept


def _flat_pair(text: str, ends: LineEnds, old: str, new: str) -> tuple[str, str]:
    """In a file with no line end, `new` stays as it was typed."""
    # A line that was copied with half of its CRLF.
    if old.endswith("\r") and old + "\n" in text:
        old, new = old + "\n", new.removesuffix("\r") + "\n"
    # Lines that end in CR CR LF, as those of a CSV file from Windows may, were shown flat by a miss.
    if "\r\r\n" in text and old not in text and "\r\n" in old and old.replace("\n", "\r\n") in text:
        return old, new
    return ends.flat(old), ends.flat(new) if ends.kinds else new


def _find(flat: str, old: str, new: str, every: bool) -> list[int]:
    """Where `old` starts."""
    count, first = flat.count(old), flat.find(old)
    if count == 0:
        raise Miss(misses.no_match(flat, old, new))
    if not every and flat.find(old, first + 1) >= 0:
        raise Miss(misses.several(flat, old, max(2, count)))
    if count > MAX_MATCHES:
        raise Unsafe(f"`old` has over {MAX_MATCHES} matches.", BY_COMMAND)
    starts = [first]
    while len(starts) < count:
        starts.append(flat.find(old, starts[-1] + len(old)))
    return starts
