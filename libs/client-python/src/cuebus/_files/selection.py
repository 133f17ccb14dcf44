"""Walks a folder, and decides what goes and what stays."""

import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from cuebus._files.git_view import GitView, view_of
from cuebus._files.paths import STAGE_PREFIX, composed, is_gits_own, is_utf8, path_in
from cuebus._files.patterns import Globs, Rules
from cuebus._files.secrets import SECRET_NAMES

Reason = Literal["secret", "excluded", "ignored", "special"]

_SECRETS = Rules.of(SECRET_NAMES.split())


@dataclass(frozen=True)
class Entry:
    """`path` is in the workspace, and `source` on disk."""

    kind: Literal["file", "folder", "link"]
    path: str
    source: str
    is_named: bool = False
    # Its checkout, and its path there.
    view: GitView | None = None
    in_git: str = ""

    def goes_anyway(self) -> bool:
        """Also if its content turns out to be a secret."""
        return self.is_named or (self.view is not None and self.view.is_as_committed(self.in_git))


@dataclass(frozen=True)
class Stayed:
    path: str
    reason: Reason
    is_folder: bool = False


@dataclass(frozen=True)
class Repository:
    """Comes after all that it holds."""

    path: str
    view: GitView
    with_history: bool


@dataclass(frozen=True)
class _Folder:
    path: str
    source: str
    # What always goes, by its absolute path, and the folders above that.
    named: Collection[str]
    holding_named: Collection[str]
    exclude: Globs
    include: Globs
    excluded_before: Globs
    secrets: Rules = _SECRETS
    is_secret: bool = False
    # In a checkout git decides, and elsewhere the .gitignore files on the way.
    view: GitView | None = None
    in_git: str = ""
    ignored: Rules = field(default_factory=Rules)
    # What holds for its entries, unless a pattern matches them.
    stays: Reason | None = None
    is_included: bool = False

    def below(self, name: str, stays: Reason | None, is_named: bool) -> "_Folder":
        return replace(
            self,
            path=path_in(self.path, name),
            source=os.path.join(self.source, name),
            exclude=self.exclude.below(name),
            include=self.include.below(name),
            excluded_before=self.excluded_before.below(name),
            secrets=self.secrets.below(name.lower()),
            is_secret=self.is_secret or self.secrets.match(name.lower(), True),
            in_git=path_in(self.in_git, name),
            ignored=self.ignored.below(name),
            stays=stays,
            is_included=not stays and (is_named or self.is_included),
        )


def select_files(
    path: str,
    source: str,
    *,
    exclude: Sequence[str] = (),
    include: Sequence[str] = (),
    excluded_before: Sequence[str] = (),
    named: Collection[str] = (),
    holding_named: Collection[str] = (),
) -> Iterator[Entry | Stayed | Repository]:
    """`path` is where the folder `source` lands. That is absolute, as are `named` and the folders that hold those."""
    globs = Globs.of(exclude, path), Globs.of(include, path), Globs.of(excluded_before, path)
    return _walk(_Folder(path, source, named, holding_named, *globs), is_top=True)


def _walk(folder: _Folder, *, is_top: bool = False) -> Iterator[Entry | Stayed | Repository]:
    with os.scandir(folder.source) as listing:
        entries = {entry.name: entry for entry in listing if not entry.name.startswith(STAGE_PREFIX)}
    with_history = not (folder.exclude.match(".git", True) or folder.excluded_before.match(".git", True))
    may_be_checkout = not folder.stays and (is_top or ".git" in entries)
    view = view_of(folder.source, needs_git=with_history) if may_be_checkout else None
    own = view if view and (is_top or not view.checkout.subfolder) else None
    if own:
        folder = replace(folder, view=own, in_git="")
        entries.pop(".git", None)
    elif not (folder.view or folder.stays) and ".gitignore" in entries and not entries[".gitignore"].is_symlink():
        folder = replace(folder, ignored=folder.ignored + Rules.read(entries[".gitignore"].path))

    for name in sorted(entries):
        yield from _visit(folder, entries[name])
    # A folder that its checkout knows nothing of has no history.
    if own and (own.index or not own.checkout.subfolder):
        yield Repository(folder.path, own, with_history)


def _visit(folder: _Folder, entry: os.DirEntry[str]) -> Iterator[Entry | Stayed | Repository]:
    name, path = entry.name, path_in(folder.path, entry.name)
    # A link that is named outright is followed.
    follows = entry.path in folder.named
    is_folder = entry.is_dir(follow_symlinks=follows)
    if is_gits_own(name) or not is_utf8(name):
        yield Stayed(path, "excluded" if is_utf8(name) else "special", is_folder)
        return
    fate = _fate_of(folder, entry)
    if fate and fate != "named":
        inside = _exceptions_in(folder.below(name, fate, False)) if is_folder else []
        yield from [Entry("folder", path, entry.path), *inside] if inside else [Stayed(path, fate, is_folder)]
    elif is_folder:
        yield Entry("folder", path, entry.path)
        yield from _walk(folder.below(name, None, fate == "named"))
    elif entry.is_file(follow_symlinks=follows):
        yield Entry("file", path, entry.path, fate == "named", folder.view, path_in(folder.in_git, name))
    else:
        yield Entry("link", path, entry.path) if entry.is_symlink() else Stayed(path, "special")


def _exceptions_in(folder: _Folder) -> list[Entry | Stayed | Repository]:
    """All of a folder that stays, if something in it goes. What stays need not be readable."""
    may_hold_one = folder.include.each or folder.source in folder.holding_named
    inside = list(_walk(folder)) if may_hold_one and os.access(folder.source, os.R_OK | os.X_OK) else []
    return [] if all(isinstance(found, Stayed) for found in inside) else inside


def _fate_of(folder: _Folder, entry: os.DirEntry[str]) -> Reason | Literal["named"] | None:
    name, is_folder = entry.name, entry.is_dir(follow_symlinks=False)
    if entry.path in folder.named:
        return "named"
    if folder.exclude.match(name, is_folder):
        return "excluded"
    if folder.include.match(name, is_folder):
        return "named"
    if folder.excluded_before.match(name, is_folder):
        return "excluded"
    if folder.stays:
        return folder.stays
    view, in_git = folder.view, path_in(folder.in_git, name)
    is_tracked = view is not None and composed(in_git) in view.tracked
    if _is_secret(folder, entry) and not (view and is_tracked and (is_folder or view.is_as_committed(in_git))):
        return "secret"
    if is_tracked or folder.is_included:
        return None
    if not view:
        return "ignored" if folder.ignored.match(name, is_folder) else None
    # Git sees no empty folder, yet a program may count on one.
    return None if composed(in_git) in view.seen or (is_folder and _holds_no_file(entry.path)) else "ignored"


def _is_secret(folder: _Folder, entry: os.DirEntry[str]) -> bool:
    if entry.is_symlink():
        return False
    if folder.is_secret:
        # A secret folder that was let in is no reason to hold back what lies in it.
        return not folder.is_included
    # The settings of a bare repository can hold a remote's password.
    if entry.name == "config" and all(Path(folder.source, one).exists() for one in ("HEAD", "objects")):
        return True
    return folder.secrets.match(entry.name.lower(), entry.is_dir())


def _holds_no_file(folder: str) -> bool:
    try:
        with os.scandir(folder) as entries:
            return all(entry.is_dir(follow_symlinks=False) and _holds_no_file(entry.path) for entry in entries)
    except OSError:
        return False
