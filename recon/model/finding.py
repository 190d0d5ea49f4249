"""What a person must look at: findings, gaps, and their sums."""

import json
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import StrEnum

from recon.model.incident import rest_id
from recon.model.keys import finding_id, shown_key
from recon.model.message import Message
from recon.model.vocabulary import FindingState, Kind, Side


@dataclass(frozen=True)
class Difference:
    """A field that the two sides have otherwise, with its cells as logged."""

    field: str
    sent: str
    booked: str


@dataclass(frozen=True)
class Comment:
    by: str
    at: int
    text: str


@dataclass(frozen=True, kw_only=True)
class Finding:
    id: str  # ids.finding_id
    interface_id: str
    kind: Kind
    state: FindingState = FindingState.OPEN
    key: str | None = None  # as stored: see `shown_key`

    day: date | None = None  # the day on which it counts; none for an undated line, or a gap of several days
    first_day: date  # with `last_day`: the days of its events, or of its file for a line without a date
    last_day: date
    first_at: int | None = None  # its first attempt or, without one, its first booking

    type: str | None = None  # the message type
    attempts: int = 0
    bookings: int = 0
    sent_value: Decimal | None = None
    booked_value: Decimal | None = None
    sent_currency: str | None = None
    booked_currency: str | None = None
    differences: str | None = None  # as JSON: see `differing_fields`
    twin: str | None = None  # the id of the finding that is probably the same record
    origin: str | None = None  # its key at the first step of its flow
    incident: str | None = None  # the id of one with a cause: see `incident_id`

    file_id: int | None = None  # with `line`: where its first event was logged
    line: int | None = None
    # Only for what was not seen:
    side: Side | None = None
    lines: int | None = None  # how many lines it stands for
    reason: Message | None = None
    text: str | None = None  # the line itself

    first_seen: int = 0  # the clock of the run that found it, or the time of the decision that made it
    first_run: int | None = None
    closed_by: str | None = None
    closed_at: int | None = None
    closed_reason: str | None = None
    reopen_on: date | None = None  # the closing ends when a run's clock reaches this day
    pruned: bool = False  # its events are gone, so no run can heal it
    assignee: str | None = None
    comments: tuple[Comment, ...] = ()  # the oldest first

    @property
    def shown_key(self) -> str | None:
        return shown_key(self.key)

    @property
    def shown_origin(self) -> str | None:
        return shown_key(self.origin)

    @property
    def incident_id(self) -> str:
        return self.incident or rest_id(self.interface_id, self.kind)

    @property
    def currency(self) -> str | None:
        return self.sent_currency or self.booked_currency

    @property
    def differing_fields(self) -> list[Difference]:
        return [Difference(**each) for each in json.loads(self.differences)] if self.differences else []


class GapCause(StrEnum):
    EMPTY_DAY = "empty_day"  # a silent day, or a missed export
    UNCOVERED_TIME = "uncovered_time"  # between two exports, on days that have other records
    NO_RECORDS = "no_records"
    CHANGED_FORMAT = "changed_format"
    MISSED_ROTATION = "missed_rotation"
    PRUNED_DAYS = "pruned_days"
    BEFORE_START = "before_start"
    IDENTICAL_FILES = "twin_files"
    LOST_ARCHIVE_FILE = "lost_archive_file"
    CONTROL_FIGURES = "control_figures"  # they disagree, a file lacks its end, or a chain across files breaks
    SET_ASIDE = "set_aside"  # archive files that a restored ledger did not know. Only a person ends it


@dataclass(frozen=True, kw_only=True)
class Gap:
    """It stays in the catalog, open or closed, until what it lacks arrives."""

    id: str  # that of its finding
    cause: GapCause
    side: Side
    source: str
    first_day: date
    last_day: date
    reason: Message  # which file or database, the likely cause, and what to do
    file_id: int | None = None
    lines: int | None = None  # how many it lacks, if that is known. A closed gap opens again when this changes
    since: int | None = None  # the instant at which it begins, where that is known
    field: str | None = None  # that a changed format lacks
    # What would fill it:
    sha256: str = ""  # a file with this content and size
    size: int = 0
    needed_start: date | None = None  # a `start` no later than this

    def as_finding(self, interface_id: str) -> Finding:
        return Finding(
            id=self.id,
            interface_id=interface_id,
            kind=Kind.GAP,
            day=self.first_day if self.first_day == self.last_day else None,
            first_day=self.first_day,
            last_day=self.last_day,
            side=self.side,
            file_id=self.file_id,
            lines=self.lines,
            reason=self.reason,
        )


SILENCES = (GapCause.EMPTY_DAY, GapCause.UNCOVERED_TIME)


def gap_id(interface_id: str, cause: GapCause, subject: object) -> str:
    return finding_id(interface_id, Kind.GAP, f"{cause} {subject}")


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
