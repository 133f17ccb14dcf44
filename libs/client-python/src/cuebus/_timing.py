import random
import time
from collections.abc import Callable

_LONGEST_PAUSE = 2.0
# Longer than grpcio tries to connect, so an attempt that lasted this long was connected.
_CONNECTED_AFTER = 30.0


class Outage:
    """A run of failed attempts. For a stream, which may be silent for hours, a long attempt ends the run."""

    def __init__(self, *, of_stream: bool = False, clock: Callable[[], float] = time.monotonic) -> None:
        self._of_stream = of_stream
        self._clock = clock
        self._failures = 0
        self._first = self._last = 0.0

    def note_failure(self) -> float:
        """For how many seconds attempts have been failing."""
        now = self._clock()
        if self._failures == 0 or (self._of_stream and now - self._last > _CONNECTED_AFTER):
            self._first, self._failures = now, 0
        self._last = now
        self._failures += 1
        return now - self._first

    def pause(self) -> float:
        return min(0.05 * 2.0 ** min(self._failures, 10), _LONGEST_PAUSE) * random.uniform(0.5, 1)


def deadline_in(seconds: float | None) -> float | None:
    return None if seconds is None else time.monotonic() + seconds


def seconds_until(deadline: float | None, at_most: float | None = None) -> float | None:
    if deadline is None:
        return at_most
    left = max(deadline - time.monotonic(), 0)
    return left if at_most is None else min(left, at_most)
