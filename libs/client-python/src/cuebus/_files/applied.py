from dataclasses import dataclass, field

from cuebus._files.paths import from_api
from cuebus._files.plan import Plan
from cuebus._files.receive import Received


@dataclass(frozen=True)
class Applied:
    """What `apply` did. Paths are those of the workspace."""

    # The files and links that had to be written, and of these the ones that hold your edits too.
    written: list[str]
    merged: list[str]
    deleted: list[str]
    # From old path to new, where one side's edits have followed a file that the other side moved.
    moved: dict[str, str]
    # What the task never saw and was in its way, with the name that it has now.
    kept: dict[str, str]
    # Not replaced by the task's, since yours stayed behind when the files were sent.
    stayed: list[str]
    # Left out, since git ignores them.
    ignored: list[str]
    # Links that could lead out of the folder, and so were not made.
    skipped_links: list[str]
    # The new branches, by the folder of their checkout.
    branches: dict[str, list[str]] = field(default_factory=dict)
    # The folders whose commits have not come back, since no checkout of theirs is there.
    commits_left: list[str] = field(default_factory=list)


def report(plan: Plan, kept_as: dict[str, str], received: Received) -> Applied:
    def left_out(reason: str) -> list[str]:
        return [from_api(one.path) for one in received.summary.left_out if one.reason == reason]

    return Applied(
        written=sorted(plan.writes),
        merged=sorted(path for path, version in plan.writes.items() if version.is_merged),
        deleted=sorted(plan.deletions),
        moved=plan.moves,
        kept=kept_as,
        stayed=sorted(plan.stayed),
        ignored=sorted(left_out("ignored")),
        skipped_links=sorted({*left_out("link"), *received.links}),
    )
