"""One row of one side's log. In bulk, events are Arrow tables: see archive.schema."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from recon.model.keys import group_subject, shown_key
from recon.model.vocabulary import Outcome, Side


@dataclass(frozen=True, kw_only=True)
class Event:
    """An attempt or a booked row, as it is shown as evidence."""

    key: str  # as archived
    member: str  # the same or, if keys are reused, the use that it belongs to
    other_keys: list[str]  # the further keys that its row names
    fields: dict[str, str]  # as logged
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

    @property
    def shown_keys(self) -> str | None:
        return shown_key(group_subject([self.key, *self.other_keys]))
