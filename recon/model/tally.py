"""Many findings, summed up."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import StrEnum

from recon.model.finding import Finding
from recon.model.vocabulary import Kind

Money = dict[str | None, Decimal]  # by currency


@dataclass(frozen=True, kw_only=True)
class KindTally:
    """One interface's findings of one kind."""

    kind: Kind
    findings: int
    records: int  # more than `findings` where one of them stands for many unreadable lines
    first_seen: int  # of the oldest
    first_day: date | None = None  # with `last_day`: none if no finding has a day
    last_day: date | None = None


class Change(StrEnum):
    """What has become of a finding since an earlier run."""

    NEW = "new"  # or open again
    STILL_OPEN = "still open"
    HEALED = "healed"
    CLOSED = "closed"


@dataclass(frozen=True)
class Sample:
    count: int  # of all
    findings: list[Finding]  # the first few
