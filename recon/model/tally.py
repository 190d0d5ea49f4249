"""Many findings, summed up."""

from collections.abc import Mapping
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
    per_day: Mapping[date | None, int]  # how many; a line without a date has no day
    records: int  # more than `findings` where one of them stands for many unreadable lines
    first_seen: int  # of the oldest
    money: Money  # that they put in doubt

    @property
    def findings(self) -> int:
        return sum(self.per_day.values())

    @property
    def first_day(self) -> date | None:
        return min(filter(None, self.per_day), default=None)

    @property
    def last_day(self) -> date | None:
        return max(filter(None, self.per_day), default=None)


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
