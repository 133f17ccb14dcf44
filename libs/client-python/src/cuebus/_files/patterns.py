"""The patterns of a .gitignore. As git does, they go down a path one name at a time, and wcmatch matches each name."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from wcmatch import fnmatch


@lru_cache(maxsize=4096)
def _compiled(glob: str) -> re.Pattern[bytes]:
    (expression,), _ = fnmatch.translate(os.fsencode(glob), flags=fnmatch.DOTMATCH | fnmatch.CASE | fnmatch.FORCEUNIX)
    return re.compile(expression)


@dataclass(frozen=True)
class _Pattern:
    # They lead to the match from the folder that the pattern is in force in. The last is never "**".
    names: tuple[str, ...]
    is_negated: bool
    is_for_folders: bool

    def below(self, folder: bytes) -> list["_Pattern"]:
        first, rest = self.names[0], self.names[1:]
        if first == "**":
            return [self, *replace(self, names=rest).below(folder)]
        return [replace(self, names=rest)] if rest and _compiled(first).fullmatch(folder) else []

    def __str__(self) -> str:
        return f"{'!' * self.is_negated}/{'/'.join(self.names)}{'/' * self.is_for_folders}"


def _parse(line: str) -> _Pattern | None:
    # Spaces at the end count only behind a backslash, and a backslash at the end spoils the pattern.
    whole = re.fullmatch(r"(!?)((?:\\.|[^\\])*?)(/?) *", line, re.DOTALL)
    if not whole or line.startswith("#"):
        return None
    sign, body, slash = whole.groups()
    steps = body.removeprefix("/").split("/") if "/" in body else ["**", body]
    if "" in steps or any(re.search(r"(?<!\\)(\\\\)*\\\Z", step) for step in steps):
        return None
    names = ["**" if re.fullmatch(r"\*\*+", step) else step for step in steps]
    names += ["*"] if names[-1] == "**" else []
    distinct = [name for n, name in enumerate(names) if name != "**" or names[n + 1] != "**"]
    return _Pattern(tuple(distinct), bool(sign), bool(slash))


@dataclass(frozen=True)
class Rules:
    """The patterns in force in one folder. Of those that match a name, the last decides."""

    patterns: tuple[_Pattern, ...] = ()

    @staticmethod
    def of(lines: Iterable[str]) -> "Rules":
        return Rules(tuple(filter(None, map(_parse, lines))))

    @staticmethod
    def read(file: str) -> "Rules":
        """There are none if the file is missing."""
        if not os.path.isfile(file):
            return Rules()
        with open(file, "rb") as content:
            return Rules.of(map(os.fsdecode, re.split(rb"\r?\n", content.read().removeprefix(b"\xef\xbb\xbf"))))

    def __add__(self, later: "Rules") -> "Rules":
        return Rules(self.patterns + later.patterns)

    def __str__(self) -> str:
        """As a .gitignore of that folder."""
        return "".join(f"{pattern}\n" for pattern in self.patterns)

    def below(self, folder: str) -> "Rules":
        """Those in force further down, whether or not the folder is itself ignored."""
        patterns = list(self.patterns)
        for name in filter(None, os.fsencode(folder).split(b"/")):
            found = [inner for pattern in patterns for inner in pattern.below(name)]
            patterns = list(dict.fromkeys(reversed(found)))[::-1]
        return Rules(tuple(patterns))

    def match(self, name: str, is_folder: bool) -> bool:
        raw = os.fsencode(name)
        for expression, pattern in self._for_entries:
            if (is_folder or not pattern.is_for_folders) and expression.fullmatch(raw):
                return not pattern.is_negated
        return False

    @cached_property
    def _for_entries(self) -> list[tuple[re.Pattern[bytes], _Pattern]]:
        return [(_compiled(one.names[-1]), one) for one in reversed(self.patterns) if one.names[:-1] in ((), ("**",))]


@dataclass(frozen=True)
class Globs:
    """Those of `exclude` or `include`. Each matches an entry only if it has not matched a folder above it."""

    each: tuple[Rules, ...]

    @staticmethod
    def of(globs: Iterable[str], folder: str) -> "Globs":
        """A glob may begin with `folder`, the path of what was named, or not."""
        lines = [re.sub(r"^[#!]", r"\\\g<0>", re.sub(r"^\./", "/", glob)) for glob in globs]
        plain = from_outside = Globs(tuple(Rules.of([line]) for line in lines))
        for name in folder.split("/") if folder else ():
            from_outside = from_outside.below(name)
        return Globs(tuple(dict.fromkeys(plain.each + from_outside.each)))

    def below(self, name: str) -> "Globs":
        inner = (rules.below(name) for rules in self.each if not rules.match(name, True))
        return Globs(tuple(rules for rules in inner if rules.patterns))

    def match(self, name: str, is_folder: bool) -> bool:
        return any(rules.match(name, is_folder) for rules in self.each)
