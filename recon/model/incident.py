"""A set of one interface's findings with one likely cause, and the evidence for it."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import StrEnum

from recon.model.message import Message
from recon.model.vocabulary import UNSEEN, FindingState, Kind

Money = dict[str | None, Decimal]  # by currency
REST_PREFIX = 8  # characters of the interface's id
HEADLINES = {
    Kind.MISSING: Message.plural("{count} record was sent and not booked", "{count} records were sent and not booked"),
    Kind.DUPLICATE: Message.plural(
        "{count} record was booked more than once", "{count} records were booked more than once"
    ),
    Kind.UNEXPECTED: Message.plural(
        "{count} record at the receiver was never sent", "{count} records at the receiver were never sent"
    ),
    Kind.REVERSED: Message.plural("{count} booking was reversed", "{count} bookings were reversed"),
    Kind.VANISHED: Message.plural(
        "{count} booking has vanished from the receiver", "{count} bookings have vanished from the receiver"
    ),
    Kind.NOT_CANCELLED: Message.plural(
        "{count} cancelled record is still booked", "{count} cancelled records are still booked"
    ),
    Kind.VALUE_MISMATCH: Message.plural(
        "{count} record was booked with another value", "{count} records were booked with another value"
    ),
    Kind.FIELD_MISMATCH: Message.plural(
        "{count} record was booked with other details", "{count} records were booked with other details"
    ),
    Kind.OUTDATED: Message.plural(
        "{count} item is out of date at the receiver", "{count} items are out of date at the receiver"
    ),
    Kind.STUCK: Message.plural(
        "{count} record was booked and never sent on", "{count} records were booked and never sent on"
    ),
    Kind.KEY_CONFLICT: Message.plural(
        "{count} key was sent with different contents", "{count} keys were sent with different contents"
    ),
    Kind.NO_KEY: Message.plural("{count} record has no key", "{count} records have no key"),
    Kind.UNREADABLE: Message.plural("{count} line is unreadable", "{count} lines are unreadable"),
    Kind.GAP: Message.plural("The logs have {count} gap", "The logs have {count} gaps"),
}


class Pattern(StrEnum):
    OUTAGE = "outage"
    SEGMENT = "segment"
    RETRY = "retry"
    REPLAY = "replay"
    VALUE_RULE = "value_rule"
    KEY_RULE = "key_rule"
    NONE = "none"


# How an alert names each pattern.
LIKELY_CAUSES = {
    Pattern.OUTAGE: Message("likely an outage"),
    Pattern.SEGMENT: Message("likely a fault in one part of the records"),
    Pattern.RETRY: Message("likely repeats after a timeout or a failure"),
    Pattern.REPLAY: Message("likely a batch that was imported again"),
    Pattern.VALUE_RULE: Message("likely one wrong conversion"),
    Pattern.KEY_RULE: Message("likely the same records under other keys"),
}


@dataclass(frozen=True)
class Share:
    """How many of some records the incident has hit."""

    label: Message
    hit: int
    total: int


@dataclass(frozen=True, kw_only=True)
class Timeline:
    """Records in equal steps of time. In a segment, only those of the segment."""

    start: int
    step: int
    hit: tuple[int, ...]
    unharmed: tuple[int, ...]


@dataclass(frozen=True)
class Example:
    """A key, value or field, as each side has it."""

    sent: str
    booked: str


@dataclass(frozen=True, kw_only=True)
class Picture:
    """What gives an incident away. A page draws whichever parts it has."""

    timeline: Timeline | None = None
    shares: tuple[Share, ...] = ()
    examples: tuple[Example, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Cause:
    pattern: Pattern
    kind: Kind  # a `key_rule` also holds `unexpected` findings
    summary: Message  # it may quote cells
    columns: tuple[str, ...] = ()
    picture: Picture = Picture()
    ongoing: bool = False  # nothing that was logged since shows that it has ended


@dataclass(frozen=True, kw_only=True)
class Incident(Cause):
    """Its findings name it. Those that name none are the rest of their kind, which is not stored: see `rest_id`."""

    id: str
    interface_id: str


def rest_id(interface_id: str, kind: str) -> str:
    """Of the incident with the pattern `none`. `ledger/filters.py` has the same in SQL."""
    return f"{interface_id[:REST_PREFIX]}-{kind}"


@dataclass(frozen=True, kw_only=True)
class Tally:
    """The findings of one kind in one incident."""

    incident: str
    kind: Kind
    state: FindingState  # open if any is, or else closed if any is
    per_day: Mapping[date | None, int]  # how many; a line without a date has no day
    records: int  # more than `findings` where one of them stands for many unreadable lines
    first_seen: int  # of the oldest
    first_at: int | None  # with `last_at`: of the records' first attempts
    last_at: int | None
    money: Money  # that they put in doubt
    assignee: str | None  # if all have the same

    @property
    def findings(self) -> int:
        return sum(self.per_day.values())

    @property
    def could_share_a_cause(self) -> bool:
        return self.findings > 1 and self.kind not in (*UNSEEN, Kind.NO_KEY)

    @property
    def first_day(self) -> date | None:
        return min(filter(None, self.per_day), default=None)

    @property
    def last_day(self) -> date | None:
        return max(filter(None, self.per_day), default=None)


@dataclass(frozen=True, kw_only=True)
class CountedIncident(Incident):
    """With those of its findings that were asked for."""

    tallies: tuple[Tally, ...]  # two for a `key_rule`, the missing keys first

    @property
    def tally(self) -> Tally:
        """The one that speaks for it: the unexpected keys of a `key_rule` are the same records again."""
        return self.tallies[0]

    @property
    def findings(self) -> int:
        return sum(each.findings for each in self.tallies)

    @property
    def state(self) -> FindingState:
        return leading_state({each.state for each in self.tallies})


def leading_state(states: set[FindingState]) -> FindingState:
    return next(each for each in (FindingState.OPEN, FindingState.CLOSED, FindingState.HEALED) if each in states)
