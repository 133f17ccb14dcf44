import io
import os
import stat
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from cuebus import v1
from cuebus._connection import StrPath
from cuebus._errors import CuebusError

Files = StrPath | Iterable[StrPath] | Mapping[str, bytes | os.PathLike[str]]

_CHUNK_BYTES = 256 * 1024


@dataclass(frozen=True)
class Entry:
    info: v1.FileInfo
    source: Path | bytes = b""


def list_entries(files: Files) -> list[Entry]:
    """Lists everything first, so that a wrong path is found before a byte is sent."""
    if isinstance(files, str | os.PathLike):
        files = [files]
    if not isinstance(files, Mapping):
        paths = [os.path.expanduser(path) for path in files]
        return [entry for path in paths for entry in _walk(_name_of(path), Path(path), os.stat(path))]
    entries: list[Entry] = []
    for name, source in files.items():
        if isinstance(source, bytes):
            entries.append(Entry(v1.FileInfo(path=name, kind=v1.FileKind.FILE_KIND_FILE), source))
        elif isinstance(source, os.PathLike):
            entries.extend(_walk(name, Path(source), Path(source).stat()))
        else:
            raise TypeError(f"files[{name!r}] must be bytes, for content, or a pathlib.Path, for a file or folder.")
    return entries


def _name_of(path: str) -> str:
    """Of "." or "folder/.", what the folder holds lands in the workspace itself."""
    name = os.path.basename(path.rstrip(os.sep))
    return "" if name == ".." else name


def _walk(name: str, path: Path, status: os.stat_result) -> Iterator[Entry]:
    """A link that the caller named is followed. One inside a folder is sent as a link."""
    try:
        info = v1.FileInfo(path=name, mode=stat.S_IMODE(status.st_mode) & 0o777)
    except ValueError:
        raise CuebusError(f"The name of {str(path)!r} is not UTF-8. Rename it.", "BAD_UPLOAD_PATH") from None
    if stat.S_ISLNK(status.st_mode):
        info.kind, info.link_target = v1.FileKind.FILE_KIND_LINK, os.readlink(path)
        yield Entry(info)
    elif stat.S_ISREG(status.st_mode):
        info.kind, info.size_bytes = v1.FileKind.FILE_KIND_FILE, status.st_size
        yield Entry(info, path)
    elif stat.S_ISDIR(status.st_mode):
        info.kind = v1.FileKind.FILE_KIND_FOLDER
        if name not in ("", "."):
            yield Entry(info)
        for child in sorted(path.iterdir()):
            inside = child.lstat()
            if not (stat.S_ISSOCK(inside.st_mode) or stat.S_ISFIFO(inside.st_mode)):
                yield from _walk(child.name if name in ("", ".") else f"{name}/{child.name}", child, inside)
    else:
        raise CuebusError(f"{path} is neither a file nor a folder.", "BAD_UPLOAD_PATH")


def upload_requests(task: v1.CreateTaskRequest, entries: list[Entry]) -> Iterator[v1.CreateTaskWithFilesRequest]:
    yield v1.CreateTaskWithFilesRequest(task=task)
    for entry in entries:
        yield v1.CreateTaskWithFilesRequest(file=entry.info)
        with io.BytesIO(entry.source) if isinstance(entry.source, bytes) else entry.source.open("rb") as content:
            while chunk := content.read(_CHUNK_BYTES):
                yield v1.CreateTaskWithFilesRequest(data=chunk)
    yield v1.CreateTaskWithFilesRequest(done=True)
