"""A file's bytes as text, and back. A mark tells the encoding. No other character set is guessed.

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
NO_TEXT = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f\ufffd]")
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
        self.name = marked or _unmarked(start[:START_BYTES])
        self.mark = MARKS[marked] if marked else b""
        self.is_wide = self.name != UTF8

    def __str__(self) -> str:
        return f"{self.name} with {'a' if self.mark else 'no'} byte-order mark"

    def decoder(self, errors: str = "replace") -> codecs.IncrementalDecoder:
        """For what follows the mark. UTF-8 has no errors, only strays."""
        return codecs.getincrementaldecoder(self.name)(errors if self.is_wide else "surrogateescape")

    def encode(self, text: str) -> bytes:
        return self.mark + text.encode(self.name, "surrogateescape")


def _unmarked(start: bytes) -> str:
    """Only UTF-16 and UTF-32 give ASCII characters NUL bytes. A line typed into them as UTF-8 would ruin the rest."""
    if b"\0" not in start:
        return UTF8
    # As with names that NUL separates.
    may_be_utf8 = not NO_TEXT.search(codecs.getincrementaldecoder(UTF8)("replace").decode(start.replace(b"\0", b"")))
    for name in MARKS:
        text = codecs.getincrementaldecoder(name)("replace").decode(start)
        plain = len(text.encode("ascii", "ignore"))
        if not NO_TEXT.search(text) and (plain > len(text) / 2 + 1 or ("\n" in text and not may_be_utf8)):
            return name
    return UTF8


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


def in_bytes_of(replaced: str, new: str, mostly_utf8: bool) -> str:
    """`new` as it may stand for `replaced` in a file with strays: with the bytes that it copies, and in one encoding."""
    if UNREADABLE in new and STRAY.search(replaced):
        new = _recovered(new, replaced)
    added = set(new) - set(replaced)
    foreign = sorted(each for each in added if not each.isascii() and bool(STRAY.match(each)) == mostly_utf8)
    if foreign:
        listed = shown(" ".join(foreign[:5]))
        if mostly_utf8:
            raise Unsafe(f"the file is UTF-8 but for a few bytes, and {listed} is not. Type the character itself.", "")
        raise Unsafe(
            f"the file is not UTF-8, so {listed} would give it a second encoding. Keep to ASCII, or write each other "
            "character as its bytes in the file's encoding, in the form ‹E9›.",
            CONVERT,
        )
    return new


def _recovered(new: str, replaced: str) -> str:
    """Each line or word with U+FFFD gets the bytes of the one in `replaced` that looks like it."""
    for pattern in (r"[^\r\n]+", "[\\w\udc80-\udcff\ufffd]+"):
        originals: dict[str, str | None] = {}
        for part in filter(STRAY.search, set(re.findall(pattern, replaced))):
            look = _collapsed(blurred(part))
            originals[look] = None if look in originals else part
        parts = re.split(f"({pattern})", new)
        new = "".join((UNREADABLE in part and originals.get(_collapsed(part))) or part for part in parts)
    if new.count(UNREADABLE) > replaced.count(UNREADABLE):
        raise Unsafe(
            f"the file is not UTF-8, and {UNREADABLE} would destroy the bytes that it stands for. "
            "Leave them out of the change, or copy them as a read of the file shows them, in the form ‹E9›.",
            CONVERT,
        )
    return new


def _collapsed(text: str) -> str:
    """Decoders differ in how many U+FFFD they make of a run of strays."""
    return re.sub(f"{UNREADABLE}+", UNREADABLE, text)


def refuse_stale_signs(text: str, new: str) -> None:
    """For a file with no strays. The model may have seen it before it was converted."""
    if (sign := SIGN.search(new)) and not SIGN.search(text):
        raise Unsafe(
            f"{sign[0]} stands for a byte that is not UTF-8, and this file has none. Type the character itself.",
            "If you mean those very signs, write them with a command.",
        )


def may_split_character(text: str, at: int) -> bool:
    """In Shift-JIS, GBK and Big5, the second byte of a character can be an ASCII letter or sign."""
    if at == 0 or text[at - 1].isascii() or not "@" <= text[at] <= "~":
        return False
    run = re.split(rb"[\x00-\x3f]", text[max(0, at - 200) : at].encode(errors="surrogateescape"))[-1]
    fits = [(_decodes(run, codec), _decodes(run + text[at].encode(), codec)) for codec in ("cp932", "gbk")]
    return (False, True) in fits


def _decodes(data: bytes, codec: str) -> bool:
    return UNREADABLE not in data.decode(codec, "replace")
