"""Which of the stored records a person asks for."""

from dataclasses import dataclass
from datetime import date


@dataclass(frozen=True)
class Filter:
    """Whatever is left out selects everything."""

    interface: str | None = None
    direction: str | None = None
    first_day: date | None = None
    last_day: date | None = None
    state: str | None = None  # or a day's status
    kind: str | None = None  # or an alert's rule, or a queued message's action
    key: str | None = None
    limit: int | None = None
    flow: str | None = None
    since: int | None = None  # with `until`: the time of the first attempt, both included
    until: int | None = None
