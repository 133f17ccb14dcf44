"""Finds the file that the model means by a path: by a name that looks the same, or else by suggesting near ones."""

from __future__ import annotations

import os
import re
import time
import unicodedata
from collections import deque
from contextlib import suppress

from encoding import STRAY, UNREADABLE
from looks import INVISIBLE, PLAINER, exact_look, rough_look
from wire import Refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

MAX_ALIKE = 20
MAX_SUGGESTED = 5
MAX_SUGGESTED_CHARS = 700
SEARCH_SECONDS = 0.5
MIN_LIKENESS = 0.75
ROOTS = ("", "../notes", "../context", "../home")
UNSEARCHED = {".git", "node_modules", ".venv", "venv", "__pycache__", ".cache", ".local", ".npm"}
QUOTED = re.compile(r"\$'(.+)'", re.DOTALL)
ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|[\\'])")


def to_read(typed: str, to_change: bool = False) -> tuple[str, list[str]]:
    """The path of something that exists, and what to tell the model of it."""
    path, is_exact = _unquoted(typed)
    if _is_there(path):
        return path, []
    alike = _alike(path)
    meant = alike if len(alike) == 1 and not to_change else [each for each in alike if _looks_the_same(path, each)]
    if not is_exact and len(meant) == 1:
        return meant[0], [f"the name is {shown(meant[0])}"]
    near = alike or _near(path)
    raise Refusal("No such file or directory" + (f". Did you mean {_listed(near)}" if near else ""))


def to_write(typed: str) -> tuple[str, list[str]]:
    """A file is overwritten, or a folder entered, under another name only if nobody could tell the two apart."""
    path, is_exact = _unquoted(typed)
    if is_exact or _is_there(path):
        return path, []
    alike = [each for each in _alike(path) if not os.path.isdir(each)]
    if len(same := [each for each in alike if _looks_the_same(path, each)]) == 1:
        return same[0], [f"the name is {shown(same[0])}"]
    if alike:
        raise _twin(path, alike)
    *folders, name = path.split("/")
    found = ""
    for folder in folders:
        if not os.path.lexists(found + folder or "/"):
            alike = [found + each for each in _names_like(found, folder) if os.path.isdir(found + each)]
            if len(same := [each for each in alike if _looks_the_same(found + folder, each)]) == 1:
                folder = os.path.basename(same[0])
            elif alike:
                raise _twin(path, alike)
        found += folder + "/"
    return found + name, [] if found + name == path else [f"the name is {shown(found + name)}"]


def shown(path: str) -> str:
    """As it is, or in Bash's $'…' where it cannot be typed from its looks. The file functions take that form too."""
    is_composed = unicodedata.is_normalized("NFC", path)
    escaped = "".join(_escaped(each, is_composed) for each in path)
    is_plain = all(name == " ".join(name.split()) for name in path.split("/"))
    if is_plain and escaped.replace("\\'", "'") == path:
        return f"./{path}" if path.split("/")[0] in ("~", "$HOME") else path
    return f"$'{escaped}'"


def _escaped(character: str, is_composed: bool) -> str:
    code = ord(character)
    if character in "\\'":
        return "\\" + character
    if STRAY.match(character):
        return f"\\x{code & 0xFF:02x}"
    is_plain = character.isprintable() and character not in INVISIBLE and character not in PLAINER
    if is_plain and (is_composed or character.isascii()):
        return character
    return f"\\u{code:04x}" if code < 0x10000 else f"\\U{code:08x}"


def _unquoted(typed: str) -> tuple[str, bool]:
    """A quoted path means just that name, so it is also the way to make a twin on purpose."""
    if not (quoted := QUOTED.fullmatch(typed)) or os.path.lexists(typed):
        return typed, False

    def character(escape: re.Match[str]) -> str:
        kind, digits = escape[1][0], escape[1][1:]
        if not digits:
            return kind
        return os.fsdecode(bytes.fromhex(digits)) if kind == "x" else chr(int(digits, 16))

    return os.fsdecode(os.fsencode(ESCAPE.sub(character, quoted[1]))), True


def _is_there(path: str) -> bool:
    """Any other failure is left for the opening of the file to name."""
    try:
        os.lstat(path)
    except OSError as error:
        return not isinstance(error, FileNotFoundError)
    return True


def _twin(path: str, alike: list[str]) -> Refusal:
    exact = shown(path) if shown(path).startswith("$'") else "$'{}'".format(path.replace("'", "\\'"))
    return Refusal(
        f"not written: it looks like {_listed(alike)}, which exists. Use that name, or for a second one give the path "
        f"as {exact}"
    )


def _alike(path: str) -> list[str]:
    found = [""]
    for name in path.split("/"):
        found = [f"{folder}{each}/" for folder in found for each in _names_like(folder, name)][:MAX_ALIKE]
    return [each[:-1] for each in found if os.path.lexists(each[:-1])]


def _names_like(folder: str, name: str) -> list[str]:
    if name in ("", ".", ".."):
        return [name]
    wanted = rough_look(_collapsed(name))
    return sorted(each for each in _names_in(folder) if rough_look(_collapsed(each)) == wanted)


def _looks_the_same(typed: str, path: str) -> bool:
    return exact_look(_collapsed(typed)) == exact_look(_collapsed(path))


def _collapsed(name: str) -> str:
    """A name that is not UTF-8, as a command shows it."""
    return name if name.isascii() else re.sub("[\udc80-\udcff\ufffd]+", UNREADABLE, name)


def _names_in(folder: str) -> list[str]:
    with suppress(OSError):
        return os.listdir(folder or ".")
    return []


def _near(path: str) -> list[str]:
    """The best kind that there is: the path from another root, the name in another folder, or a name with a typo."""
    from difflib import SequenceMatcher

    parts = [part for part in path.split("/") if part not in ("", ".", "..")]
    if not parts:
        return []
    for skipped in range(max(0, len(parts) - MAX_ALIKE), len(parts) - 1):
        rests = (os.path.join(root, *parts[skipped:]) for root in ROOTS)
        if moved := list(filter(os.path.lexists, rests)):
            return moved

    name, folder = rough_look(parts[-1]), os.path.dirname(os.path.normpath(path))
    matcher = SequenceMatcher(None, "", name)
    ranked: dict[str, tuple[float, ...]] = {}
    for each in _walk(folder):
        its_folder, its_name = os.path.split(each)
        matcher.set_seq1(look := rough_look(its_name))
        is_beside = its_folder == folder
        # Elsewhere, a name must be nearer to count.
        least = MIN_LIKENESS if is_beside else 0.9
        if look == name:
            shared = len(os.path.commonprefix([parts[::-1], each.split("/")[::-1]]))
            ranked[each] = (1, shared, SequenceMatcher(None, folder[-200:], its_folder[-200:]).ratio())
        elif matcher.real_quick_ratio() >= least and matcher.quick_ratio() >= least and matcher.ratio() >= least:
            ranked[each] = (matcher.ratio(), is_beside)
        elif is_beside and _is_akin(name, look):
            ranked[each] = (MIN_LIKENESS, is_beside)
    return sorted(ranked, key=lambda each: ([-rank for rank in ranked[each]], len(each), each))


def _is_akin(typed: str, name: str) -> bool:
    """It has another extension, or is in an unknown encoding and may be that name."""
    if STRAY.search(name):
        return os.path.splitext(typed)[1] == os.path.splitext(name)[1] and not typed.isascii()
    return os.path.splitext(typed)[0] == os.path.splitext(name)[0]


def _walk(first: str) -> Iterator[str]:
    """The entries of one folder, then the task's files from the top down, for as long as there is time."""
    deadline = time.monotonic() + SEARCH_SECONDS
    folders = deque([(first, first in ROOTS), *((root, True) for root in ROOTS if root != first)])
    while folders:
        folder, descends = folders.popleft()
        with suppress(OSError), os.scandir(folder or ".") as entries:
            for entry in entries:
                if time.monotonic() > deadline:
                    return
                yield (path := os.path.join(folder, entry.name))
                if descends and entry.name not in UNSEARCHED and entry.is_dir(follow_symlinks=False):
                    folders.append((path, True))


def _listed(paths: list[str]) -> str:
    """Only whole names."""
    names = [shown(path) for path in paths[:MAX_SUGGESTED]]
    while len(names) > 1 and sum(map(len, names)) > MAX_SUGGESTED_CHARS:
        names.pop()
    return " or ".join(names) + (f" (or {len(paths) - len(names)} more)" if len(paths) > len(names) else "")
