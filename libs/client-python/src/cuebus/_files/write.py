"""Carries a plan out, whole or not at all.

Every file is made beside the folder's own first, and takes its place by a rename. So if the process is killed, each
file is its old self or its new one, and applying again does the rest.
"""

import itertools
import os
import re
import shutil
import stat
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

from cuebus._errors import CuebusError
from cuebus._files.folder import Folder
from cuebus._files.paths import STAGE_PREFIX
from cuebus._files.plan import Plan
from cuebus._files.version import Version

_FLUSHED_AT_ONCE = 16


class _Draft(NamedTuple):
    file: str
    # What it replaces, for going back.
    old: str | None


def carry_out(plan: Plan, folder: Folder) -> dict[str, str]:
    """Gives the new name of each path that was set aside."""
    writer = _Writer(plan, folder)
    try:
        return writer.write()
    except BaseException as error:
        try:
            while writer.undos:
                writer.undos.pop()()
        except OSError:
            advice = "Some of the changes are in place. Apply them again for the rest."
            raise CuebusError(
                f"Cannot write {folder.at(writer.current)}: {error}. {advice}", "PARTLY_APPLIED"
            ) from error
        if isinstance(error, OSError):
            raise OSError(
                error.errno, f"{error.strerror}, so nothing was changed", folder.at(writer.current)
            ) from error
        raise
    finally:
        for stage in writer.stages.values():
            shutil.rmtree(stage, ignore_errors=True)


class _Writer:
    """The undo of a rename is noted before the rename, since a KeyboardInterrupt can come between any two lines."""

    def __init__(self, plan: Plan, folder: Folder) -> None:
        self.current = ""
        self.undos: list[Callable[[], None]] = []
        # By their devices.
        self.stages: dict[int, str] = {}
        self._plan, self._folder = plan, folder
        self._numbers = itertools.count()
        self._allowed_mode = 0

    def write(self) -> dict[str, str]:
        plan, folder = self._plan, self._folder
        os.makedirs(folder.root, exist_ok=True)
        _remove_old_stages(folder.root)
        drafts = {path: self._draft(path, version) for path, version in plan.writes.items()}
        # A merged file holds the person's own bytes, which the service cannot give again after a loss of power.
        with ThreadPoolExecutor(_FLUSHED_AT_ONCE) as pool:
            list(pool.map(_flush, (drafts[path].file for path, version in plan.writes.items() if version.is_merged)))

        kept_as = {path: self._set_aside(path) for path in sorted(plan.set_aside)}
        blocked = {path: drafts.pop(path) for path in list(drafts) if folder.is_blocked(path)}
        # A moved file is written before its old self goes.
        for path, draft in drafts.items():
            self._put(path, draft)
        for path in sorted(plan.deletions):
            self._check(path, folder.is_unchanged(path))
            self._move(folder.at(path), self._staged(path))
        for path in sorted(plan.old_folders, reverse=True):
            self._remove_if_empty(path)
        for path, draft in blocked.items():
            self._put(path, draft)
        for path in plan.new_folders:
            self._make_folders([*folder.above(path), path])
        return kept_as

    def _staged(self, path: str) -> str:
        """A new name on the device that `path` is on, since no rename leads to another."""
        folder = self._folder
        above = folder.above(path)
        ways = [folder.root, *(folder.at(one) for one in above if folder.is_folder(one))]
        if not above:
            # A file that was named through a link lies outside the folder.
            ways.append(os.path.dirname(folder.at(path)))
        device = os.stat(ways[-1]).st_dev
        if device not in self.stages:
            top = next(way for way in ways if os.stat(way).st_dev == device)
            _remove_old_stages(top)
            self.stages[device] = tempfile.mkdtemp(prefix=f"{STAGE_PREFIX}{os.getpid()}-", dir=top)
            # It keeps git from seeing the stage, and its mode shows the umask.
            marker = os.path.join(self.stages[device], ".gitignore")
            with open(marker, "xb", opener=lambda name, flags: os.open(name, flags, 0o777)) as content:
                content.write(b"*\n")
            self._allowed_mode = os.stat(marker).st_mode
        return os.path.join(self.stages[device], str(next(self._numbers)))

    def _draft(self, path: str, version: Version) -> _Draft:
        self.current = path
        is_replaced = path not in self._plan.set_aside and not self._folder.is_blocked(path)
        present = self._folder.status(path) if is_replaced else None
        file = self._staged(path)
        if version.kind == "link":
            os.symlink(os.fsdecode(version.read()), file)
        else:
            if isinstance(version.content, bytes):
                with open(file, "xb") as content:
                    content.write(version.content)
            else:
                shutil.copyfile(version.content, file)
            if present and os.name == "posix" and os.geteuid() == 0:
                os.chown(file, present.st_uid, present.st_gid)
            own_mode = present.st_mode if present and stat.S_ISREG(present.st_mode) else 0
            os.chmod(file, version.mode & (self._allowed_mode | own_mode))
        if not present:
            return _Draft(file, None)
        try:
            os.link(self._folder.at(path), f"{file}.old", follow_symlinks=False)
        except (OSError, NotImplementedError):
            shutil.copy2(self._folder.at(path), f"{file}.old", follow_symlinks=False)
        return _Draft(file, f"{file}.old")

    def _set_aside(self, path: str) -> str:
        self.current = path
        names = (f"{path}.~{number}~" for number in itertools.count(1))
        name = next(name for name in names if not self._folder.fresh(name) and name not in self._plan.writes)
        self._move(self._folder.at(path), self._folder.at(name))
        return name

    def _put(self, path: str, draft: _Draft) -> None:
        folder, there = self._folder, self._folder.at(path)
        self._make_folders(folder.above(path))
        self._check(path, folder.is_unchanged(path) if draft.old else not folder.fresh(path))

        def undo() -> None:
            if os.path.lexists(draft.file):
                return
            if draft.old:
                os.replace(draft.old, there)
            else:
                os.unlink(there)

        self.undos.append(undo)
        os.replace(draft.file, there)

    def _move(self, source: str, target: str) -> None:
        self.undos.append(lambda: os.replace(target, source) if os.path.lexists(target) else None)
        os.replace(source, target)

    def _make_folders(self, paths: list[str]) -> None:
        """Where a link stands this fails, so nothing is written through one."""
        for path in paths:
            self.current = path
            if not ((now := self._folder.fresh(path)) and stat.S_ISDIR(now.st_mode)):
                os.mkdir(there := self._folder.at(path))
                self.undos.append(partial(os.rmdir, there))

    def _remove_if_empty(self, path: str) -> None:
        self.current, there = path, self._folder.at(path)
        if self._folder.is_folder_now(path) and there != self._folder.root and not os.listdir(there):
            mode = stat.S_IMODE(os.stat(there).st_mode)
            os.rmdir(there)
            self.undos.append(lambda: os.mkdir(there, mode))

    def _check(self, path: str, is_as_planned: bool) -> None:
        """The person may be working meanwhile."""
        self.current = path
        if not is_as_planned:
            message = f"{self._folder.at(path)} changed just now, so nothing was written. Try again."
            raise CuebusError(message, "FOLDER_CHANGED")


def _flush(file: str) -> None:
    with open(file, "rb" if os.name == "posix" else "rb+") as content:
        os.fsync(content)


def _remove_old_stages(folder: str) -> None:
    """Of processes that were killed. A stage holds nothing that is not in the folder or with the service too."""
    # On Windows, no signal is harmless.
    for name in os.listdir(folder) if os.name == "posix" else ():
        if owner := re.match(rf"{re.escape(STAGE_PREFIX)}(\d{{1,9}})-", name):
            try:
                os.kill(int(owner[1]), 0)
            except ProcessLookupError:
                shutil.rmtree(os.path.join(folder, name), ignore_errors=True)
            except PermissionError:
                continue
