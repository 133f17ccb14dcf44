"""Brings a task's commits back as branches. Of its `.git`, only objects are read, and git checks each on its way in."""

import itertools
import re
from collections.abc import Iterable
from pathlib import Path

from cuebus import v1
from cuebus._files.destination import Destination
from cuebus._files.git import Checkout, Git, find_checkout
from cuebus._files.paths import check_path, from_api, path_in
from cuebus._files.subfolder import widen_history

_OBJECT_FILE = re.compile(r"objects/([0-9a-f]{2}/[0-9a-f]{38,62}|pack/[\w-]+\.pack)", re.ASCII)
_MAX_BRANCHES = 100
# An agent that stashes the person's uncommitted work takes it out of their files too.
_STASH = "refs/stash"


def checkout_for(repository: v1.Repository, destination: Destination) -> Checkout | None:
    """The person's checkout that stands in the repository's place, if one does."""
    path = repository.path and check_path(from_api(repository.path))
    if (repository.sent_tips and not destination.is_in_copy(path)) or not destination.folder.is_folder_now(path):
        return None
    checkout = find_checkout(destination.folder.at(path))
    return checkout if checkout and checkout.subfolder == from_api(repository.subfolder) else None


class Objects:
    """The objects of a task's repository, in a repository of our own at `folder`."""

    def __init__(self, repository: v1.Repository, checkout: Checkout, folder: Path) -> None:
        self._repository, self._checkout, self._folder = repository, checkout, folder
        self._scratch = checkout.make_scratch(folder)
        self._file: Path | None = None

    def take(self, responses: Iterable[v1.DownloadFilesResponse]) -> None:
        for response in responses:
            if response.HasField("file"):
                inner = response.file.path.removeprefix(path_in(self._repository.path, ".git/"))
                self._file = self._folder / inner if _OBJECT_FILE.fullmatch(inner) else None
                if self._file:
                    self._file.parent.mkdir(exist_ok=True)
                    self._file.write_bytes(b"")
            elif self._file:
                with self._file.open("ab") as content:
                    content.write(response.data)

    def bring_branches(self, task_id: str, made: list[str]) -> None:
        """Adds each branch to `made` as it is made, so that the list is true also after a failure."""
        for pack in self._folder.glob("objects/pack/*.pack"):
            self._scratch.run("index-pack", str(pack))
        tips = self._repository.new_tips
        ordered = sorted(tips, key=lambda name: (name != "HEAD", name == _STASH, name))
        names = [name for name in ordered if re.fullmatch("[0-9a-f]+", tips[name])][:_MAX_BRANCHES]
        commits = [tips[name] for name in names]
        if self._checkout.subfolder:
            commits = widen_history(self._scratch, self._repository.commit, self._checkout.subfolder, commits)
        # In a subfolder, index-pack does not find the objects that the checkout has.
        git = Git(self._checkout.top)
        for name, commit in zip(names, commits, strict=True):
            if self._bring_objects(git, commit):
                ending = "-" + re.sub(r"[^A-Za-z0-9_-]+", "-", name.replace("refs/", "", 1))
                own = f"cuebus/{task_id}{ending if made or name == _STASH else ''}"
                made.append(_make_branch(git, name if re.fullmatch("cuebus/[A-Za-z0-9_-]+", name) else own, commit))

    def _bring_objects(self, git: Git, commit: str) -> bool:
        """False if the checkout has the commit already."""
        wanted = [commit, *(f"^{had}" for had in git.items("rev-list", "--no-walk", "--all"))]
        if not self._scratch.items("rev-list", "--max-count=1", "--stdin", feed=wanted):
            return False
        (name,) = self._scratch.items("pack-objects", "--revs", "--quiet", str(self._folder / "new"), feed=wanted)
        git.run("index-pack", "--stdin", "--strict", feed=self._folder / f"new-{name}.pack")
        git.items("rev-list", "--objects", "--quiet", "--stdin", feed=wanted)
        return True


def _make_branch(git: Git, name: str, commit: str) -> str:
    """No branch that exists is ever moved."""
    taken = set(git.items("for-each-ref", "--format=%(refname:strip=2)", "refs/heads"))
    # Git cannot have a branch and a folder of branches under one name.
    first = name.replace("/", "-") if "cuebus" in taken else name
    names = itertools.chain([first], (f"{first}-{number}" for number in itertools.count(2)))
    branch = next(one for one in names if one not in taken)
    git.run("update-ref", "-m", "cuebus apply", f"refs/heads/{branch}", commit, "")
    return branch
