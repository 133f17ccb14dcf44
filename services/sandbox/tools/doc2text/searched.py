"""Gives a search the text of the documents among its files, whose lines are then file_read's."""

from __future__ import annotations

import os
import re
import time
from bisect import bisect_right
from collections.abc import Sequence

from documents import START_BYTES, is_document
from parsed import PARSERS, OutOfTime, Parsed, Unread, parse

# Other zips are not worth a parser's start, and a project may hold hundreds.
OFFICE_NAME = re.compile(r"\.(doc[xm]|dot[xm]|xl[st][xmb]|p(pt|ps|ot)[xm]|od[tsp])$", re.IGNORECASE)
OFFICE_PART = re.compile(rb"\[Content_Types]|_rels/|docProps/|(word|xl|ppt)/|opendocument")
NAMED = 2


def is_searched(start: bytes, path: str) -> bool:
    if start.startswith(b"PK") and not (OFFICE_NAME.search(path) or OFFICE_PART.search(start, 0, 100)):
        return False
    return is_document(start[:START_BYTES], path)


class Documents:
    def __init__(self) -> None:
        self._parsed: dict[str, Parsed] = {}
        self._problems: list[str] = []
        self._late = 0
        self._unasked = 0

    def add(self, paths: Sequence[str], seconds: float) -> list[str]:
        """Returns those that have a text. With no time, it takes the ones that were read before."""
        if not paths:
            return []
        from concurrent.futures import ThreadPoolExecutor

        deadline = time.time() + seconds

        def attempt(path: str) -> Parsed | Exception:
            try:
                with open(path, "rb") as file:
                    return parse(file, [], deadline).on_disk()
            except (Unread, OSError) as error:
                return error

        # The smallest first, so that one long document keeps no other from its turn.
        ordered = sorted(paths, key=os.path.getsize)
        with ThreadPoolExecutor(2 * PARSERS) as pool:
            outcomes = dict(zip(ordered, pool.map(attempt, ordered)))
        for path in paths:
            outcome = outcomes[path]
            if isinstance(outcome, Parsed):
                self._parsed[path] = outcome
                if seconds and outcome.index["paged"]:
                    self._problems += [f"part of {path} ({notice[:-1]})" for notice in outcome.index["notices"]]
            elif not seconds:
                self._unasked += 1
            elif isinstance(outcome, OutOfTime):
                self._late += 1
            else:
                self._problems.append(f"{path} {str(outcome).partition('. ')[0].removesuffix('.')}")
        return [path for path in paths if path in self._parsed]

    def text_of(self, path: str) -> str:
        """The file to search in its place, which for any but a document is itself."""
        return (path in self._parsed and self._parsed[path].path) or path

    def place_of(self, path: str, line: int) -> str:
        """Such as "[page 3] "."""
        sections = self._parsed[path].index["sections"] if path in self._parsed else []
        at = bisect_right([one["line"] for one in sections], line)
        return f"[{sections[at - 1]['place']}] " if at and sections[at - 1]["place"] else ""

    def blind_spots(self) -> list[str]:
        named = [problem if len(problem) < 160 else f"…{problem[-160:]}" for problem in self._problems[:NAMED]]
        more = [f"{len(self._problems) - NAMED} more documents"] if len(self._problems) > NAMED else []
        spots = {
            f"not searched: {'; '.join(named + more)}": len(named),
            f"{self._late} of the documents not reached in time: search again to go on, or name one as the path": self._late,
            f"{self._unasked} of the ignored documents not searched": self._unasked,
        }
        return [text for text, count in spots.items() if count]
