# Written by scripts/generate from _async/feed.py: do not edit.
from collections.abc import Generator
from contextlib import closing

from cuebus import v1
from cuebus._errors import ApiError
from cuebus._sync.caller import Caller
from cuebus._timing import Outage


def follow_feed(caller: Caller, request: v1.WatchEventsRequest) -> Generator[v1.Event, None]:
    """Each event has the feed's cursor in place of its task's, so the one that a program keeps is the one it needs."""
    while True:
        has_begun = False
        try:
            with closing(caller.stream(request, v1.WatchEventsResponse)) as items:
                for item in items:
                    has_begun, request.after_cursor = True, item.cursor
                    if item.HasField("event"):
                        item.event.cursor = item.cursor
                        yield item.event
            return
        except ApiError as error:
            # If nothing arrived, `stream` has already waited for as long as it may.
            if not has_begun:
                raise
            caller.wait_out(error, Outage())
