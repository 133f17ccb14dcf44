"""A checkout's history as a new `.git` folder.

It is made, not copied, so that it holds the branches and tags and nothing else: no credentials, hooks, personal
settings, stashes or reflogs.
"""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from cuebus._files.git import Git
from cuebus._files.git_view import GitEntry, GitView
from cuebus._files.subfolder import narrow_history

# The packs that we send are named so, which spares fetching them back.
SENT_PACK = "objects/pack/sent"
# Without these, git would see changes in files that have none.
_CARRIED_SETTINGS = r"^(core\.(autocrlf|eol|filemode|symlinks)|remote\..*\.promisor)$"
_PACK = ("pack-objects", "--revs", "--quiet", "--non-empty", "--delta-base-offset", "--missing=allow-any")


def history_of(
    view: GitView, folder: Path, was_sent: Callable[[str], bool], known: Iterable[str]
) -> dict[str, Path | bytes | None]:
    """Each file's content by its path in `.git`, and None for a folder. The large ones are made in `folder`.

    `was_sent`: whether a path of the checkout went with the upload. `known`: commits that the service has already.
    """
    checkout = view.checkout
    scratch = checkout.make_scratch(folder)
    head, refs = _refs_of(view, scratch)
    wanted = [ref.split(" ")[0] for ref in refs] + ([] if head.startswith("ref: ") else [head])
    for entry in _write_index(view, scratch, was_sent):
        if entry.mode != "160000" and entry != view.committed.get(entry.path):
            wanted.append(entry.id)
    # A shallow clone may have been deepened behind those commits.
    had = [] if checkout.shallow else [f"^{commit}" for commit in scratch.look_up(known, "commit") if commit]
    scratch.items(*_PACK, str(folder / SENT_PACK), feed=wanted + had)

    settings = checkout.git.ask("config", "--get-regexp", _CARRIED_SETTINGS)
    is_partial = re.search(r"\.promisor true$", settings, re.MULTILINE)
    config = checkout.config
    config += "".join(f"\t{name} = {value}\n" for name, value in re.findall(r"(?m)^core\.(\w+) (\w+)$", settings))
    config += "[submodule]\n\tactive = .\n" + ('[remote "origin"]\n\tpromisor = true\n' if is_partial else "")
    files: dict[str, Path | bytes | None] = {
        "config": config.encode(),
        "HEAD": os.fsencode(f"{head}\n"),
        "packed-refs": os.fsencode("".join(f"{ref}\n" for ref in refs)),
        **dict.fromkeys(("refs/heads", "refs/tags", "objects/pack")),
        "index": folder / "index",
    }
    if checkout.subfolder:
        files["info/exclude"] = os.fsencode(str(view.rules_from_above()))
    elif checkout.shallow:
        files["shallow"] = Path(checkout.shallow)
    for pack in folder.glob(f"{SENT_PACK}*.pack"):
        stem = f"objects/pack/{pack.stem}"
        files |= {f"{stem}.idx": pack.with_suffix(".idx"), f"{stem}.pack": pack}
        if is_partial:
            files[f"{stem}.promisor"] = b""
    return files


def _refs_of(view: GitView, scratch: Git) -> tuple[str, list[str]]:
    """The lines of HEAD and of packed-refs."""
    git, subfolder = view.checkout.git, view.checkout.subfolder
    branch = git.ask("symbolic-ref", "-q", "HEAD")
    if subfolder:
        tip, _ = narrow_history(scratch, view.head, subfolder)
        branch = branch or "refs/heads/main"
        return f"ref: {branch}", [f"{tip} {branch}"] if tip else []
    refs = git.items("for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/tags", "refs/remotes")
    return f"ref: {branch}" if branch else view.head, refs


def _write_index(view: GitView, scratch: Git, was_sent: Callable[[str], bool]) -> list[GitEntry]:
    """What is staged stays staged.

    Git is told not to look at a file that stayed behind, or that only a filter such as LFS can compare, so that a
    commit of everything neither deletes nor rewrites it.
    """
    git = view.checkout.git
    paths = list(dict.fromkeys(entry.path for entry in view.index))
    filters = git.items("check-attr", "-z", "--stdin", "filter", feed=paths)[2::3]
    filtered = {path for path, name in zip(paths, filters, strict=True) if name not in ("unspecified", "unset")}
    absent = {path for path in paths if not was_sent(path)}
    # The person has deleted these, unless a sparse checkout leaves them out.
    if missing := {path for path in absent if not os.path.lexists(os.path.join(git.folder, path))}:
        absent -= missing - {line[2:] for line in git.items("ls-files", "-z", "-t") if line.startswith("S ")}
    index = [entry for entry in view.index if entry.path not in absent]
    index += [view.committed[path] for path in sorted(absent & view.committed.keys())]
    skipped = [one.path for one in index if one.stage == "0" and (one.path in filtered or one.path in absent)]
    scratch.run("read-tree", "--empty")
    scratch.items("update-index", "-z", "--index-info", feed=(f"{e.mode} {e.id} {e.stage}\t{e.path}" for e in index))
    scratch.items("update-index", "-z", "--skip-worktree", "--stdin", feed=skipped)
    return index
