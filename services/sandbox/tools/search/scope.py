"""Which files a search looks at: those that git would keep, and apart from them those that it ignores."""

from __future__ import annotations

import os
import re
import stat
import subprocess
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property

import names
import ripgrep
from wire import Refusal

LEADING_FOLDERS = re.compile(r"(?!!)[^*?[{\\,]*/")
# Only git's own rules, and those also where no .git was sent.
AS_GIT = ("--no-require-git", "--no-ignore-dot", "--no-ignore-parent", "--no-ignore-global")
UNLISTED = "not every folder could be listed: "
NEVER_IGNORED = ("../notes", "../context")


class Scope:
    """Its paths begin as the model wrote them. `dependencies` name folders that count as ignored, such as node_modules."""

    def __init__(self, path: str, glob: str | None, dependencies: Sequence[str], include_ignored: bool) -> None:
        if glob and not os.path.isfile(path):
            path, glob = _split(path, glob)
        self.path, self.notes = _existing(path)
        self.is_file = os.path.isfile(self.path)
        self.glob = glob
        self._dependencies = dependencies
        self._include_ignored = include_ignored

    def kept(self) -> list[str]:
        if self.is_file:
            return [self.path]
        if self.glob and not self._matching:
            # The walk passes links over.
            named = os.path.join(self.path, self.glob.lstrip("/"))
            return [named] if os.path.isfile(named) else []
        if self._unignored is None:
            return self._in_order(self._matching)
        return self._in_order(self._unignored.intersection(self._matching) if self.glob else self._unignored)

    def ignored(self) -> list[str]:
        if self.is_file or self._unignored is None:
            return []
        return self._in_order(set(self._matching) - self._unignored)

    def _in_order(self, paths: Iterable[str]) -> list[str]:
        """By name, but with hidden folders and then dependencies last, where a long result is cut."""
        dependencies = set(self._dependencies)

        def rank(way: list[str]) -> tuple[bool, bool, list[str]]:
            return not dependencies.isdisjoint(way), any(name[0] == "." for name in way[:-1]), way

        split = sorted((path.split("/") for path in paths), key=rank)
        prefix = self.path and os.path.join(self.path, "")
        return [prefix + "/".join(way) for way in split]

    @cached_property
    def _matching(self) -> list[str]:
        """Ignored or not. A glob would override ripgrep's ignore rules, so the two are never given together."""
        if not self.glob:
            return self._walk(self.path, ["--no-ignore"])
        for spelling in _spellings(self.glob):
            # Ripgrep reads a glob as a line of .gitignore, where # begins a comment.
            if found := self._walk(self.path, ["--no-ignore", f"--glob={re.sub('^#', '[#]', spelling)}"]):
                if spelling != self.glob:
                    meant = names.shown(os.path.join(self.path, spelling.lstrip("/")))
                    self.notes.append(f"no name matches as given, so this is {meant[-200:]}")
                return found
        return []

    @cached_property
    def _unignored(self) -> set[str] | None:
        """None if all files count: they were asked for, or the path names what is ignored."""
        real = os.path.realpath(self.path)
        if self._include_ignored or any(_is_within(real, os.path.realpath(folder)) for folder in NEVER_IGNORED):
            return None
        top = os.getcwd() if _is_within(real, os.getcwd()) else real
        prefix = "" if real == top else os.path.relpath(real, top) + "/"
        walked = self._walk(top, [*AS_GIT, *(f"--glob=!{name}/" for name in self._dependencies)])
        if prefix and not any(path.startswith(prefix) for path in walked):
            return None
        return {path[len(prefix) :] for path in (*walked, *_tracked_besides(top, walked)) if path.startswith(prefix)}

    def _walk(self, folder: str, options: Sequence[str]) -> list[str]:
        ran = ripgrep.run(["--files", "--hidden", "--no-ignore-messages", *options, "--glob=!.git"], folder)
        if "error parsing glob" in (complaint := ripgrep.complaint(ran)):
            raise Refusal(complaint)
        if ran.returncode < 0:
            raise Refusal(f"The search was killed by signal {-ran.returncode}. Narrow it.")
        if "os error" in complaint and not any(note.startswith(UNLISTED) for note in self.notes):
            self.notes.append(UNLISTED + complaint.splitlines()[0][-200:])
        return _paths_in(ran.stdout)


def _split(path: str, glob: str) -> tuple[str, str]:
    """A glob's leading folders join the path, so that it can start with "../notes" or "/", or name what is ignored."""
    leading = LEADING_FOLDERS.match(glob)
    if not leading:
        return path, glob
    folder = os.path.join(path, leading[0])
    # Models also repeat the path in the glob.
    if not os.path.isdir(folder) and _is_within(os.path.normpath(leading[0]), os.path.normpath(path)):
        folder = leading[0]
    return folder, "/" + (glob[leading.end() :] or "**")


def _existing(typed: str) -> tuple[str, list[str]]:
    """The workspace itself is "", which spares every line of the answer a "./"."""
    typed = os.path.normpath(typed)
    # A project's own texts give paths from its root, which may be a folder of the workspace.
    if not os.path.lexists(typed) and not typed.startswith(("/", "../")):
        inner = [path for name in os.listdir() if name[0] != "." and os.path.exists(path := f"{name}/{typed}")]
        if len(inner) == 1:
            return _existing(inner[0])[0], [f"there is no {names.shown(typed)}, so this is {names.shown(inner[0])}"]
    try:
        path, notes = names.to_read(typed)
    except Refusal as refusal:
        raise Refusal(f"{names.shown(typed)}: {refusal}") from None
    if not (os.path.isdir(path) or os.path.isfile(path)):
        raise Refusal(f"{names.shown(path)}: No such file or folder")
    return "" if path == "." else path, notes


def _spellings(glob: str) -> Iterable[str]:
    """What a glob that matches nothing may have meant."""
    yield glob
    if "[" in glob:
        # As in app/[id]/page.tsx.
        yield re.sub(r"(?<!\\)[][]", r"\\\g<0>", glob)
    if "," in glob and "{" not in glob:
        yield "{" + ",".join(part.strip() for part in glob.split(",")) + "}"
    if "/" in glob and not glob.startswith(("/", "!", "**/")):
        yield f"**/{glob}"
    # A folder that holds only folders.
    if glob == "/*":
        yield "/**"
    if not re.search(r"[*?[{]", glob.rpartition("/")[2]):
        yield f"{glob.rstrip('/')}/**" if "/" in glob.rstrip("/") else f"**/{glob.rstrip('/')}/**"


def _tracked_besides(top: str, walked: list[str]) -> Iterable[str]:
    """Git ignores nothing that it has been told to add."""
    known, folders = set(walked), {""}
    for path in walked:
        while (path := path.rpartition("/")[0]) not in folders:
            folders.add(path)
    for folder in folders:
        checkout = os.path.join(top, folder)
        if not os.path.exists(os.path.join(checkout, ".git")):
            continue
        # A search changes nothing and needs no approval, so it must not start a program that the repository names.
        command = ["git", "-c", "core.fsmonitor=false", "ls-files", "-z"]
        with suppress(OSError):
            listed = subprocess.run(command, cwd=checkout, capture_output=True, check=False).stdout
            paths = (os.path.join(folder, name) for name in _paths_in(listed))
            yield from (path for path in paths if path not in known and _is_plain_file(os.path.join(top, path)))


def _paths_in(listing: bytes) -> list[str]:
    return os.fsdecode(listing).split("\0")[:-1]


def _is_plain_file(path: str) -> bool:
    try:
        return stat.S_ISREG(os.lstat(path).st_mode)
    except OSError:
        return False


def _is_within(path: str, folder: str) -> bool:
    return os.path.join(path, "").startswith(os.path.join(folder, ""))
