from collections import defaultdict
from functools import cache
from itertools import takewhile

from cuebus._files.merge_text import split_lines
from cuebus._files.version import MAX_MERGED_BYTES, Version, same_bytes, text_of

# The work that comparing may take, counted in bytes and at least so many a pair. Past it, only equal files are matched.
_MAX_WORK = 64 * 2**20
_LEAST_WORK = 64
# Of equal files, so many are looked at for each length of the path's ending that they share.
_MAX_TWINS = 30
_ENDINGS = range(4)
# As in git.
_LEAST_SHARED = 0.5


def find_moves(gone: dict[str, Version], fresh: dict[str, Version]) -> dict[str, str]:
    """Which of the files that are gone became which of the new ones: by equal bytes, or else by shared lines."""
    twins: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
    for path, version in fresh.items():
        for key in _keys_of(path, version):
            twins[key].append(path)

    @cache
    def lines_of(version: Version) -> set[bytes]:
        return {line for line in split_lines(text_of(version) or b"") if line.strip()}

    pairs: list[tuple[tuple[float, int], str, str]] = []
    work = 0
    for source, old in gone.items():
        equal = dict.fromkeys(path for key in _keys_of(source, old) for path in twins[key][:_MAX_TWINS])
        for target in (equal or fresh) if old.size else ():
            now, share = fresh[target], 2.0
            if not same_bytes(old, now):
                is_near = min(old.size, now.size) >= _LEAST_SHARED * max(old.size, now.size)
                if (work := work + _LEAST_WORK + is_near * min(old.size, MAX_MERGED_BYTES)) > _MAX_WORK:
                    break
                if not is_near:
                    continue
                share = len(lines_of(old) & lines_of(now)) / max(1, len(lines_of(old)), len(lines_of(now)))
            if share >= _LEAST_SHARED:
                ending = _shared_ending(source, target)
                pairs.append(((share + 0.25 * (ending > 0), ending), source, target))

    moves: dict[str, str] = {}
    taken: set[str] = set()
    for _, source, target in sorted(pairs, key=lambda pair: pair[0], reverse=True):
        if source not in moves and target not in taken:
            moves[source] = target
            taken.add(target)
    return moves


def _keys_of(path: str, version: Version) -> list[tuple[str, ...]]:
    return [(version.sha256, *path.split("/")[::-1][:length]) for length in _ENDINGS]


def _shared_ending(a: str, b: str) -> int:
    """In names. When a folder moves, this tells the equal files in it apart."""
    names = zip(reversed(a.split("/")), reversed(b.split("/")), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], names)))
