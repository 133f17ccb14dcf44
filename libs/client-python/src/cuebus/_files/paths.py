"""A path of the workspace is relative, with "/" between its names, and "" is the workspace itself.

It is text as `os` has it, so a name that is not UTF-8 passes unchanged.
"""

import hashlib
import os
import re
import unicodedata
from collections.abc import Container

from cuebus._errors import CuebusError

# An apply's own folder is named so, and then after its process.
STAGE_PREFIX = ".cuebus-apply-"

# What macOS skips in a name.
_UNSEEN = re.compile("[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]")
_GITS_OWN = re.compile(r"(^|[/\\])(\.git|git~1)[. ]*([/\\:]|\Z)", re.IGNORECASE)


def from_api(path: str) -> str:
    return os.fsdecode(path.encode())


def to_api(path: str) -> str:
    return os.fsencode(path).decode(errors="replace")


def is_utf8(path: str) -> bool:
    return to_api(path).encode() == os.fsencode(path)


def composed(path: str) -> str:
    """Git and the disk differ in this on macOS."""
    return unicodedata.normalize("NFC", path)


def path_in(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder and name else folder or name


def folders_above(path: str) -> list[str]:
    """From the outside in, without ""."""
    return [path[: slash.start()] for slash in re.finditer("/", path)]


def nearest(folders: Container[str], path: str) -> str | None:
    """The one that lies nearest above the path, or at it."""
    return next((one for one in (path, *reversed(folders_above(path)), "") if one in folders), None)


def is_gits_own(path: str) -> bool:
    """Whether a path is or lies in `.git`, in any spelling that some file system takes for it."""
    return _GITS_OWN.search(_UNSEEN.sub("", to_api(path))) is not None


def check_path(path: str) -> str:
    is_odd = any(name in ("", ".", "..") for name in path.split("/")) or (os.name == "nt" and re.search(r"[\\:]", path))
    if is_odd or is_gits_own(path):
        raise CuebusError(f"The task's file {path!r} would be saved outside the folder, or in .git.", "UNSAFE_PATH")
    return path


def link_stays_inside(path: str, target: str) -> bool:
    """A ".." after a name could climb out of another link's target, so it may only come first."""
    names = [name for name in target.split("/") if name not in ("", ".")]
    climbs = names.count("..")
    is_plain = ".." not in names[climbs:] and not (os.name == "nt" and re.search(r"[\\:]", target))
    return is_plain and not target.startswith("/") and not is_gits_own(target) and climbs <= path.count("/")


def place_of(folder: str) -> str:
    """Stands for a folder, which need not exist yet, and tells the service nothing of its path."""
    return _hashed(os.path.realpath(folder))


def place_of_source(path: str, source: str) -> str:
    """Stands for the folder that answers to the workspace, if `source` on disk is `path` in it."""
    folder = source.rstrip(os.sep) or os.sep
    for name in reversed(path.split("/")) if path else ():
        folder, own_name = os.path.split(folder)
        if own_name != name:
            # It goes under another name, so there is no such folder.
            return _hashed(f"{os.path.realpath(source)}\0{path}")
    return place_of(folder)


def _hashed(text: str) -> str:
    return hashlib.sha256(to_api(text).encode()).hexdigest()[:32]
