"""A file's bytes as text, and back. A mark tells the encoding. Nothing else is guessed.

Bytes that are not UTF-8, or "strays", are lone surrogates here. The model sees each as a sign such as ‹E9›: unlike
U+FFFD it loses nothing, and unlike an escape with a backslash it is not what a program's source may mean literally.
"""

from __future__ import annotations

import codecs
import re

from wire import Refusal

UTF8 = "UTF-8"
START_BYTES = 4096
# UTF-32LE goes first, since its mark starts with that of UTF-16LE.
MARKS = {
    "UTF-32LE": codecs.BOM_UTF32_LE,
    "UTF-32BE": codecs.BOM_UTF32_BE,
    "UTF-16LE": codecs.BOM_UTF16_LE,
    "UTF-16BE": codecs.BOM_UTF16_BE,
    UTF8: codecs.BOM_UTF8,
}
MARK = "\ufeff"
# What a command's output has in place of a stray.
UNREADABLE = "\ufffd"
STRAYS = range(0xDC80, 0xDD00)
STRAY = re.compile("[\udc80-\udcff]")
SIGN = re.compile("‹([89A-F][0-9A-F])›")
CONVERT = "To work in UTF-8, convert it with `iconv -f ITS_ENCODING -t UTF-8`, and back afterwards."

_SIGNS = {stray: f"‹{stray & 0xFF:02X}›" for stray in STRAYS}
_BLURRED = dict.fromkeys(STRAYS, UNREADABLE)


class Unsafe(Refusal):
    """`by_command` is a further way on, for an agent that can run commands."""

    def __init__(self, cause: str, by_command: str) -> None:
        super().__init__(f"not changed: {cause}")
        self.by_command = by_command


class Encoding:
    def __init__(self, start: bytes) -> None:
        marked = next((name for name, mark in MARKS.items() if start.startswith(mark)), None)
        self.name = marked or UTF8
        self.mark = MARKS[marked] if marked else b""
        self.is_wide = self.name != UTF8

    def __str__(self) -> str:
        return f"{self.name} with {'a' if self.mark else 'no'} byte-order mark"

    def decoder(self, errors: str = "replace") -> codecs.IncrementalDecoder:
        """For what follows the mark. UTF-8 has no errors, only strays."""
        return codecs.getincrementaldecoder(self.name)(errors if self.is_wide else "surrogateescape")

    def encode(self, text: str) -> bytes:
        return self.mark + text.encode(self.name, "surrogateescape")


def is_binary(text: str) -> bool:
    """As UTF-16 with no mark is too. A source or a log with a NUL here and there is still text."""
    nuls = text.count("\0")
    return nuls > 0 and (nuls > max(1, len(text) / 100) or bool(STRAY.search(text)))


def shown(text: str) -> str:
    return text.translate(_SIGNS)


def blurred(text: str) -> str:
    """As long as `text`."""
    return text.translate(_BLURRED) if STRAY.search(text) else text


def unshown(typed: str) -> str:
    text = SIGN.sub(lambda sign: chr(0xDC00 + int(sign[1], 16)), typed)
    return text.encode(errors="surrogateescape").decode(errors="surrogateescape")


def lead_of_utf8(text: str) -> int:
    """Negative if its strays outweigh its other characters beyond ASCII. In GBK or Big5 some are UTF-8 by chance."""
    strays = len(text) - len(text.encode(errors="ignore").decode())
    return len(text) - len(text.encode("ascii", "ignore")) - strays - 3 * strays


def is_mostly_utf8(text: str, form: Encoding) -> bool:
    return bool(form.mark) or lead_of_utf8(text) >= 0


def in_bytes_of(replaced: str, typed: str, mostly_utf8: bool) -> str:
    """`typed` with bytes for its signs, if it can stand for `replaced` in a file with strays."""
    if typed.count(UNREADABLE) > replaced.count(UNREADABLE):
        raise Unsafe(
            f"the file is not UTF-8, and {UNREADABLE} would destroy the bytes that it stands for. "
            "Leave them out of the change, or copy them as a read of the file shows them, in the form ‹E9›.",
            CONVERT,
        )
    new = unshown(typed)
    if mostly_utf8:
        if foreign := set(STRAY.findall(new)) - set(replaced):
            listed = shown(" ".join(sorted(foreign)[:5]))
            raise Unsafe(f"the file is UTF-8 but for a few bytes, and {listed} is not. Type the character itself.", "")
    elif foreign := {each for each in set(SIGN.sub("", typed)) - set(replaced) if not each.isascii()}:
        raise Unsafe(
            f"the file is not UTF-8, so {' '.join(sorted(foreign)[:5])} would give it a second encoding. Keep to "
            "ASCII, or write each other character as its bytes in the file's encoding, in the form ‹E9›.",
            CONVERT,
        )
    return new


def refuse_stale_signs(text: str, new: str) -> None:
    """For a file with no strays. The model may have seen it before it was converted."""
    if (sign := SIGN.search(new)) and not SIGN.search(text):
        raise Unsafe(
            f"{sign[0]} stands for a byte that is not UTF-8, and this file has none. Type the character itself.",
            "If you mean those very signs, write them with a command.",
        )


def may_split_character(text: str, at: int) -> bool:
    """In Shift-JIS, GBK and Big5, the second byte of a character can be an ASCII letter or sign."""
    return at > 0 and not text[at - 1].isascii() and "@" <= text[at] <= "~"
