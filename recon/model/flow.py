"""What is stored about a flow."""

from dataclasses import dataclass
from datetime import date


@dataclass(frozen=True, kw_only=True)
class FlowDay:
    flow_id: str
    day: date
    # For each step, how many of the records that entered the flow on this day got that far:
    sent: tuple[int, ...] = ()
    booked: tuple[int, ...] = ()
    first_day: date  # with `last_day`: the days that the journeys of its records touch
    last_day: date
    loose: bool = False  # a record has not been sent on, so every run looks again
    undecided: bool = False  # and it is not yet known whether it is stuck
