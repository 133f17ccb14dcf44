from collections.abc import AsyncGenerator
from contextlib import aclosing

from cuebus import v1
from cuebus._async.caller import AsyncCaller
from cuebus._errors import ApiError
from cuebus._timing import Outage


async def follow_feed(caller: AsyncCaller, request: v1.WatchEventsRequest) -> AsyncGenerator[v1.Event, None]:
    """Each event has the feed's cursor in place of its task's, so the one that a program keeps is the one it needs."""
    while True:
        has_begun = False
        try:
            async with aclosing(caller.stream(request, v1.WatchEventsResponse)) as items:
                async for item in items:
                    has_begun, request.after_cursor = True, item.cursor
                    if item.HasField("event"):
                        item.event.cursor = item.cursor
                        yield item.event
            return
        except ApiError as error:
            # If nothing arrived, `stream` has already waited for as long as it may.
            if not has_begun:
                raise
            await caller.wait_out(error, Outage())
