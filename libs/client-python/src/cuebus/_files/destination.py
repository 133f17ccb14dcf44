"""What a folder is to a task.

In the person's own copy of a source, a difference from what was sent is their edit. Any other folder is one for output,
where a file of the same name is a stranger.
"""

import errno
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cuebus import v1
from cuebus._errors import CuebusError
from cuebus._files.folder import Folder
from cuebus._files.git import find_checkout
from cuebus._files.paths import from_api, nearest, place_of, place_of_source
from cuebus._files.receive import Received


@dataclass(frozen=True)
class Source:
    is_copy: bool
    exclude: Sequence[str]
    # As the person would name it to send it again.
    named: Path


@dataclass(frozen=True)
class Destination:
    folder: Folder
    # By their paths in the workspace.
    sources: dict[str, Source]

    def is_in_copy(self, path: str) -> bool:
        source = nearest(self.sources, path)
        return source is not None and self.sources[source].is_copy


def locate(folder: str | None, sources: Sequence[v1.FileSource]) -> tuple[str, str]:
    """The absolute path of the folder, by default the current one, and the place that stands for it."""
    if folder is None:
        _refuse_subfolder(Path.cwd(), sources)
    path = os.path.abspath(os.path.expanduser(folder or "."))
    if os.path.exists(path) and not os.path.isdir(path):
        raise NotADirectoryError(errno.ENOTDIR, os.strerror(errno.ENOTDIR), path)
    own = _own_source(path, sources)
    return path, own.place if own else place_of(path)


def destination_at(path: str, place: str, received: Received, is_whole: bool) -> Destination:
    """`is_whole`: the changes hold every file, so an earlier download of them looks like a copy too."""
    summary = received.summary
    sources = [sent.source for sent in summary.sources]
    own = _own_source(path, sources)
    elsewhere = {from_api(own.path): os.path.realpath(path)} if own else {}
    for name in () if own else (from_api(one.path) for one in sources if one.path and one.place == place):
        there, change = os.path.join(path, name), received.changes.get(name)
        is_tasks_link = change and any(one and one.kind == "link" for one in (*change.earlier, change.result))
        # A link that was named was followed when the files were sent.
        if os.path.islink(there) and os.path.exists(there) and not is_tasks_link:
            elsewhere[name] = os.path.realpath(there)
    folder = Folder(path, elsewhere)

    def is_copy_of(sent: v1.SentSource) -> bool:
        if sent.source.place == place:
            return True
        repository = next((one for one in summary.repositories if one.path == sent.source.path), None)
        is_kin = _shares_history(folder, repository) if repository else None
        if is_kin or is_whole:
            return bool(is_kin)
        found = [(folder.version(from_api(name)), sha256) for name, sha256 in sent.sample.items()]
        same = sum(here.sha256 == sha256 for here, sha256 in found if here)
        # Another project has files of the same names, and perhaps the same licence.
        alike = same if is_kin is False else sum(1 for here, _ in found if here)
        return same > 0 and 2 * alike > len(found)

    described: dict[str, Source] = {}
    for sent in summary.sources:
        name = from_api(sent.source.path)
        # Of several that landed at one path, the folder need only be one.
        if name not in described or not described[name].is_copy:
            named = Path(path) if sent.source == own else Path(path, name)
            described[name] = Source(is_copy_of(sent), sent.source.exclude, named)
    return Destination(folder, described)


def _own_source(path: str, sources: Sequence[v1.FileSource]) -> v1.FileSource | None:
    """The source that the folder itself is, if nothing else was sent from in it or beside it."""
    near = place_of(path), place_of(os.path.dirname(path))
    own = [one for one in sources if one.path and one.place == place_of_source(from_api(one.path), path)]
    return own[0] if len(own) == 1 and all(one == own[0] or one.place not in near for one in sources) else None


def _refuse_subfolder(here: Path, sources: Sequence[v1.FileSource]) -> None:
    """Whoever names no folder, and stands somewhere inside the one that was sent, wants no second copy of it there."""
    if place_of(str(here)) in {one.place for one in sources} or _own_source(str(here), sources) or not os.listdir(here):
        return
    wholes = {one.place for one in sources if not one.path}
    for above in map(str, here.parents):
        if place_of(above) in wholes or _own_source(above, sources):
            advice = "Apply the task there, or name the folder that is to get them."
            raise CuebusError(f"The files were sent from {above}. {advice}", "WRONG_FOLDER")


def _shares_history(folder: Folder, repository: v1.Repository) -> bool | None:
    """None if no checkout stands where the repository would."""
    path = from_api(repository.path)
    checkout = find_checkout(folder.at(path)) if folder.is_folder(path) else None
    if not checkout or checkout.subfolder != from_api(repository.subfolder):
        return None
    return any(checkout.git.look_up([repository.commit] if checkout.subfolder else repository.sent_tips, "commit"))
