from collections.abc import AsyncGenerator
from contextlib import aclosing

from cuebus import v1
from cuebus._async.caller import AsyncCaller


async def follow_feed(caller: AsyncCaller, request: v1.WatchEventsRequest) -> AsyncGenerator[v1.Event, None]:
    """Each event has the feed's cursor in place of its task's, so the one that a program keeps is the one it needs."""
    async with aclosing(caller.follow(request, v1.WatchEventsResponse)) as items:
        async for item in items:
            request.after_cursor = item.cursor
            if item.HasField("event"):
                item.event.cursor = item.cursor
                yield item.event
