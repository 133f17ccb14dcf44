# Written by scripts/generate from _async/feed.py: do not edit.
from collections.abc import Generator
from contextlib import closing

from cuebus import v1
from cuebus._sync.caller import Caller


def follow_feed(caller: Caller, request: v1.WatchEventsRequest) -> Generator[v1.Event, None]:
    """Each event has the feed's cursor in place of its task's, so the one that a program keeps is the one it needs."""
    with closing(caller.follow(request, v1.WatchEventsResponse)) as items:
        for item in items:
            request.after_cursor = item.cursor
            if item.HasField("event"):
                item.event.cursor = item.cursor
                yield item.event
