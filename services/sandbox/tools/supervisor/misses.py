"""What the model is told of an edit that names no one place: enough of the file that its next try needs no read.

All texts here have LF for their line ends.
"""

from __future__ import annotations

import unicodedata
from itertools import groupby
from os.path import commonprefix

from encoding import STRAY, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from nearest import Near

# Of a longer `old`, the part around its first difference is compared.
MAX_COMPARED_CHARS = 4000
EXCERPT_CHARS = 1000
# Of a long line, so much is shown on either side.
MARGIN_CHARS = 160
MAX_LISTED_LINES = 10
MAX_SHOWN_MATCHES = 4
MAX_DIFFERENCES = 3
NO_MATCH = "no match for `old`"
CHARACTERS = {" ": "space", "\t": "tab", "\n": "line break", "\r": "carriage return"}


def several(text: str, old: str, count: int) -> str:
    starts = _starts(text, old, MAX_LISTED_LINES)
    lines = dict.fromkeys(str(_line_at(text, at)) for at in starts)
    where = ", ".join(lines) + (", …" if count > len(starts) else "")
    rows: dict[tuple[int, str], None] = {}
    for at in starts[:MAX_SHOWN_MATCHES]:
        start, end = _widened(text, at, at + len(old), 1, 1)
        around = list(enumerate(text[start:end].split("\n"), _line_at(text, start)))
        rows.update(dict.fromkeys(around if len(around) <= 4 else [*around[:2], around[-1]]))
    listing = "".join(f"\n{number}:{_clipped(line)}" for number, line in rows)
    return shown(f"{count} matches for `old` (line {where}); add text around it, or set `all`{listing}")


def no_match(text: str, old: str, new: str) -> str:
    import nearest

    offset, part = _part_to_compare(text, old)
    found = nearest.search(text, part)
    best = found[0] if found else None
    if not best:
        name = "it" if part is old else _name_of(old, offset, part)
        return ". ".join([f"{NO_MATCH}, and nothing was found that is near {name}", *_where_new_is(text, old, new)])
    head, tail = part[: best.pairs[0][0][0]], part[best.pairs[-1][0][1] :]
    start, end = _widened(text, best.start, best.end, _reach(head.lstrip("\n")), _reach(tail.rstrip("\n")))
    says = [NO_MATCH, *_where_new_is(text, old, new), *_differences(text, part, best)]
    if STRAY.search(text, start, end):
        says.append("The file is not UTF-8: copy its bytes such as ‹E9› as they are shown")
    if rivals := [str(_line_at(text, near.start)) for near in found[1:] if near.likeness == best.likeness]:
        says.append(f"As near: line {', '.join(rivals)}")
    to = "" if part is old else f" to {_name_of(old, offset, part)}"
    return shown(f"{'. '.join(says)}. The nearest text{to}, at {_lines(text, start, end)}:\n{text[start:end]}")


def _reach(unmatched: str) -> int:
    """How many lines of the file may answer to an end of `old` that is like none. It may have left one out."""
    return unmatched.count("\n") + ("\n" in unmatched and not unmatched.isspace())


def _part_to_compare(text: str, old: str) -> tuple[int, str]:
    if len(old) <= MAX_COMPARED_CHARS:
        return 0, old
    at = text.find(old[:EXCERPT_CHARS])
    agreed = 0 if at < 0 else len(commonprefix([old, text[at : at + len(old)]]))
    start, end = _widened(old, max(0, agreed - EXCERPT_CHARS // 2), min(len(old), agreed + EXCERPT_CHARS), 0, 0)
    return start, old[start:end]


def _name_of(old: str, offset: int, part: str) -> str:
    return f"{_lines(old, offset, offset + len(part))} of `old`, where it first differs"


def _where_new_is(text: str, old: str, new: str) -> list[str]:
    """The edit may have been made. Only the model can tell, so the nearest text is shown all the same."""
    starts = _starts(text, new, 2) if new.strip() and new not in old else []
    if len(starts) != 1 or not _stands_alone(text, new, starts[0]):
        return []
    return [f"`new` is at {_lines(text, starts[0], starts[0] + len(new))}"]


def _stands_alone(text: str, part: str, at: int) -> bool:
    """Not as a piece of a longer word or a deeper indent."""
    joints = (text[max(0, at - 1) : at] + part[0], part[-1] + text[at + len(part) : at + len(part) + 1])
    return not any(len(joint) == 2 and (joint.isalnum() or not joint.strip(" \t")) for joint in joints)


def _differences(text: str, old: str, near: Near) -> list[str]:
    """Those that cannot be seen, or else where the first one is."""
    unseen: dict[str, int] = {}
    seen = []
    (first, _), (_, last) = near.pairs[0][0], near.pairs[-1][0]
    before = text[max(0, near.start - MARGIN_CHARS) : near.start]
    after = text[near.end : near.end + MARGIN_CHARS]
    stretches = []
    if not before.endswith(old[:first]):
        indent = before[len(before.rstrip()) :]
        stretches.append((old[:first], indent if "\n" in old[:first] else indent.rpartition("\n")[2], near.start))
    ours, theirs = first, near.start
    for (our_start, our_end), (start, end) in near.pairs:
        stretches += [
            (old[ours:our_start], text[theirs:start], theirs),
            (old[our_start:our_end], text[start:end], start),
        ]
        ours, theirs = our_end, end
    if not after.startswith(old[last:]):
        blank = after[: len(after) - len(after.lstrip())]
        stretches.append((old[last:], "".join(blank.partition("\n")[: 2 if "\n" in old[last:] else 1]), near.end))
    for typed, there, at in stretches:
        if typed == there:
            continue
        # A line break that both have tells only which line is meant.
        while typed[:1] == there[:1] == "\n":
            typed, there, at = typed[1:], there[1:], at + 1
        if not _look_alike(typed, there):
            seen.append(at + len(commonprefix([typed, there])))
            continue
        place = ""
        if "\n" in typed and typed[typed.find("\n") :] == there[there.find("\n") :]:
            typed, there, place = typed.partition("\n")[0], there.partition("\n")[0], " at its end"
        unseen.setdefault(f"has {_spelled(there)}{place} where `old` has {_spelled(typed)}", at)
    says = [f"Line {_line_at(text, at)} {what}" for what, at in list(unseen.items())[:MAX_DIFFERENCES]]
    if seen and old.count("\n") > 1:
        says.append(f"The words first differ at line {_line_at(text, seen[0])}")
    return says


def _look_alike(typed: str, there: str) -> bool:
    from looks import rough_look

    if typed.isascii() and there.isascii():
        return not typed.strip() and not there.strip()
    # One letter of another alphabet, such as a Cyrillic "a".
    is_twin = len(typed) == len(there) == 1 and typed.isalpha() and there.isalpha()
    return is_twin or rough_look(typed) == rough_look(there)


def _spelled(text: str) -> str:
    runs = [(each, len(list(run))) for each, run in groupby(text)]
    return " + ".join(_counted(*run) for run in runs[:4]) + (" + …" if len(runs) > 4 else "") or "nothing"


def _counted(character: str, count: int) -> str:
    if character in CHARACTERS:
        return f"{count} {CHARACTERS[character]}{'s' if count > 1 else ''}"
    code = f"U+{ord(character):04X} {unicodedata.name(character, '')}".rstrip()
    return (f"{count} of " if count > 1 else "") + (f"`{character}`" if "!" <= character <= "~" else code)


def _widened(text: str, start: int, end: int, lines_before: int, lines_after: int) -> tuple[int, int]:
    """To whole lines, and by so many more, as far as they are not long. The last line's end is left out."""
    end -= text[end - 1 : end] == "\n" and end > start
    for step in range(lines_before + 1):
        start = max(0, start - (step > 0))
        least = max(0, start - MARGIN_CHARS)
        start = text.rfind("\n", least, start) + 1 or least
    for step in range(lines_after + 1):
        end += step > 0 and end + 1 < len(text)
        found = text.find("\n", end, end + MARGIN_CHARS)
        end = found if found >= 0 else min(len(text), end + MARGIN_CHARS)
    return start, end


def _clipped(line: str) -> str:
    return line if len(line) <= 3 * MARGIN_CHARS else f"{line[: 2 * MARGIN_CHARS]}…{line[-MARGIN_CHARS:]}"


def _starts(text: str, part: str, most: int) -> list[int]:
    starts: list[int] = []
    while len(starts) < most and (at := text.find(part, starts[-1] + 1 if starts else 0)) >= 0:
        starts.append(at)
    return starts


def _line_at(text: str, at: int) -> int:
    return text.count("\n", 0, at) + 1


def _lines(text: str, start: int, end: int) -> str:
    first, last = _line_at(text, start), _line_at(text, max(start, end - 1))
    return f"line {first}" if first == last else f"lines {first}-{last}"
