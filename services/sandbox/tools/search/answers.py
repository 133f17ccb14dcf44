"""Fits what a search found into a result. Too much becomes a sample of every file and a count of the rest."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import names
from matcher import Line, Matcher

# No result has room for more.
MAX_MATCHES = 1_000
MAX_FILES = 400
# Of the room, what is kept for saying where the rest is.
REST_SHARE = 0.15
UNSHOWN_FILES_SHARE = 0.5
WORDS_BYTES = 120
# Finer places are named only if they still account for this much of the rest.
MIN_COVERED = 0.9


class Room(NamedTuple):
    """In bytes: for all that was found, or else for a sample of it."""

    whole: int
    sample: int


def list_files(paths: list[str], sizes: Room) -> str:
    if len(paths) <= sizes.whole and _size(whole := [names.shown(path) for path in paths]) <= sizes.whole:
        return _text(whole)
    room = sizes.sample
    # The top of a tree says more than the first of its branches.
    by_depth = sorted(paths, key=lambda path: path.count("/"))
    count = len(_within(map(names.shown, by_depth), int(room * (1 - REST_SHARE))))
    shown = set(by_depth[:count])
    rest = _where(dict.fromkeys(by_depth[count:], 1), int(room * REST_SHARE))
    last = f"[{count} of {len(paths)} files. The rest are in {rest}. For more, narrow the search.]"
    return _text([*(names.shown(path) for path in paths if path in shown), last])


def list_lines(matcher: Matcher, counts: dict[str, int], context: int, sizes: Room, with_names: bool) -> str:
    paths, total = list(counts)[:MAX_FILES], sum(counts.values())
    fetched = max(counts.values()) if total <= MAX_MATCHES else MAX_MATCHES // len(paths)
    found = matcher.lines(paths, fetched, context)

    def blocks(most: int, around: int) -> Iterator[str]:
        for index, path in enumerate(paths):
            more = [f"[{counts[path] - most} more in this file]"] if counts[path] > most else []
            # A match may span several lines.
            matches = [line.number for line in found[path] if line.is_match][: most if more else None]
            lines = list(_format(names.shown(path) if with_names else "", found[path], matches, around))
            yield "\n".join(["--"] * (index > 0 and around > 0) + lines + more)

    def fitting(most: int, around: int, room: int) -> list[str]:
        return _within(blocks(most, around), room)

    if fetched >= max(counts.values()) and len(whole := fitting(fetched, context, sizes.whole)) == len(counts):
        return _text(whole)
    room = sizes.sample
    for most, around in _retreat(fetched, context):
        if len(shown := fitting(most, around, int(room * (1 - REST_SHARE)))) == len(paths):
            break
    if len(shown) < len(counts):
        shown = fitting(most, around, int(room * (1 - UNSHOWN_FILES_SHARE))) or shown[:1]
    rest = {path: counts[path] for path in list(counts)[len(shown) :]}
    seen = sum(min(most, counts[path]) for path in paths[: len(shown)])
    last = [
        f"{seen} of {total} matches" + (f", with a context of {around}." if around < context else "."),
        *([f"Files not shown: {_where(rest, room - _size(shown))}."] if rest else []),
        "For more, narrow the search.",
    ]
    return _text([*shown, f"[{' '.join(last)}]"])


def _retreat(most: int, context: int) -> Iterator[tuple[int, int]]:
    """Ever fewer matches of each file, and then ever fewer lines around them."""
    while most > 2:
        yield most, context
        most = most * 4 // 5
    while context > 0:
        yield most, context
        context = context * 2 // 3
    yield most, 0
    yield 1, 0


def _format(name: str, lines: list[Line], matches: list[int], around: int) -> Iterator[str]:
    """As grep writes them."""
    wanted = {number for match in matches for number in range(match - around, match + around + 1)}
    previous = None
    for number, text, is_match in lines:
        if number not in wanted:
            continue
        if around and previous is not None and number > previous + 1:
            yield "--"
        sign = ":" if is_match else "-"
        yield f"{name and name + sign}{number}{sign}{text}"
        previous = number


def _where(counts: dict[str, int], room: int) -> str:
    """The files with their counts, or else their folders, as deep as there is room for."""
    top = os.path.commonprefix([path.split("/")[:-1] for path in counts])
    best: list[str] = []
    for depth in range(len(top), max(path.count("/") for path in counts) + 2):
        places: Counter[str] = Counter()
        for path, count in counts.items():
            way = path.split("/")
            places[path if len(way) <= depth else "/".join([*(way[:depth] or ["."]), ""])] += count
        listed = [f"{names.shown(place)} ({count})" for place, count in places.most_common()]
        fitting = [place.rstrip() for place in _within((f"{place} " for place in listed), room - WORDS_BYTES)]
        covered = sum(count for _, count in places.most_common(len(fitting)))
        if not fitting or (len(best) > 1 and covered < MIN_COVERED * sum(places.values())):
            break
        best = fitting + ["others"] * (len(fitting) < len(listed))
    return ", ".join(best) or "others"


def _within(lines: Iterable[str], room: int) -> list[str]:
    kept = []
    for line in lines:
        room -= _size([line])
        if room < 0:
            break
        kept.append(line)
    return kept


def _size(lines: list[str]) -> int:
    return sum(len(line.encode()) + 1 for line in lines)


def _text(lines: list[str]) -> str:
    return "".join(f"{line}\n" for line in lines)
