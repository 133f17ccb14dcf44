"""The three-way merge of files."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from cuebus._files.merge_text import merge_text
from cuebus._files.moves import find_moves
from cuebus._files.version import Version, same, same_bytes, text_of


class Sides(NamedTuple):
    """What a path held when the two sides parted, and holds on each. `target` takes in the changes of `incoming`."""

    base: Version | None = None
    target: Version | None = None
    incoming: Version | None = None


@dataclass(frozen=True)
class Clash:
    sides: Sides
    is_text: bool


@dataclass
class Merge:
    # For the target. None deletes.
    changes: dict[str, Version | None] = field(default_factory=dict)
    clashes: dict[str, Clash] = field(default_factory=dict)
    # From old path to new, where edits have followed a file that the other side moved.
    moves: dict[str, str] = field(default_factory=dict)


def merge(paths: dict[str, Sides]) -> Merge:
    outcome, followed = Merge(), dict(paths)
    for by_target in (False, True):
        outcome.moves |= _follow_moves(followed, by_target)
    for path, sides in followed.items():
        merged = _merge_one(sides)
        if isinstance(merged, Clash):
            outcome.clashes[path] = merged
        elif not same(paths[path].target, merged):
            outcome.changes[path] = merged
    return outcome


def last_taken_in(versions: Sequence[Version | None], present: Version | None) -> Version | None:
    """Of the versions that a path has had, oldest first, the last that `present` has taken in.

    The first is known to be one. A later one is, if merging it in would change nothing.
    """
    base = versions[0] if versions else None
    for incoming in versions[1:]:
        if _is_merge_of(present, Sides(base, present, incoming)):
            base = incoming
    return base


def _is_merge_of(present: Version | None, sides: Sides) -> bool:
    merged = _merge_one(sides)
    return not isinstance(merged, Clash) and same(present, merged)


def _merge_one(sides: Sides) -> Version | Clash | None:
    base, target, incoming = sides
    mode = _merge_modes(sides)
    if same_bytes(base, incoming) or same_bytes(target, incoming):
        return target and replace(target, mode=mode)
    if same_bytes(base, target):
        return incoming and replace(incoming, mode=mode)
    old, first, second = map(text_of, sides)
    if old is None or first is None or second is None:
        return Clash(sides, is_text=False)
    text = merge_text(old, first, second)
    return Clash(sides, is_text=True) if text is None else Version.of("file", mode, text)


def _merge_modes(sides: Sides) -> int:
    """Bit by bit, so that a private file stays private when the other side makes it a program."""
    base, target, incoming = sides
    if not (target and incoming and target.kind == incoming.kind == "file"):
        winner = target if same_bytes(base, incoming) else incoming
        return winner.mode if winner else 0
    if not base or base.kind != "file":
        # Two that were made apart differ by a umask, at most.
        return incoming.mode if (target.mode ^ incoming.mode) & 0o100 else target.mode
    changed = base.mode ^ incoming.mode
    return (target.mode & ~changed) | (incoming.mode & changed)


def _follow_moves(paths: dict[str, Sides], by_target: bool) -> dict[str, str]:
    """Where one side has moved a file that the other edited, puts all three versions at the new path."""
    movers = {path: sides.target if by_target else sides.incoming for path, sides in paths.items()}
    others = {path: sides.incoming if by_target else sides.target for path, sides in paths.items()}
    gone = {path: base for path, (base, _, _) in paths.items() if base and not movers[path]}
    fresh = {path: made for path, made in movers.items() if made and not paths[path].base}
    edited = {path: base for path, base in gone.items() if others[path] and not same(base, others[path])}
    if not edited and all(same_bytes(others[path] or made, made) for path, made in fresh.items()):
        return {}

    followed = {}
    # The edited ones first, in case there are too many to compare.
    for old, new in find_moves(edited | gone, fresh).items():
        moved = paths[old]._replace(target=fresh[new]) if by_target else paths[old]._replace(incoming=fresh[new])
        if not others[old]:
            # Both made the same move.
            if others[new]:
                paths[new] = paths[new]._replace(base=gone[old])
        # A merge that was cut short may have written the new file, and not yet deleted the old.
        elif not others[new] or _is_merge_of(others[new], moved):
            paths[new], paths[old] = moved, Sides()
            if old in edited:
                followed[old] = new
    return followed
