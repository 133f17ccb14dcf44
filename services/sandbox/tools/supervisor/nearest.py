"""Finds the part of a text that is most like another. Rare pieces vote for a few places, and only those are compared."""

from __future__ import annotations

import re
import time
from collections import defaultdict
from contextlib import suppress
from difflib import Match, SequenceMatcher

from encoding import blurred
from looks import INVISIBLE, rough_look

# For each of the two stages. Past it, the best so far is the answer.
SECONDS = 1.5
MAX_PIECES = 60
MAX_PIECE_CHARS = 80
MAX_VOTES = 40
MAX_PLACES = 8
MIN_LIKENESS = 0.6
# Up to here a text is compared by letters, so that a typo counts for little. A longer one is compared by words.
SHORT_CHARS = 160

_ACCENTS = "\u0300-\u036f\u1160-\u11ff\u3099\u309a"
_LETTER = re.compile(f"[^\\s{INVISIBLE}][{_ACCENTS}]*")
_WORD = re.compile(f"[A-Za-z0-9_]{{1,30}}(?![{_ACCENTS}])|{_LETTER.pattern}")

Span = tuple[int, int]


class Near:
    """`pairs` are the letters or words that look alike, each as its span in the wanted text and in the searched one."""

    def __init__(self, likeness: float, pairs: list[tuple[Span, Span]]) -> None:
        self.likeness = likeness
        self.pairs = pairs
        self.start, self.end = (pairs[0][1][0], pairs[-1][1][1]) if pairs else (0, 0)


class _Matcher(SequenceMatcher[str]):
    """Its time is cubic at worst, so it finds nothing more once the deadline has passed."""

    deadline = 0.0

    def find_longest_match(self, alo: int = 0, ahi: int | None = None, blo: int = 0, bhi: int | None = None) -> Match:
        if time.monotonic() > self.deadline:
            raise TimeoutError
        return super().find_longest_match(alo, ahi, blo, bhi)


def search(text: str, wanted: str) -> list[Near]:
    """The places that are like `wanted`, which has a few thousand characters at most. The best is first."""
    places = _places(text, wanted)
    deadline = time.monotonic() + SECONDS
    slack = len(wanted) // 2 + 40
    found: list[Near] = []
    with suppress(TimeoutError):
        for at in places:
            near = compare(wanted, text, (max(0, at - slack), at + len(wanted) + slack), deadline)
            if near.likeness >= MIN_LIKENESS:
                found.append(near)
    apart: list[Near] = []
    for near in sorted(found, key=lambda near: (-near.likeness, near.start)):
        if all(near.end <= other.start or other.end <= near.start for other in apart):
            apart.append(near)
    return apart


def compare(wanted: str, text: str, within: Span, deadline: float) -> Near:
    unit = _LETTER if len(wanted) <= SHORT_CHARS else _WORD
    ours, theirs = list(unit.finditer(wanted)), list(unit.finditer(text, *within))
    our_looks, their_looks = ([rough_look(blurred(each[0])) for each in side] for side in (ours, theirs))
    matcher = _Matcher(None, our_looks, their_looks, autojunk=False)
    matcher.deadline = deadline
    # A letter or two are alike by chance.
    least = min(len(ours), 3) if unit is _LETTER else 1
    blocks = [block for block in matcher.get_matching_blocks() if block.size >= max(1, least)]
    pairs = [(ours[a + i].span(), theirs[b + i].span()) for a, b, size in _densest(blocks) for i in range(size)]
    if not pairs:
        return Near(0, [])
    alike = sum(end - start for (start, end), _ in pairs)
    sizes = (_ink(wanted), _ink(text[pairs[0][1][0] : pairs[-1][1][1]]))
    return Near(alike / max(sizes[0], sum(sizes) / 2), pairs)


def _ink(text: str) -> int:
    return sum(map(len, _LETTER.findall(text)))


def _densest(blocks: list[Match]) -> list[Match]:
    """Without the blocks at either end that lie too far out to belong to the rest."""
    best, best_worth, first, worth = blocks[:0], 0.0, 0, 0.0
    for index, block in enumerate(blocks):
        if index > 0:
            before = blocks[index - 1]
            worth -= max(0, (block.b - before.b) - (block.a - before.a)) / 3
        if worth <= 0:
            first, worth = index, 0
        worth += block.size
        if worth > best_worth:
            best, best_worth = blocks[first : index + 1], worth
    return best


def _places(text: str, wanted: str) -> list[int]:
    """Where `wanted` may start."""
    deadline = time.monotonic() + SECONDS
    # The one letter whose lower case is longer.
    text, wanted = (each.replace("İ", "i").lower() for each in (text, wanted))
    width = len(wanted) // 4 + 20
    votes: defaultdict[int, dict[str, tuple[float, int]]] = defaultdict(dict)
    for piece, offset in _pieces(wanted):
        hits: list[int] = []
        while len(hits) < MAX_VOTES and (at := text.find(piece, hits[-1] + 1 if hits else 0)) >= 0:
            hits.append(at)
        for at in hits:
            votes[(at - offset) // width].setdefault(piece, (len(piece) / len(hits), at - offset))
        if time.monotonic() > deadline:
            break
    ranked = sorted(votes.values(), key=lambda cast: -sum(weight for weight, _ in cast.values()))
    return [max(cast.values())[1] for cast in ranked[:MAX_PLACES]]


def _pieces(wanted: str) -> list[tuple[str, int]]:
    """Lines, words and, of a short text, any few letters, with their offsets. Each kind is spread over the text."""
    patterns = [rf"(\S(?:[^\n]{{0,{MAX_PIECE_CHARS}}}\S)?)", r"(\w{2,30})"]
    if len(wanted) <= SHORT_CHARS:
        patterns += [r"(?=(\S.{6}\S))", r"(?=(\S{3}))"]
    pieces: dict[str, int] = {}
    for pattern in patterns:
        found = list({match[1]: match.start() for match in re.finditer(pattern, wanted)}.items())
        pieces.update(found[:: len(found) * len(patterns) // MAX_PIECES + 1])
    return list(pieces.items())
