import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

# A larger file is never merged by lines, and the service does not send its earlier versions.
MAX_MERGED_BYTES = 8 * 2**20


@dataclass(frozen=True)
class Version:
    """What stands at a path: a file, or a link, whose content is its target and whose mode is zero."""

    kind: Literal["file", "link"]
    mode: int
    size: int
    sha256: str
    # The bytes, or the file that holds them.
    content: bytes | Path

    @staticmethod
    def of(kind: Literal["file", "link"], mode: int, content: bytes) -> "Version":
        return Version(kind, mode, len(content), hashlib.sha256(content).hexdigest(), content)

    @property
    def is_merged(self) -> bool:
        """No file holds the outcome of a merge by lines yet."""
        return self.kind == "file" and isinstance(self.content, bytes)

    def read(self) -> bytes:
        return self.content if isinstance(self.content, bytes) else self.content.read_bytes()


def same_bytes(a: Version | None, b: Version | None) -> bool:
    """Modes do not count. Two that are absent are the same."""
    return (a.kind, a.sha256) == (b.kind, b.sha256) if a and b else a is b


def same(a: Version | None, b: Version | None) -> bool:
    return same_bytes(a, b) and (a and a.mode) == (b and b.mode)


def text_of(version: Version | None) -> bytes | None:
    """In any encoding. None for what is not text."""
    if not version or version.kind != "file" or (version.size > MAX_MERGED_BYTES and not version.is_merged):
        return None
    content = version.read()
    return None if b"\0" in content else content
