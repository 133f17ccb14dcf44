import hashlib
import os
import stat
from collections.abc import Iterator, Mapping
from pathlib import Path

from cuebus._files.paths import folders_above, nearest, path_in
from cuebus._files.version import Version


class Folder:
    """The folder that changes go into, by the paths of the workspace. No link in it is followed.

    It goes on seeing each path as it first did, which is what a plan rests on.
    """

    def __init__(self, root: str, elsewhere: Mapping[str, str]) -> None:
        """`elsewhere` has the real paths of those of its entries that are not simply in it."""
        self.root = os.path.realpath(root)
        self._starts = {"": self.root, **elsewhere}
        self._seen: dict[str, os.stat_result | None] = {}

    def at(self, path: str) -> str:
        start = nearest(self._starts, path) or ""
        rest = path[len(start) :].removeprefix("/")
        return os.path.join(self._starts[start], rest) if rest else self._starts[start]

    def above(self, path: str) -> list[str]:
        """The folders that lead to a path on disk."""
        start = nearest(self._starts, path) or ""
        return [folder for folder in folders_above(path) if len(folder) >= len(start)]

    def blocker(self, path: str) -> str | None:
        """What stands where a folder above the path should be."""
        for folder in self.above(path):
            if (status := self._look(folder)) and not stat.S_ISDIR(status.st_mode):
                return folder
        return None

    def status(self, path: str) -> os.stat_result | None:
        return None if self.blocker(path) else self._look(path)

    def kind(self, path: str) -> int:
        """Such as `stat.S_IFDIR`, and zero where nothing is."""
        status = self.status(path)
        return stat.S_IFMT(status.st_mode) if status else 0

    def is_folder(self, path: str) -> bool:
        return self.kind(path) == stat.S_IFDIR

    def is_blocked(self, path: str) -> bool:
        """Whether something must go before a file can be written."""
        return bool(self.blocker(path)) or self.is_folder(path)

    def version(self, path: str) -> Version | None:
        """A file or a link."""
        status, file = self.status(path), self.at(path)
        if status and stat.S_ISLNK(status.st_mode):
            return Version.of("link", 0, os.fsencode(os.readlink(file)))
        if not status or not stat.S_ISREG(status.st_mode):
            return None
        digest = hashlib.sha256()
        with open(file, "rb") as content:
            while piece := content.read(256 * 1024):
                digest.update(piece)
        return Version("file", status.st_mode & 0o777, status.st_size, digest.hexdigest(), Path(file))

    def below(self, path: str) -> Iterator[str]:
        for name in os.listdir(self.at(path)):
            yield (inner := path_in(path, name))
            if self.is_folder(inner):
                yield from self.below(inner)

    def fresh(self, path: str) -> os.stat_result | None:
        """What is there now, whatever was seen before."""
        try:
            return os.lstat(self.at(path))
        except (FileNotFoundError, NotADirectoryError):
            return None

    def is_folder_now(self, path: str) -> bool:
        return all((now := self.fresh(one)) and stat.S_ISDIR(now.st_mode) for one in (*self.above(path), path))

    def is_unchanged(self, path: str) -> bool:
        then, now = (
            s and (s.st_ino, s.st_mode, s.st_size, s.st_mtime_ns) for s in (self.status(path), self.fresh(path))
        )
        return then == now

    def _look(self, path: str) -> os.stat_result | None:
        if path not in self._seen:
            self._seen[path] = self.fresh(path)
        return self._seen[path]
