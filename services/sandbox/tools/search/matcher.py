"""Finds a pattern's lines in files, each read as file_read reads it."""

from __future__ import annotations

import atexit
import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import BinaryIO, NamedTuple

import encoding
import names
import ripgrep
from pages import Text
from searched import Documents, is_searched

MAX_NAME_CHARS = 100
MAX_LINE_CHARS = 500
TOKEN = re.compile(r"\[(?:\\.|[^\]\\])*\]|\\.|\n|[^\0-\x7f]", re.DOTALL)
LINE_ENDS = ("\n", r"\n")
NUMBERED = re.compile(rb"(\d+)(?:-|:(\d+):)")

# What can stand for a character beyond ASCII, and so cannot match it in another encoding.
BEYOND_ASCII = re.compile(r"[^\0-\x7f]|\\[wpu]")


class Line(NamedTuple):
    number: int
    text: str
    is_match: bool


class Matcher:
    def __init__(self, pattern: str, ignore_case: bool) -> None:
        self._pattern = pattern
        self._common = ["--text", *(["--ignore-case"] if ignore_case else [])]
        self._options, self.fault = _compiled(pattern, [])
        # Each file that can be searched, with the file that holds its text.
        self._texts: dict[str, str] = {}
        self._with_strays: set[str] = set()
        # By what kept them from being searched.
        self._passed_over: defaultdict[str, list[str]] = defaultdict(list)
        self.failures: list[str] = []
        self.documents = Documents()

    def blind_spots(self) -> list[str]:
        spots = [f"not searched, as {kind}: {_some(paths)}" for kind, paths in self._passed_over.items()]
        if self._with_strays and BEYOND_ASCII.search(encoding.SIGN.sub("", self._pattern)):
            spots.append(
                f"not UTF-8, so letters beyond ASCII match only as bytes, as in ‹E9›: {_some(self._with_strays)}"
            )
        return spots

    def count(self, paths: Sequence[str], parse_seconds: float = 0) -> dict[str, int]:
        """The number of matching lines of each file that has any, in the order given."""
        documents = []
        for path in paths:
            try:
                with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as file:
                    if is_searched(start := file.read(encoding.START_BYTES), path):
                        documents.append(path)
                    else:
                        self._add(path, file, start)
            except OSError:
                self._passed_over["unreadable"].append(path)
        self._texts.update(
            (path, self.documents.text_of(path)) for path in self.documents.add(documents, parse_seconds)
        )
        counts = {path: int(rest) for path, rest in self._search(paths, ["--count"])}
        return {path: counts[path] for path in paths if path in counts}

    def _add(self, path: str, file: BinaryIO, start: bytes) -> None:
        if encoding.is_binary(encoding.Encoding(start).decoder().decode(start)):
            return self._passed_over["binary or UTF-16 with no mark"].append(path)
        file.seek(0)
        text, source = Text(file, os.fstat(file.fileno()).st_size), path
        if not text.encoding.is_wide and text.first_stray_line():
            self._with_strays.add(path)
        # Ripgrep knows neither.
        if text.ends_in_cr or text.encoding.name.startswith("UTF-32"):
            source = os.path.join(self._folder, str(len(self._texts)))
            with open(source, "wb") as copy:
                copy.writelines(text.pieces())
        self._texts[path] = source

    @cached_property
    def _folder(self) -> str:
        import shutil
        import tempfile

        atexit.register(shutil.rmtree, folder := tempfile.mkdtemp())
        return folder

    @cached_property
    def _bytewise(self) -> list[str]:
        """For a file with strays, which `.` and the like would not match as characters."""
        if not (self._pattern.isascii() or encoding.SIGN.search(self._pattern)):
            return self._options
        options, fault = _compiled(encoding.SIGN.sub(r"\\x\1", self._pattern), ["--no-unicode"])
        return self._options if fault else options

    def lines(self, paths: Sequence[str], most: int, context: int) -> dict[str, list[Line]]:
        """Each file's first `most` matches, with the lines around them."""
        options = ["--line-number", "--column", "--no-context-separator", f"--max-count={most}", f"--context={context}"]
        found: dict[str, list[Line]] = {path: [] for path in paths}
        for path, rest in self._search(paths, options):
            if numbered := NUMBERED.match(rest):
                line = rest[numbered.end() :].removesuffix(b"\n").removesuffix(b"\r")
                text = _shown(line, int(numbered[2] or 1) - 1)
                if numbered[2]:
                    text = self.documents.place_of(path, int(numbered[1])) + text
                found[path].append(Line(int(numbered[1]), text, numbered[2] is not None))
        return found

    def _search(self, paths: Sequence[str], options: list[str]) -> Iterator[tuple[str, bytes]]:
        for has_strays in (False, True):
            # Two copies of a document have one text.
            owners: dict[str, list[str]] = {}
            for path in paths:
                if path in self._texts and (path in self._with_strays) == has_strays:
                    owners.setdefault(self._texts[path], []).append(path)
            for batch in ripgrep.batches(list(owners)):
                command = [*(self._bytewise if has_strays else self._options), *self._common, *options]
                for text, rest in ripgrep.records(command, batch, self.failures):
                    yield from ((path, rest) for path in owners[text])


def _some(paths: Collection[str]) -> str:
    first = names.shown(min(paths))[-MAX_NAME_CHARS:]
    return first + (f" and {len(paths) - 1} more" if len(paths) > 1 else "")


def _compiled(pattern: str, given: list[str]) -> tuple[list[str], str | None]:
    """Ripgrep's options for a pattern. One that is no regular expression is taken as text, and comes with its fault."""
    options = given + ["--multiline"] * any(token in LINE_ENDS for token in TOKEN.findall(pattern))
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


def _shown(line: bytes, match_at: int) -> str:
    """Of a long line, the part around its first match."""
    before = line[:match_at].decode(errors="surrogateescape")
    text = line.decode(errors="surrogateescape")
    start = max(0, min(len(before) - MAX_LINE_CHARS // 3, len(text) - MAX_LINE_CHARS))
    part = encoding.shown(text[start : start + MAX_LINE_CHARS]).replace("\0", "␀")
    if len(text) <= MAX_LINE_CHARS:
        return part
    return f"{part} [long line: characters {start + 1} to {start + MAX_LINE_CHARS} of {len(text)}]"
