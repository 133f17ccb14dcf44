"""Which texts look the same, to a person or to a model."""

from __future__ import annotations

import unicodedata

# Soft hyphen, zero-width characters, marks of direction, variation selectors and the byte-order mark.
INVISIBLE = (
    "\xad\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufe0e\ufe0f\ufeff"
)
SPACES = "\xa0\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000"
PLAINER = {
    **dict.fromkeys("\u2018\u2019\u201a\u201b\u2032\u02bc\xb4", "'"),
    **dict.fromkeys("\u201c\u201d\u201e\u201f\u2033", '"'),
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-"),
}

_SAME = str.maketrans(SPACES, " " * len(SPACES), INVISIBLE)
_PLAINER = str.maketrans(PLAINER)


def exact_look(text: str) -> str:
    """Equal for texts that nobody can tell apart."""
    return text if text.isascii() else unicodedata.normalize("NFC", text.translate(_SAME))


def rough_look(text: str) -> str:
    """Equal also where they differ in case, in the kind of quotes and dashes, or in the amount of space."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.translate(_SAME).translate(_PLAINER))
    return " ".join(text.casefold().split())
