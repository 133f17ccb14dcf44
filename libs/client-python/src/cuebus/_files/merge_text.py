"""A three-way merge by lines. As in git, changes that overlap or touch are a conflict, unless they come to the same."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import Match, SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

# Of difflib's inner loop, for one pair of texts: about a second. What is not compared by then counts as changed.
_MAX_STEPS = 5_000_000
# The service writes these where a follow-up's files clash with the task's.
_LAST_MARKER = re.compile(rb"^>{7} the user's, since\r?$", re.MULTILINE)


class _Hunk(NamedTuple):
    """Lines `start` up to `end` of the base become `lines`."""

    start: int
    end: int
    lines: list[bytes]


def split_lines(text: bytes) -> list[bytes]:
    """Unlike `splitlines`, at line feeds alone."""
    return io.BytesIO(text).readlines()


def has_conflict_markers(text: bytes) -> bool:
    return b">>>>>>> " in text and _LAST_MARKER.search(text) is not None


def merge_text(base: bytes, target: bytes, incoming: bytes) -> bytes | None:
    """None for a conflict."""
    old = split_lines(base)
    hunks = [(hunk, side) for side, text in enumerate((target, incoming)) for hunk in _hunks(old, split_lines(text))]
    merged = []
    for start, end, sides in _overlapping(hunks):
        outcomes = {_changed(old, start, end, own) for own in sides if own}
        if len(outcomes) > 1:
            return None
        merged.append(_Hunk(start, end, list(outcomes)))
    return _changed(old, 0, len(old), merged)


def _changed(old: list[bytes], start: int, end: int, hunks: list[_Hunk]) -> bytes:
    lines: list[bytes] = []
    for hunk in hunks:
        lines += old[start : hunk.start] + hunk.lines
        start = hunk.end
    return b"".join(lines + old[start:end])


def _overlapping(hunks: list[tuple[_Hunk, int]]) -> Iterator[tuple[int, int, list[list[_Hunk]]]]:
    """Each stretch of the base that is changed, with each side's hunks in it."""
    waiting = sorted(hunks, key=lambda one: one[0].start)[::-1]
    while waiting:
        start = end = waiting[-1][0].start
        sides: list[list[_Hunk]] = [[], []]
        while waiting and waiting[-1][0].start <= end:
            hunk, side = waiting.pop()
            sides[side].append(hunk)
            end = max(end, hunk.end)
        yield start, end, sides


@dataclass
class _Budget:
    steps: int


class _Matcher(SequenceMatcher[bytes]):
    """difflib without its junk heuristic, which would skip common lines. That can take cubic time, hence the budget."""

    def __init__(self, old: list[bytes], now: list[bytes], budget: _Budget) -> None:
        super().__init__(None, old, now, autojunk=False)
        counts = Counter(now)
        self._budget = budget
        self._steps_before = [0, *accumulate(3 + counts[line] for line in old)]

    def find_longest_match(self, alo: int = 0, ahi: int | None = None, blo: int = 0, bhi: int | None = None) -> Match:
        steps = self._steps_before[-1 if ahi is None else ahi] - self._steps_before[alo]
        if steps > self._budget.steps:
            return Match(alo, blo, 0)
        self._budget.steps -= steps
        return super().find_longest_match(alo, ahi, blo, bhi)


def _hunks(old: list[bytes], now: list[bytes]) -> list[_Hunk]:
    budget = _Budget(_MAX_STEPS + 4 * len(old))
    hunks: list[_Hunk] = []
    at = at_now = 0
    for anchor, anchor_now in [*_anchors(old, now, budget), (len(old), len(now))]:
        if old[at:anchor] != now[at_now:anchor_now]:
            hunks += _hunks_between(old[at:anchor], now[at_now:anchor_now], at, budget)
        at, at_now = anchor + 1, anchor_now + 1
    for n, hunk in enumerate(hunks):
        after = hunks[n + 1].start if n + 1 < len(hunks) else len(old) + 1
        hunks[n] = _widened(hunk, old, hunks[n - 1].end if n else -1, after)
    return hunks


def _anchors(old: list[bytes], now: list[bytes], budget: _Budget) -> list[tuple[int, int]]:
    """Pairs up the lines that each text has once.

    That leaves only short stretches to compare, and a change gives the same hunks whatever else has changed.
    """
    in_old, in_now = Counter(old), Counter(now)
    here, there = ([n for n, one in enumerate(text) if in_old[one] == in_now[one] == 1] for text in (old, now))
    blocks = _Matcher([old[n] for n in here], [now[n] for n in there], budget).get_matching_blocks()
    return [(here[a + n], there[b + n]) for a, b, size in blocks for n in range(size)]


def _hunks_between(old: list[bytes], now: list[bytes], offset: int, budget: _Budget) -> list[_Hunk]:
    most, head, tail = min(len(old), len(now)), 0, 0
    while head < most and old[head] == now[head]:
        head += 1
    while head + tail < most and old[-1 - tail] == now[-1 - tail]:
        tail += 1
    old, now, offset = old[head : len(old) - tail], now[head : len(now) - tail], offset + head
    changes = _Matcher(old, now, budget).get_opcodes()
    return [_Hunk(offset + start, offset + end, now[a:b]) for kind, start, end, a, b in changes if kind != "equal"]


def _widened(hunk: _Hunk, old: list[bytes], before: int, after: int) -> _Hunk:
    """Among lines that repeat, an insertion or a deletion fits in several places, and two diffs may choose differently.

    A hunk that covers all those places meets its twin, so that a change which both sides made is made once.
    """
    start, end, lines = hunk
    if start < end and lines:
        return hunk
    moved, up, down = lines or old[start:end], 0, 0
    while start - up - 1 > before and old[start - up - 1] == moved[-1 - up % len(moved)]:
        up += 1
    while end + down + 1 < after and old[end + down] == moved[down % len(moved)]:
        down += 1
    return _Hunk(start - up, end + down, old[start - up : start] + lines + old[end : end + down])
