"""Runs git, and only commands that run no hook, filter or driver, since a task may have written those."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from cuebus._errors import CuebusError

_SAFE = ("-c", f"core.hooksPath={os.devnull}", "-c", "core.fsmonitor=false", "-c", "safe.bareRepository=explicit")
# The others, which a hook that calls us has set, would point git at another repository.
_KEPT_VARIABLES = re.compile(
    "(?!GIT_)|GIT_(CONFIG_(GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY|VALUE)|CEILING|DISCOVERY|EXEC_PATH)"
)
_NO_CHECKOUT = re.compile("not a git repository|invalid gitfile|must be run in a work tree|cannot use bare")


class GitError(CuebusError):
    def __init__(self, message: str) -> None:
        super().__init__(message, "GIT_FAILED")


@dataclass(frozen=True)
class Git:
    folder: str
    variables: Mapping[str, str] = field(default_factory=dict)

    def run(self, *args: str, feed: bytes | Path = b"", may_find_none: bool = False) -> bytes:
        """`may_find_none`: a status of 1 is no error."""
        env = {name: value for name, value in os.environ.items() if _KEPT_VARIABLES.match(name)}
        env |= {"LC_ALL": "C", "GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", **self.variables}
        line = ["git", *_SAFE, *args]
        if isinstance(feed, bytes):
            done = subprocess.run(line, cwd=self.folder, env=env, capture_output=True, input=feed)
        else:
            with feed.open("rb") as content:
                done = subprocess.run(line, cwd=self.folder, env=env, capture_output=True, stdin=content)
        if done.returncode != 0 and not (may_find_none and done.returncode == 1):
            said = done.stderr.decode(errors="replace").strip() or f"status {done.returncode}"
            raise GitError(f"git {args[0]} failed in {self.folder}: {said}")
        return done.stdout

    def items(self, *args: str, feed: Iterable[str] = ()) -> list[str]:
        """Input and output are lines or, with -z, items that end in a NUL."""
        end = "\0" if "-z" in args else "\n"
        return os.fsdecode(self.run(*args, feed=os.fsencode("".join(item + end for item in feed)))).split(end)[:-1]

    def ask(self, *args: str) -> str:
        """For a command that may find nothing."""
        return os.fsdecode(self.run(*args, may_find_none=True)).removesuffix("\n")

    def look_up(self, names: Iterable[str], kind: str) -> list[str]:
        """The id of the object that each name stands for, or "" where there is none of this kind."""
        lines = self.items("cat-file", "--batch-check", feed=names)
        return [found[1] if (found := re.fullmatch(rf"([0-9a-f]+) {kind} \d+", line)) else "" for line in lines]


@dataclass(frozen=True)
class Checkout:
    # Runs in the folder that was asked about, which is `subfolder` of `top`.
    git: Git
    top: str
    subfolder: str
    object_format: str
    objects: str
    # The list of the commits whose parents a shallow clone lacks.
    shallow: str | None

    @property
    def config(self) -> str:
        """The least for a repository of the same format. It ends in the section "core"."""
        extension = "" if self.object_format == "sha1" else f"[extensions]\n\tobjectformat = {self.object_format}\n"
        return f"{extension}[core]\n\trepositoryformatversion = {1 if extension else 0}\n"

    def make_scratch(self, folder: Path) -> Git:
        """Makes `folder` a repository that can read this one's objects, and has none of the person's settings."""
        for inner in ("objects/pack", "objects/info", "refs", "empty"):
            (folder / inner).mkdir(parents=True, exist_ok=True)
        (folder / "HEAD").write_bytes(b"ref: refs/heads/main\n")
        (folder / "config").write_bytes(self.config.encode())
        (folder / "objects/info/alternates").write_bytes(os.fsencode(f"{self.objects}\n"))
        if self.shallow:
            shutil.copyfile(self.shallow, folder / "shallow")
        empty = str(folder / "empty")
        alone = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_LITERAL_PATHSPECS": "1"}
        return Git(empty, {**alone, "GIT_DIR": str(folder), "GIT_WORK_TREE": empty})


def find_checkout(folder: str, *, needs_git: bool = False) -> Checkout | None:
    """The checkout that a folder lies in. Where git is not installed there is none or, with `needs_git`, an error."""
    real = Path(os.path.realpath(folder))
    if not real.is_dir() or not any(os.path.exists(above / ".git") for above in (real, *real.parents)):
        return None
    git = Git(str(real))
    asked = (
        "--show-toplevel",
        "--show-prefix",
        "--show-object-format",
        "--git-path",
        "objects",
        "--git-path",
        "shallow",
    )
    try:
        top, prefix, object_format, *paths = git.items("rev-parse", *asked)
    except GitError as error:
        if _NO_CHECKOUT.search(str(error)):
            return None
        raise
    except FileNotFoundError:
        if not needs_git:
            return None
        advice = "Install git, or exclude .git to go by its .gitignore files."
        problem = f"{real} is in a git checkout, and only git can tell what it ignores."
        raise CuebusError(f"{problem} {advice}", "NO_GIT") from None
    objects, shallow = (os.path.normpath(real / path) for path in paths)
    return Checkout(git, top, prefix[:-1], object_format, objects, shallow if os.path.exists(shallow) else None)
