"""A part of a checkout goes with its own history alone, so that its neighbours stay at home.

Its commits are copied with the folder as their whole tree, and the task's are copied back with their tree as the
folder. The copies must get the ids that they get from libs/client/src/files/subfolder.ts.
"""

import os
from collections.abc import Callable
from typing import NamedTuple

from cuebus._files.git import Git

_LOG = ("log", "-z", "--reverse", "--topo-order", "--parents", "--date=raw", "--encoding=UTF-8")
_FIELDS = "--format=%H %P%nauthor %an <%ae> %ad%ncommitter %cn <%ce> %cd%n%B"


class _Commit(NamedTuple):
    id: str
    parents: list[str]
    # Its author, committer and message, as git fast-import reads them.
    text: bytes


def narrow_history(git: Git, commit: str, subfolder: str) -> tuple[str, dict[str, str]]:
    """Gives the copy that stands for `commit`, or "", and the original of each copy."""
    commits = _read_commits(git, commit, "--", subfolder) if commit else []
    copies = _copy_commits(git, commits, subfolder, "", lambda parents: parents)
    if not copies:
        return "", {}
    tip = copies[commits[-1].id]
    # Later commits left the folder alone, and the task's are to follow them.
    return tip, {copy: original for original, copy in copies.items()} | {tip: commit}


def widen_history(git: Git, commit: str, subfolder: str, tips: list[str]) -> list[str]:
    """Gives the commit of the whole checkout that stands for each of the task's tips."""
    tip, originals = narrow_history(git, commit, subfolder)
    commits = _read_commits(git, *tips, *([f"^{tip}"] if tip else []), "--")

    def outside(parents: list[str]) -> list[str]:
        return [originals.get(parent, parent) for parent in parents] or ([commit] if commit else [])

    known = originals | _copy_commits(git, commits, "", subfolder, outside)
    return [known.get(one, one) for one in tips]


def _read_commits(git: Git, *revisions: str) -> list[_Commit]:
    """Parents first."""
    commits = []
    for record in git.run(*_LOG, _FIELDS, *revisions).split(b"\0")[:-1]:
        ids, author, committer, message = record.split(b"\n", 3)
        own, *parents = ids.decode().split()
        commits.append(_Commit(own, parents, b"%s\n%s\ndata %d\n%s\n" % (author, committer, len(message), message)))
    return commits


def _copy_commits(
    git: Git, commits: list[_Commit], source: str, target: str, outside: Callable[[list[str]], list[str]]
) -> dict[str, str]:
    """Gives each copy's id by its original's. A copy has at `target` the tree that its original has at `source`."""
    trees = git.look_up((f"{commit.id}:{source}" for commit in commits), "tree")
    marks = {commit.id: f":{n}" for n, commit in enumerate(commits, 1)}
    quoted = "".join(f"\\{byte:03o}" for byte in os.fsencode(target))
    script = bytearray()
    for commit, tree in zip(commits, trees, strict=True):
        parents = outside([marks.get(parent, parent) for parent in commit.parents])
        lines = [f"{'merge' if n else 'from'} {parent}" for n, parent in enumerate(parents)]
        lines.append(f'M 040000 {tree} "{quoted}"' if tree else "deleteall")
        script += f"reset refs/copy\ncommit refs/copy\nmark {marks[commit.id]}\n".encode() + commit.text
        script += "\n".join([*lines, "", f"get-mark {marks[commit.id]}", ""]).encode()
    copies = git.run("fast-import", "--quiet", "--force", "--date-format=raw-permissive", feed=bytes(script))
    return dict(zip(marks, copies.decode().split(), strict=True))
