"""A source's `timeout`, for work that is waited for in short steps."""

import time
from threading import Event

from recon.model.message import MICROSECOND, Message
from recon.model.reasons import SourceError

_STEP = 0.2  # seconds


class Deadline:
    def __init__(self, timeout: int, stop: Event) -> None:
        self._timeout, self._stop = timeout, stop
        self._end = time.monotonic() + timeout / 1e6

    @property
    def seconds_left(self) -> float:
        return self._end - time.monotonic()

    def next_wait(self, work: Message) -> float:
        """How many seconds to wait before asking again. Raises once the time is up, or the run is interrupted."""
        if self._stop.is_set():
            raise SourceError(Message("{why} was interrupted", why=work))
        if (left := self.seconds_left) <= 0:
            raise SourceError(
                Message(
                    "{why} took longer than `timeout` ({span}) and was stopped. Find out what holds it up, or raise"
                    " `timeout`",
                    why=work,
                    span=self._timeout * MICROSECOND,
                )
            )
        return min(left, _STEP)
