import os
import uuid
from pathlib import Path, PurePosixPath
from types import TracebackType
from typing import BinaryIO

from cuebus import v1
from cuebus._connection import StrPath
from cuebus._errors import CuebusError


class Saver:
    """Writes a download into a folder. A model chose the names and the links, so none may lead out of it.

    A file takes its name only once it is whole, so a broken download never replaces a good file with half of one.
    """

    def __init__(self, folder: StrPath) -> None:
        self._root = Path(folder).expanduser().resolve()
        self._pending: tuple[BinaryIO, Path, int] | None = None
        self.saved: list[Path] = []

    def __enter__(self) -> "Saver":
        self._root.mkdir(parents=True, exist_ok=True)
        return self

    def __exit__(self, kind: type[BaseException] | None, _: BaseException | None, __: TracebackType | None) -> None:
        self._finish_file(keep=kind is None)

    def take(self, item: v1.DownloadFilesResponse) -> None:
        if item.HasField("file"):
            self._finish_file(keep=True)
            self._begin(item.file)
        elif self._pending:
            self._pending[0].write(item.data)

    def _begin(self, info: v1.FileInfo) -> None:
        target = self._place_of(os.fsdecode(info.raw_path) or info.path)
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_name(f".cuebus-{uuid.uuid4().hex}")
        if info.kind == v1.FileKind.FILE_KIND_FOLDER:
            target.mkdir(exist_ok=True)
        elif info.kind == v1.FileKind.FILE_KIND_LINK:
            partial.symlink_to(info.link_target)
            self._put_in_place(partial, target)
        else:
            self._pending = partial.open("xb"), target, info.mode & 0o777 if info.HasField("mode") else 0o644

    def _finish_file(self, *, keep: bool) -> None:
        if not self._pending:
            return
        (content, target, mode), self._pending = self._pending, None
        content.close()
        if keep:
            os.chmod(content.name, mode)
            self._put_in_place(Path(content.name), target)
        else:
            os.unlink(content.name)

    def _put_in_place(self, partial: Path, target: Path) -> None:
        try:
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
        self.saved.append(target)

    def _place_of(self, path: str) -> Path:
        # "../notes" and "../context" lie beside the workspace, and are saved as "notes" and "context".
        relative = PurePosixPath(path.removeprefix("../"))
        target = self._root / relative
        if ".." in relative.parts or not target.parent.resolve().is_relative_to(self._root):
            raise CuebusError(f"The task's file {path!r} would be saved outside {self._root}.", "UNSAFE_PATH")
        return target
