"""Finds what has changed in the stored folders since the last look, and sends it."""

from __future__ import annotations

import errno
import json
import os
import stat
import time

from folders import entered, open_file, statuses
from wire import PIECE_BYTES, Reply

# Mode, size, and what else shows a change. A folder's holds only its mode.
Signature = tuple[int, int, int, int, int]

# A file's times advance in ticks, so one written within the last tick may change again and look the same.
TICK_NS = 20_000_000
MAX_LISTED_PATHS = 500
MAX_LISTED_CHARS = 500
# Both lists must fit in the header of one frame.
MAX_LIST_JSON = 100_000
# The most characters that JSON takes for a byte.
ESCAPE_CHARS = 6
# The entry was removed or swapped after it was listed. The next look finds what is there instead.
RACES = (errno.ENOENT, errno.ENOTDIR, errno.ELOOP, errno.ENXIO, errno.EINVAL)


class Known:
    """A folder as it was last sent."""

    __slots__ = ("entries", "folders")

    def __init__(self) -> None:
        self.entries: dict[str, Signature] = {}
        self.folders: dict[str, Known] = {}


def signature(status: os.stat_result) -> Signature:
    if stat.S_ISDIR(status.st_mode):
        return (status.st_mode, 0, 0, 0, 0)
    return (status.st_mode, status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)


class Listing:
    """Paths to tell of, as many as there is room for."""

    def __init__(self) -> None:
        self.paths: list[str] = []
        self._room = MAX_LIST_JSON

    def add(self, path: str) -> None:
        self._room -= len(json.dumps(shown := path[:MAX_LISTED_CHARS]))
        if self._room >= 0 and len(self.paths) < MAX_LISTED_PATHS:
            self.paths.append(shown)


class Snapshots:
    def __init__(
        self,
        roots: dict[str, str],
        unstored: list[str],
        caches: list[str],
        max_bytes: int,
        max_entries: int,
        entry_chars: int,
        depth: int,
        path_bytes: int,
    ) -> None:
        """`roots` maps each stored path prefix to its folder. What they hold now counts as stored.

        Of the `unstored` names, `caches` are not worth reporting.
        """
        self._roots = [(prefix, folder, Known()) for prefix, folder in roots.items()]
        self._unstored_names = frozenset(unstored)
        self._cache_names = frozenset(caches)
        self._max_bytes = max_bytes
        self._max_entries = max_entries
        self._entry_chars = entry_chars
        self._max_depth = depth
        self._max_path_bytes = path_bytes
        self._reply: Reply | None = None
        self._entries = 0
        self.stored_bytes = 0
        self.unstored = Listing()
        self.refused = Listing()
        self._look()

    def send_changes(self, reply: Reply) -> None:
        self._reply = reply
        self._look()
        if self.refused.paths:
            # Removals later in the walk may have made room.
            self._look()

    def _look(self) -> None:
        self.unstored = Listing()
        self.refused = Listing()
        for prefix, folder, known in self._roots:
            with entered(folder, None, os.lstat(folder).st_mode) as descriptor:
                self._walk(descriptor, prefix, known, 1)

    def _walk(self, folder: int, prefix: str, known: Known, depth: int) -> None:
        found = {name: signature(status) for name, status in statuses(folder)}
        for name in self._unstored_names & found.keys():
            # One that came with the task is the user's, and is stored like any other.
            if self._reply and stat.S_ISDIR(found[name][0]) and name not in known.folders:
                if name not in self._cache_names:
                    self.unstored.add(prefix + name)
                del found[name]
        if found != known.entries:
            self._reconcile(folder, prefix, known, found, depth)
        for name, child in known.folders.items():
            try:
                with entered(name, folder, found[name][0]) as descriptor:
                    self._walk(descriptor, f"{prefix}{name}/", child, depth + 1)
            except OSError as error:
                self._failed(prefix + name, error)

    def _reconcile(self, folder: int, prefix: str, known: Known, found: dict[str, Signature], depth: int) -> None:
        for name, old in list(known.entries.items()):
            if name not in found or stat.S_IFMT(found[name][0]) != stat.S_IFMT(old[0]):
                self._forget(known, prefix, name)
                self._send("removed", prefix + name)
        for name in sorted(name for name, now in found.items() if known.entries.get(name) != now):
            try:
                self._store(folder, prefix + name, known, name, found[name], depth)
            except OSError as error:
                self._failed(prefix + name, error)

    def _store(self, folder: int, path: str, known: Known, name: str, now: Signature, depth: int) -> None:
        mode = now[0]
        if not (stat.S_ISREG(mode) or stat.S_ISDIR(mode) or stat.S_ISLNK(mode)):
            return self.unstored.add(path)
        old = known.entries.get(name)
        old_size = old[1] if old else 0
        room = max(0, self._max_bytes - self.stored_bytes) + old_size
        too_long = depth > self._max_depth or len(os.fsencode(path)) > self._max_path_bytes
        growth = self._weight(path, now) - (self._weight(path, old) if old else 0)
        too_many = growth > 0 and self._entries + growth > self._max_entries
        if self._reply and (too_long or too_many or now[1] > room):
            return self.refused.add(path)
        looked_at = time.time_ns()
        if stat.S_ISDIR(mode):
            self._send("folder", path, mode=mode & 0o777)
            known.folders.setdefault(name, Known())
        elif stat.S_ISLNK(mode):
            self._send("link", path, target=os.readlink(name, dir_fd=folder))
        elif self._reply:
            now = _send_file(self._reply, open_file(name, folder, mode), path, room)
        if looked_at - TICK_NS < now[2] < time.time_ns() + TICK_NS:
            now = (*now[:4], -1)
        known.entries[name] = now
        self.stored_bytes += now[1] - old_size
        self._entries += growth

    def _weight(self, path: str, entry: Signature) -> int:
        """For how many entries it counts. A link's size is that of its target."""
        target = ESCAPE_CHARS * entry[1] if stat.S_ISLNK(entry[0]) else 0
        return 1 + (len(json.dumps(path)) + target) // self._entry_chars

    def _forget(self, known: Known, prefix: str, name: str) -> None:
        entry = known.entries.pop(name)
        self.stored_bytes -= entry[1]
        self._entries -= self._weight(prefix + name, entry)
        if child := known.folders.pop(name, None):
            for inner in list(child.entries):
                self._forget(child, f"{prefix}{name}/", inner)

    def _send(self, frame_type: str, path: str, mode: int | None = None, target: str | None = None) -> None:
        if self._reply:
            self._reply.send(frame_type, path=path, mode=mode, target=target)

    def _failed(self, path: str, error: OSError) -> None:
        if error.errno not in RACES:
            self.refused.add(path)


def _send_file(reply: Reply, file: int, path: str, room: int) -> Signature:
    """Sends no more than the file held when it was opened, however fast it grows."""
    try:
        status = os.fstat(file)
        if not stat.S_ISREG(status.st_mode) or status.st_size > room:
            raise FileNotFoundError(errno.ENOENT, path)
        left = status.st_size
        frame_type = "file"
        fields = {"path": path, "mode": status.st_mode & 0o777, "modifiedMs": status.st_mtime_ns // 1_000_000}
        while True:
            piece = os.read(file, min(left, PIECE_BYTES))
            left = left - len(piece) if piece else 0
            reply.send(frame_type, piece, more=left > 0, **fields)
            if not left:
                return signature(status)
            frame_type, fields = "piece", {}
    finally:
        os.close(file)
