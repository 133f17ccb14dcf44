"""What `glob` and `grep` run. Its one argument is their request, as JSON: see libs/functions/src/search.ts."""

from __future__ import annotations

import json
import sys
import time
from typing import Any

import names
import ripgrep
from answers import Room, list_files, list_lines
from matcher import Matcher
from scope import Scope
from wire import Refusal

# Ignored files are only counted, so that "no matches" does not mislead, and only so far.
IGNORED_SECONDS = 5
IGNORED_FILES = 50
# For documents that have not been read before. Both are within a command's usual time.
PARSE_SECONDS = 45
PARSE_NAMED_SECONDS = 100


def glob(scope: Scope, room: Room) -> str:
    if kept := scope.kept():
        return list_files(kept, room)
    return f"[{_none_but(len(scope.ignored()))}]"


def grep(scope: Scope, pattern: str, ignore_case: bool, context: int, room: Room) -> str:
    matcher, kept = Matcher(pattern, ignore_case), scope.kept()
    notes = ["that is no regular expression, so it was taken as plain text"] if matcher.fault else []
    if counts := matcher.count(kept, PARSE_NAMED_SECONDS if scope.is_file else PARSE_SECONDS):
        found = list_lines(matcher, counts, context, room, not scope.is_file)
        return _noted(notes + matcher.blind_spots() + _failures(matcher)) + found
    blind_spots = matcher.blind_spots()
    ignored = scope.ignored()
    counts, is_whole = _glance(matcher, ignored)
    if matcher.fault and not counts:
        raise Refusal(f"{matcher.fault}\nIt does not occur as plain text either.")
    if scope.glob and not kept and not ignored:
        blind_spots.append("no file has such a name")
    if not is_whole:
        blind_spots.append("not all ignored files were looked at")
    return f"[{'; '.join([_none_but(len(counts)), *notes, *blind_spots, *_failures(matcher)])}]"


def _none_but(ignored: int) -> str:
    return f"no matches but in {ignored} of the ignored files: set include_ignored" if ignored else "no matches"


def _glance(matcher: Matcher, paths: list[str]) -> tuple[dict[str, int], bool]:
    """The first files that match, and whether there are no others."""
    counts: dict[str, int] = {}
    deadline = time.monotonic() + IGNORED_SECONDS
    for batch in ripgrep.batches(paths):
        if len(counts) >= IGNORED_FILES or time.monotonic() > deadline:
            return counts, False
        counts.update(matcher.count(batch))
    return counts, True


def _failures(matcher: Matcher) -> list[str]:
    failures = list(dict.fromkeys(matcher.failures))
    more = [f"nor were {len(failures) - 2} more files"] if len(failures) > 2 else []
    return (
        [f"not searched to its end: {failure[:200]}" for failure in failures[:2]]
        + more
        + matcher.documents.blind_spots()
    )


def _noted(notes: list[str]) -> str:
    return "".join(f"[{note}]\n" for note in notes)


def answer(request: dict[str, Any]) -> str:
    scope = Scope(request["path"], request.get("glob"), request["dependencies"], request["includeIgnored"])
    room = Room(**request["room"])
    if "pattern" in request:
        found = grep(scope, request["pattern"], request["ignoreCase"], request["context"], room)
    elif scope.is_file:
        raise Refusal(f"{names.shown(scope.path)} is a file, not a folder")
    else:
        found = glob(scope, room)
    return _noted(scope.notes) + found


if __name__ == "__main__":
    try:
        sys.stdout.write(answer(json.loads(sys.argv[1])))
    except (Refusal, OSError, ValueError) as error:
        sys.exit(str(error)[:2_000])
