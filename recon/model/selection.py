"""Which of the stored records a person asks for."""

from dataclasses import dataclass
from datetime import date

from recon.model.run import Run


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


def scope_of(run: Run) -> Filter:
    """A rerun of a range reports on that range. Any other run reports on everything."""
    return Filter(run.interface, first_day=run.first_day, last_day=run.last_day) if run.ranged else Filter()
