"""A source's `timeout`, for work that is waited for in short steps."""

import time
from threading import Event

from recon.errors import SourceError
from recon.model.clock import duration_text

_STEP = 0.2  # seconds


class Deadline:
    def __init__(self, timeout: int, stop: Event) -> None:
        self._timeout, self._stop = timeout, stop
        self._end = time.monotonic() + timeout / 1e6

    @property
    def seconds_left(self) -> float:
        return self._end - time.monotonic()

    def next_wait(self, work: str) -> float:
        """How many seconds to wait before asking again. Raises once the time is up, or the run is interrupted."""
        if self._stop.is_set():
            raise SourceError(f"{work} was interrupted")
        if (left := self.seconds_left) <= 0:
            raise SourceError(
                f"{work} took longer than `timeout` ({duration_text(self._timeout)}) and was stopped."
                " Find out what holds it up, or raise `timeout`"
            )
        return min(left, _STEP)
