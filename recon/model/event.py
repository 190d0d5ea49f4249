"""One row of one side's log. In bulk, events are Arrow tables: see archive.schema."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from recon.model.vocabulary import Outcome, Side


@dataclass(frozen=True, kw_only=True)
class Event:
    """An attempt or a booked row, as it is shown as evidence."""

    key: str  # as stored
    side: Side
    instant: int
    day: date
    date_alone: bool  # its log gave no time of day, so `instant` is the start of the day
    status: str | None  # as logged
    code: int | None  # the HTTP code, 0 for no answer
    outcome: Outcome
    value: Decimal | None
    currency: str | None
    type: str | None
    document: str | None  # the receiver's own number
    error: str | None
    payload: str | None
    file: str
    line: int | None
