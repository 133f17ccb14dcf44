"""Finds a pattern's lines in files, each read in its own encoding."""

from __future__ import annotations

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import encoding
import ripgrep
from searched import Documents, is_searched

SAMPLE_BYTES = 2**20
MAX_LINE_CHARS = 500
TOKEN = re.compile(r"\[(?:\\.|[^\]\\])*\]|\\.|\n|[^\0-\x7f]", re.DOTALL)
LINE_ENDS = ("\n", r"\n")
NUMBERED = re.compile(rb"(\d+)(?:-|:(\d+):)")

# A pattern must be read in some character set to match such a file. Its lines are still shown as their bytes.
LEGACY = ("--encoding=windows-1252",)
CHARACTER_OF = {byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(0x80, 0x100)}
BYTE_OF = {ord(character): byte for byte, character in CHARACTER_OF.items()}

Options = tuple[str, ...]


class Line(NamedTuple):
    number: int
    text: str
    is_match: bool


class Matcher:
    def __init__(self, pattern: str, ignore_case: bool) -> None:
        pattern = encoding.SIGN.sub(lambda sign: f"(?:{sign[0]}|{CHARACTER_OF[int(sign[1], 16)]})", pattern)
        options, self.fault = _compiled(pattern)
        self._options = [*options, "--text", *(["--ignore-case"] if ignore_case else [])]
        self._read_as: dict[str, Options] = {}
        # What kept a file from being searched.
        self.passed_over: Counter[str] = Counter()
        self.failures: list[str] = []
        self.documents = Documents()

    @property
    def legacy_files(self) -> int:
        return sum(options == LEGACY for options in self._read_as.values())

    def count(self, paths: Sequence[str], parse_seconds: float = 0) -> dict[str, int]:
        """The number of matching lines of each file that has any, in the order given."""
        documents = []
        for path in paths:
            way = _way_to_read(path)
            if way == "document":
                documents.append(path)
            elif isinstance(way, str):
                self.passed_over[way] += 1
            else:
                self._read_as[path] = way
        self._read_as.update(dict.fromkeys(self.documents.add(documents, parse_seconds), ()))
        counts = {path: int(rest) for path, rest in self._search(paths, ["--count"])}
        return {path: counts[path] for path in paths if path in counts}

    def lines(self, paths: Sequence[str], most: int, context: int) -> dict[str, list[Line]]:
        """Each file's first `most` matches, with the lines around them."""
        options = ["--line-number", "--column", "--no-context-separator", f"--max-count={most}", f"--context={context}"]
        found: dict[str, list[Line]] = {path: [] for path in paths}
        for path, rest in self._search(paths, options):
            if numbered := NUMBERED.match(rest):
                line = rest[numbered.end() :].removesuffix(b"\n").removesuffix(b"\r")
                text = _shown(line, int(numbered[2] or 1) - 1, self._read_as[path] == LEGACY)
                if numbered[2]:
                    text = self.documents.place_of(path, int(numbered[1])) + text
                found[path].append(Line(int(numbered[1]), text, numbered[2] is not None))
        return found

    def _search(self, paths: Sequence[str], options: list[str]) -> Iterator[tuple[str, bytes]]:
        for way in {self._read_as[path] for path in paths if path in self._read_as}:
            # Two copies of a document have one text.
            owners: dict[str, list[str]] = {}
            for path in paths:
                if self._read_as.get(path) == way:
                    owners.setdefault(self.documents.text_of(path), []).append(path)
            for batch in ripgrep.batches(list(owners)):
                for text, rest in ripgrep.records([*self._options, *way, *options], batch, self.failures):
                    yield from ((path, rest) for path in owners[text])


def _compiled(pattern: str) -> tuple[list[str], str | None]:
    """Ripgrep's options for a pattern. One that is no regular expression is taken as text, and comes with its fault."""
    options = ["--multiline"] if any(token in LINE_ENDS for token in TOKEN.findall(pattern)) else []
    options += ["--regexp", TOKEN.sub(_as_saved, pattern), *([] if r"\r" in pattern else ["--crlf"])]
    fault = ripgrep.complaint(ripgrep.run([*options, os.devnull]))
    if not fault:
        return options, None
    # The slower engine has lookarounds and back references.
    if not ripgrep.complaint(ripgrep.run(["--pcre2", *options, os.devnull])):
        return ["--pcre2", *options], None
    return ["--fixed-strings", "--regexp", pattern, *(["--multiline"] if "\n" in pattern else [])], fault


def _as_saved(token: re.Match[str]) -> str:
    """A part of a pattern, for all the ways in which files hold it: with CRLF, or with an accent apart from its letter."""
    if token[0] in LINE_ENDS:
        return r"(?:\r?\n)"
    apart = unicodedata.normalize("NFD", token[0])
    return f"(?:{token[0]}|{apart})" if len(token[0]) == 1 and len(apart) > 1 and apart[0].isalpha() else token[0]


def _way_to_read(path: str) -> Options | str:
    """Ripgrep's options for a file, or what it is if it cannot be searched."""
    try:
        file = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
        try:
            sample = os.read(file, SAMPLE_BYTES)
        finally:
            os.close(file)
    except OSError:
        return "unreadable"
    if is_searched(sample, path):
        return "document"
    start = sample[: encoding.START_BYTES]
    if b"\0" not in start and sample.isascii():
        return ()
    form = encoding.Encoding(start)
    if form.is_wide:
        return (f"--encoding={form.name}",) if form.name.startswith("UTF-16") else "UTF-32"
    # A list of names with nulls between them is text, and so is a log with a stray one.
    rest = start.replace(b"\0", b"")
    if len(rest) < len(start) and (2 * len(rest) < len(start) or encoding.NO_TEXT.search(rest.decode("latin-1"))):
        return "binary"
    return () if encoding.is_mostly_utf8(sample.decode(errors="surrogateescape"), form) else LEGACY


def _shown(line: bytes, match_at: int, is_legacy: bool) -> str:
    """Of a long line, the part around its first match."""
    before = line[:match_at].decode(errors="surrogateescape")
    text = line.decode(errors="surrogateescape")
    start = max(0, min(len(before) - MAX_LINE_CHARS // 3, len(text) - MAX_LINE_CHARS))
    part = text[start : start + MAX_LINE_CHARS]
    if is_legacy:
        part = part.translate(BYTE_OF).encode("latin-1", "replace").decode(errors="surrogateescape")
    part = encoding.shown(part).replace("\0", "␀")
    if len(text) <= MAX_LINE_CHARS:
        return part
    return f"{part} [long line: characters {start + 1} to {start + MAX_LINE_CHARS} of {len(text)}]"
