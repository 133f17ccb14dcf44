"""Matches text whatever its line ends, and gives new text those of the file."""

from __future__ import annotations

import re
from collections import defaultdict, deque
from os.path import commonprefix

NAMES = {"\n": "LF", "\r\n": "CRLF", "\r": "CR"}
NEARBY_CHARS = 1000


def kinds_in(text: str) -> list[str]:
    """The commonest first. A lone CR ends a line only in a file with no LF. Elsewhere it is text, as it is to grep."""
    if "\n" not in text:
        return ["\r"] if "\r" in text else []
    pairs = text.count("\r\n")
    counts = {"\n": text.count("\n") - pairs, "\r\n": pairs}
    return sorted((end for end in counts if counts[end]), key=lambda end: -counts[end])


class LineEnds:
    """Those of one file."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.kinds = kinds_in(text)

    def __str__(self) -> str:
        return NAMES[self.kinds[0]] if len(self.kinds) == 1 else "mixed"

    def flat(self, text: str) -> str:
        """With LF for each line end."""
        text = text.replace("\r\n", "\n")
        return text.replace("\r", "\n") if self.kinds == ["\r"] else text

    def advance(self, at: int, flat_chars: int) -> int:
        """The place in the file that lies so many characters of its flat text after `at`."""
        while flat_chars:
            end = at + flat_chars
            at, flat_chars = end, self._text.count("\r\n", at, end + 1)
        return at

    def given_to(self, flat: str, start: int, end: int) -> str:
        """`flat` as it is to stand in the file from `start` to `end`."""
        if "\n" not in flat or len(self.kinds) == 1:
            return flat.replace("\n", self.kinds[0])
        return _as_among(self._text[start:end], flat, self._near(max(start, end - 1)))

    def _near(self, at: int) -> str:
        found = self._text.find("\n", at, at + NEARBY_CHARS)
        if found < 0:
            return self.kinds[0]
        return "\r\n" if self._text[found - 1 : found] == "\r" else "\n"


def _as_among(replaced: str, flat: str, usual: str) -> str:
    """A line that stays keeps its end. Another gets that of the line in whose place it stands."""
    old_parts, parts = re.split(r"(\r?\n)", replaced), re.split(r"(\n)", flat)
    old_lines, old_ends, lines = old_parts[:-1:2], old_parts[1::2], parts[:-1:2]
    head = len(commonprefix([old_lines, lines]))
    tail = len(commonprefix([old_lines[head:][::-1], lines[head:][::-1]]))
    between: defaultdict[str, deque[str]] = defaultdict(deque)
    for index in range(head, len(old_lines) - tail):
        between[old_lines[index]].append(old_ends[index])
    for index, line in enumerate(lines):
        if index < head:
            end = old_ends[index]
        elif index >= len(lines) - tail:
            end = old_ends[index - len(lines)]
        elif between.get(line):
            end = between[line].popleft()
        else:
            end = old_ends[index] if index < len(old_ends) else usual
        parts[2 * index + 1] = end
    return "".join(parts)
