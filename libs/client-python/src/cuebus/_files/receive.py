"""Takes a task's changes in. An agent chose these names and links, so nothing here trusts them to stay inside."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from cuebus import v1
from cuebus._files.paths import check_path, link_stays_inside
from cuebus._files.version import Version


@dataclass(frozen=True)
class Change:
    """See `PathChange` of the API. A folder is no version."""

    earlier: list[Version | None]
    applied: int
    result: Version | None
    # In any earlier version, in the applied one, and in the result.
    was_folder: bool
    has_folder: bool
    is_folder: bool
    stayed: bool


class Received:
    """The contents go into `store`."""

    def __init__(self, store: Path) -> None:
        self.summary = v1.ChangeSummary()
        self.changes: dict[str, Change] = {}
        # Links that could lead out of the folder, which are not among the changes.
        self.links: list[str] = []
        self._store = self._content = store

    def take(self, responses: Iterable[v1.DownloadChangesResponse]) -> None:
        for response in responses:
            match response.WhichOneof("item"):
                case "summary":
                    self.summary = response.summary
                case "change":
                    self._take_change(response.change)
                case "content":
                    self._content = self._file_of(response.content)
                    self._content.write_bytes(b"")
                case "data":
                    with self._content.open("ab") as content:
                        content.write(response.data)

    def _take_change(self, change: v1.PathChange) -> None:
        # The two folders beside the workspace are saved inside the folder too, as `notes` and `context`.
        raw = re.sub(rb"^\.\./(?=(notes|context)(/|\Z))", b"", change.raw_path or change.path.encode())
        path, result = check_path(os.fsdecode(raw)), self._version_of(change.result)
        if result and result.kind == "link" and not link_stays_inside(path, os.fsdecode(result.read())):
            self.links.append(path)
            return
        folders = [n for n, version in enumerate(change.earlier) if version.kind == v1.FileKind.FILE_KIND_FOLDER]
        self.changes[path] = Change(
            earlier=[self._version_of(version) for version in change.earlier],
            applied=change.applied,
            result=result,
            was_folder=bool(folders),
            has_folder=change.applied in folders,
            is_folder=change.result.kind == v1.FileKind.FILE_KIND_FOLDER,
            stayed=change.stayed,
        )

    def _version_of(self, version: v1.FileVersion) -> Version | None:
        size, sha256 = version.size_bytes, version.sha256
        if version.kind == v1.FileKind.FILE_KIND_FILE:
            return Version("file", version.mode & 0o777, size, sha256, self._file_of(sha256))
        if version.kind == v1.FileKind.FILE_KIND_LINK:
            return Version("link", 0, size, sha256, self._file_of(sha256))
        return None

    def _file_of(self, sha256: str) -> Path:
        return self._store / bytes.fromhex(sha256).hex()
