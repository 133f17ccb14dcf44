"""Turns the `files` of a submission into the requests of CreateTaskWithFiles."""

import io
import os
import posixpath
import stat
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from cuebus import v1
from cuebus._connection import StrPath
from cuebus._errors import CuebusError
from cuebus._files.git import GitError
from cuebus._files.history import history_of
from cuebus._files.paths import composed, from_api, is_utf8, nearest, path_in, place_of_source, to_api
from cuebus._files.secrets import is_private_key
from cuebus._files.selection import Entry, Reason, Repository, Stayed, select_files

Files = StrPath | Iterable[StrPath] | Mapping[str, bytes | os.PathLike[str]]

_Request = v1.CreateTaskWithFilesRequest
_CHUNK_BYTES = 256 * 1024


@dataclass
class Sent:
    """What went with a task, and what stayed. Paths are those of the workspace, and a folder's ends in "/"."""

    # Files and links, and their bytes, without the history.
    files: int = 0
    size_bytes: int = 0
    # Of how many checkouts the history came along.
    histories: int = 0
    # "special" is a socket, a pipe, a device, or a name that is not UTF-8.
    stayed: dict[str, Reason] = field(default_factory=dict)
    # Of a follow-up: the first of the files in which your edits clash with the earlier task's. The agent is told.
    conflicts: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Named:
    """What the caller has named. Making it finds a wrong path before any call is made."""

    on_disk: list[Entry]
    contents: dict[str, bytes]
    # For each path in the workspace, where it is from. What has no place replaces an earlier task's, unmerged.
    places: list[tuple[str, str]]
    # Also those of `on_disk` that were dropped, since they go as an entry of another.
    absolute: set[str]
    # The folders above those.
    holding: set[str]

    @staticmethod
    def of(files: Files) -> "Named":
        pairs, contents = _split(files)
        entries = {_entry_for(path, source): source for path, source in pairs}
        folders = {(entry.path, entry.source) for entry in entries if entry.kind == "folder"}
        on_disk, places = [], []
        for entry, given in entries.items():
            (above, name), (source_above, source_name) = posixpath.split(entry.path), os.path.split(entry.source)
            if name and name == source_name and (above, source_above) in folders:
                continue
            on_disk.append(entry)
            if entry.kind == "folder" or name == source_name:
                places.append((entry.path, place_of_source(entry.path, given)))
        absolute = {entry.source for entry in entries}
        holding = {str(above) for source in absolute for above in Path(source).parents}
        return Named(on_disk, contents, places, absolute, holding)


def _split(files: Files) -> tuple[list[tuple[str, str]], dict[str, bytes]]:
    """Paths on disk, each after its path in the workspace; and contents."""
    if isinstance(files, str | os.PathLike):
        files = [files]
    if not isinstance(files, Mapping):
        sources = [os.path.expanduser(source) for source in files]
        return [(_name_of(source), source) for source in sources], {}
    pairs, contents = [], {}
    for path, source in files.items():
        if isinstance(source, bytes):
            contents[path] = source
        elif isinstance(source, os.PathLike):
            plain = posixpath.normpath(path)
            pairs.append(("" if plain == "." else plain, os.path.expanduser(source)))
        else:
            raise TypeError(f"files[{path!r}] must be bytes, for content, or a pathlib.Path, for a file or folder.")
    return pairs, contents


def _name_of(source: str) -> str:
    """Of "." or "folder/.", what the folder holds lands in the workspace itself."""
    name = os.path.basename(source.rstrip(os.sep))
    return "" if name in (".", "..") else name


def _entry_for(path: str, source: str) -> Entry:
    """A link that is named outright is followed."""
    mode = os.stat(source).st_mode
    if not (stat.S_ISREG(mode) or stat.S_ISDIR(mode)):
        raise CuebusError(f"{source} is neither a file nor a folder.", "BAD_UPLOAD_PATH")
    if not is_utf8(path):
        raise CuebusError(f"The name of {source!r} is not UTF-8. Rename it.", "BAD_UPLOAD_PATH")
    absolute = os.path.abspath(source)
    # After a link, ".." leads elsewhere than it seems to.
    if os.path.realpath(absolute) != os.path.realpath(source):
        absolute = os.path.realpath(source)
    return Entry("file" if stat.S_ISREG(mode) else "folder", path, absolute, is_named=True)


class Upload:
    """One attempt. `earlier` is of the task that is followed up."""

    def __init__(
        self, named: Named, exclude: Sequence[str], include: Sequence[str], earlier: v1.ListSourcesResponse
    ) -> None:
        self.sent = Sent()
        # A request id that repeats is answered before the files have gone.
        self.is_whole = False
        self._named, self._exclude, self._include = named, exclude, include
        # What an earlier upload excluded stays behind until it is included.
        self._excluded_before = [one for source in earlier.sources for one in source.exclude if one not in include]
        self._repositories = {from_api(one.path): one for one in earlier.repositories}
        self._sent_paths: set[str] = set()

    def requests(self, task: v1.CreateTaskRequest) -> Iterator[_Request]:
        first = _Request(task=task)
        exclude = list(dict.fromkeys([*self._excluded_before, *self._exclude]))
        for path, place in self._named.places:
            first.task.sources.add(path=to_api(path), place=place, exclude=exclude)
        yield first
        for entry in self._named.on_disk:
            if entry.path or entry.kind == "file":
                yield from self._entry(entry)
            if entry.kind == "folder":
                yield from self._folder(entry)
        for path, content in self._named.contents.items():
            self.sent.files += 1
            self.sent.size_bytes += len(content)
            yield from _file(path, io.BytesIO(content))
        self.is_whole = True
        yield _Request(done=True)

    def _folder(self, folder: Entry) -> Iterator[_Request]:
        for found in select_files(
            folder.path,
            folder.source,
            exclude=self._exclude,
            include=self._include,
            excluded_before=self._excluded_before,
            named=self._named.absolute,
            holding_named=self._named.holding,
        ):
            if isinstance(found, Stayed):
                yield self._stay(found)
            elif isinstance(found, Repository):
                yield from self._repository(found)
            else:
                yield from self._entry(found)

    def _stay(self, stayed: Stayed) -> _Request:
        self.sent.stayed[stayed.path + "/" * stayed.is_folder] = stayed.reason
        return _Request(stayed=to_api(stayed.path))

    def _entry(self, entry: Entry) -> Iterator[_Request]:
        path = to_api(entry.path)
        try:
            status = os.stat(entry.source, follow_symlinks=entry.kind != "link")
        except FileNotFoundError:
            # An editor's or a build's file may have gone since it was listed.
            return
        mode = status.st_mode & 0o777
        if entry.kind == "folder":
            yield _Request(file=v1.FileInfo(path=path, kind=v1.FileKind.FILE_KIND_FOLDER, mode=mode))
        elif entry.kind == "link":
            if not is_utf8(target := os.readlink(entry.source)):
                yield self._stay(Stayed(entry.path, "special"))
                return
            yield _Request(file=v1.FileInfo(path=path, kind=v1.FileKind.FILE_KIND_LINK, link_target=to_api(target)))
        else:
            with Path(entry.source).open("rb") as content:
                start = content.read(_CHUNK_BYTES)
                if is_private_key(start) and not entry.goes_anyway():
                    yield self._stay(Stayed(entry.path, "secret"))
                    return
                yield from _file(path, content, mode, start)
            self.sent.size_bytes += status.st_size
        self.sent.files += entry.kind != "folder"
        self._sent_paths.add(composed(entry.path))

    def _repository(self, found: Repository) -> Iterator[_Request]:
        path, view, subfolder = found.path, found.view, found.view.checkout.subfolder
        # It is a part of a checkout that the workspace has whole.
        if subfolder and nearest(self._repositories, path) not in (None, path):
            return
        repository = v1.Repository(
            path=to_api(path),
            subfolder=to_api(subfolder),
            commit=subfolder and view.head,
            ignore_rules=to_api(str(view.personal_rules() + view.rules_from_above())),
        )
        yield _Request(repository=repository)
        if not found.with_history:
            return
        self.sent.histories += 1
        known = self._repositories.get(path, v1.Repository()).sent_tips
        with tempfile.TemporaryDirectory(prefix="cuebus-git-") as scratch:
            try:
                files = history_of(
                    view, Path(scratch), lambda inner: composed(path_in(path, inner)) in self._sent_paths, known
                )
            except GitError as error:
                advice = f"The history of {view.checkout.top} cannot be sent. Exclude .git to go without it."
                raise GitError(f"{advice} {error}") from None
            for inner, source in files.items():
                there = to_api(path_in(path, f".git/{inner}"))
                if source is None:
                    yield _Request(file=v1.FileInfo(path=there, kind=v1.FileKind.FILE_KIND_FOLDER))
                    continue
                with io.BytesIO(source) if isinstance(source, bytes) else source.open("rb") as content:
                    yield from _file(there, content)


def _file(path: str, content: BinaryIO, mode: int | None = None, start: bytes = b"") -> Iterator[_Request]:
    """`start` is what has been read of `content` already."""
    yield _Request(file=v1.FileInfo(path=path, kind=v1.FileKind.FILE_KIND_FILE, mode=mode))
    if start:
        yield _Request(data=start)
    while chunk := content.read(_CHUNK_BYTES):
        yield _Request(data=chunk)
