"""A folder as git sees it."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from cuebus._files.git import Checkout, find_checkout
from cuebus._files.paths import composed, folders_above
from cuebus._files.patterns import Rules


class GitEntry(NamedTuple):
    """Of the index or of a commit. `stage` is other than "0" during a conflict."""

    path: str
    mode: str
    id: str
    stage: str


@dataclass(frozen=True)
class GitView:
    """Its paths are relative to the folder."""

    checkout: Checkout
    # Empty before the first commit.
    head: str
    index: list[GitEntry]
    committed: dict[str, GitEntry]
    # Files in the index and the folders above them; those, and whatever else git does not ignore. Both are `composed`.
    tracked: set[str]
    seen: set[str]

    def is_as_committed(self, path: str) -> bool:
        """But for its line ends. Such a file is in the history anyway."""
        entry = self.committed.get(path) or self.committed.get(composed(path))
        if not entry or not entry.mode.startswith("100"):
            return False
        git = self.checkout.git
        then, now = git.run("cat-file", "blob", entry.id), Path(git.folder, path).read_bytes()
        return then.replace(b"\r\n", b"\n") == now.replace(b"\r\n", b"\n")

    def rules_from_above(self) -> Rules:
        """Those of the .gitignore files above a subfolder."""
        rules, folder = Rules(), self.checkout.top
        for name in filter(None, self.checkout.subfolder.split("/")):
            rules = (rules + Rules.read(os.path.join(folder, ".gitignore"))).below(name)
            folder = os.path.join(folder, name)
        return rules

    def personal_rules(self) -> Rules:
        """They are for the service to heed, and not for the model to read."""
        git = self.checkout.git
        usual = os.path.join(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git/ignore")
        general = os.path.join(self.checkout.top, git.ask("config", "--path", "core.excludesFile") or usual)
        local = os.path.join(git.folder, git.ask("rev-parse", "--git-path", "info/exclude"))
        return (Rules.read(general) + Rules.read(local)).below(self.checkout.subfolder)


def view_of(folder: str, *, needs_git: bool) -> GitView | None:
    """None outside a checkout, and for a folder that its checkout ignores: whoever names that means all of it."""
    checkout = find_checkout(folder, needs_git=needs_git)
    if not checkout:
        return None
    git = checkout.git
    head = git.ask("rev-parse", "-q", "--verify", "HEAD^{commit}")
    staged = _rows(git.items("ls-files", "-z", "--stage"))
    # A submodule that is not checked out lists itself.
    index = [GitEntry(path, mode, blob, stage) for mode, blob, stage, path in staged if path != "./"]
    others = git.items("ls-files", "-z", "--others", "--exclude-standard")
    if checkout.subfolder and not index and not others:
        return None
    tree = _rows(git.items("ls-tree", "-z", "-r", head) if head else [])
    committed = {path: GitEntry(path, mode, blob, "0") for mode, _, blob, path in tree}
    tracked = _with_folders(entry.path for entry in index)
    seen = tracked | _with_folders(path.removesuffix("/") for path in others)
    return GitView(checkout, head, index, committed, tracked, seen)


def _rows(lines: list[str]) -> list[list[str]]:
    return [[*fields.split(" "), path] for fields, _, path in (line.partition("\t") for line in lines)]


def _with_folders(paths: Iterable[str]) -> set[str]:
    return {one for path in map(composed, paths) for one in (*folders_above(path), path)}
