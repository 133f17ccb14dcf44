"""Decides what applying a task does to a folder. It reads, and writes nothing."""

import stat
from collections.abc import Collection
from dataclasses import dataclass, field

from cuebus._errors import ConflictError
from cuebus._files.destination import Destination
from cuebus._files.merge import Clash, Sides, last_taken_in, merge
from cuebus._files.merge_text import has_conflict_markers
from cuebus._files.paths import nearest, to_api
from cuebus._files.receive import Change, Received
from cuebus._files.selection import Entry, select_files
from cuebus._files.version import Version, same_bytes, text_of


@dataclass
class Plan:
    writes: dict[str, Version] = field(default_factory=dict)
    deletions: set[str] = field(default_factory=set)
    # What the task never saw, and is in the way. It gets another name.
    set_aside: set[str] = field(default_factory=set)
    new_folders: list[str] = field(default_factory=list)
    # Removed if they end up empty.
    old_folders: set[str] = field(default_factory=set)
    # Left alone, since the person's own stayed behind.
    stayed: list[str] = field(default_factory=list)
    moves: dict[str, str] = field(default_factory=dict)


class Planner:
    """`is_whole`: the changes hold every file, and those that the folder lacks are wanted."""

    def __init__(self, destination: Destination, received: Received, is_whole: bool) -> None:
        self._destination, self._folder = destination, destination.folder
        self._received, self._is_whole = received, is_whole
        self._plan = Plan()
        self._sides: dict[str, Sides] = {}
        self._conflicts: dict[str, str] = {}
        # An output folder that has been emptied since starts anew.
        self._is_emptied = not any(
            change.applied and change.earlier[change.applied] and self._folder.status(path)
            for path, change in received.changes.items()
        )
        for path, change in received.changes.items():
            self._compare(path, change)
        missed = [
            nearest(destination.sources, path)
            for path, (base, target, incoming) in self._sides.items()
            if base and incoming and not target and not same_bytes(base, incoming)
        ]
        # The sources in which the person may have moved a file that the task changed.
        self.to_search = [path for path in dict.fromkeys(missed) if path is not None and self._folder.is_folder(path)]

    def finish(self, known: Collection[str]) -> Plan:
        """`known` is all that the task has, and is needed only if there is something `to_search`."""
        plan, folder, sources = self._plan, self._folder, self._destination.sources
        for source in self.to_search:
            for found in select_files(source, folder.at(source), exclude=sources[source].exclude):
                is_unknown = isinstance(found, Entry) and found.kind == "file" and to_api(found.path) not in known
                if is_unknown and found.path not in self._sides:
                    self._sides[found.path] = Sides(target=folder.version(found.path))

        merged = merge(self._sides)
        plan.moves = merged.moves
        plan.writes = {path: version for path, version in merged.changes.items() if version}
        plan.deletions = merged.changes.keys() - plan.writes.keys()
        for path, clash in merged.clashes.items():
            self._settle(path, clash)
        self._refuse_markers()
        self._refuse_twins()
        for path in (*plan.writes, *plan.new_folders):
            self._clear_the_way(path)
        for old, new in plan.moves.items():
            # It could be written only after its old self was deleted, and an interruption then would lose the edits.
            if new in plan.writes and folder.is_blocked(new):
                self._refuse(old, f"you changed it, and the task moved it to {new}")
        if self._conflicts:
            raise ConflictError(
                self._conflicts, {path or ".": one.named for path, one in sources.items() if one.is_copy}
            )
        return plan

    def _compare(self, path: str, change: Change) -> None:
        folder, earlier, result = self._folder, change.earlier, change.result
        is_copy, target = self._destination.is_in_copy(path), folder.version(path)
        since = earlier[change.applied :] if is_copy or not self._is_emptied else earlier
        is_in_the_way = folder.blocker(path) or (
            folder.status(path) and not (change.is_folder and folder.is_folder(path))
        )
        if change.stayed and is_copy and is_in_the_way:
            if not (change.is_folder or same_bytes(target, result) or same_bytes(since[0], result)):
                self._plan.stayed.append(path)
            return
        if is_copy or len(since) < len(earlier):
            base = last_taken_in(since, target)
        else:
            base = next((version for version in earlier if version and same_bytes(version, target)), None)
            # In a stranger's folder, only what a task has made may go.
            if not result and base is earlier[0]:
                base = None
        # Where it is not the person's deletion that a file is missing, it is written.
        if not target and (self._is_whole or not (is_copy or same_bytes(base, result))):
            base = None
        self._sides[path] = Sides(base, target, result)
        if not folder.is_folder(path):
            if change.is_folder and (self._is_whole or not (change.has_folder and is_copy)):
                self._plan.new_folders.append(path)
        elif change.was_folder and not change.is_folder:
            self._plan.old_folders.add(path)

    def _settle(self, path: str, clash: Clash) -> None:
        base, target, incoming = clash.sides
        if not base and incoming:
            # Otherwise this very task made the file, and the person has edited it since.
            if not (self._received.summary.applied and self._destination.is_in_copy(path)):
                self._plan.writes[path] = incoming
                self._plan.set_aside.add(path)
        elif not target:
            self._refuse(path, "you deleted it, and the task changed it")
        elif not incoming:
            self._refuse(path, "you changed it, and the task deleted it")
        elif clash.is_text:
            self._refuse(path, "you and the task changed the same lines")
        else:
            self._refuse(path, "you and the task changed it, and it cannot be merged by lines")

    def _refuse_markers(self) -> None:
        def is_marked(version: Version | None) -> bool:
            return has_conflict_markers(text_of(version) or b"")

        for path, version in self._plan.writes.items():
            is_theirs = self._destination.is_in_copy(path) and (not self._is_whole or self._folder.status(path))
            if is_theirs and is_marked(version) and not is_marked(self._folder.version(path)):
                self._refuse(path, "the task left the markers of a conflict in it")

    def _refuse_twins(self) -> None:
        """In a folder that was sent under its name, "NAME/a" and "a" of the workspace are one file."""
        first: dict[str, str] = {}
        for path in (*self._plan.writes, *sorted(self._plan.deletions)):
            if (twin := first.setdefault(self._folder.at(path), path)) != path:
                self._refuse(path, f"the task changed both it and {twin}, which are one file here")

    def _clear_the_way(self, path: str) -> None:
        """Plans for what stands where a file or a folder is to be."""
        plan, folder = self._plan, self._folder
        kind = folder.kind(path)
        if blocker := folder.blocker(path) or (path if kind and path not in plan.writes else None):
            if blocker in plan.deletions:
                return
            is_link = folder.kind(blocker) == stat.S_IFLNK
            if not is_link and blocker in self._received.changes and not self._was_seen(blocker):
                plan.set_aside.add(blocker)
            else:
                self._refuse(blocker, f"it is a {'link' if is_link else 'file'} here, and the task has a folder")
        elif kind == stat.S_IFDIR:
            inside = [inner for inner in folder.below(path) if inner not in plan.deletions]
            left = next((inner for inner in inside if not folder.is_folder(inner)), None)
            if not left:
                plan.old_folders |= {*inside, path}
            elif not self._was_seen(path):
                plan.set_aside.add(path)
            else:
                self._refuse(path, f"the task has a file here, and your folder holds {left}")
        elif kind not in (0, stat.S_IFREG, stat.S_IFLNK):
            self._refuse(path, "it is a socket, a pipe or a device here")

    def _was_seen(self, path: str) -> bool:
        change = self._received.changes.get(path)
        return bool(self._sides.get(path, Sides()).base or (change and change.was_folder))

    def _refuse(self, path: str, why: str) -> None:
        self._conflicts.setdefault(path, why)
