"""The daily row, the sums that it is made of, and a flow's day."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from datetime import date
from decimal import Decimal

from recon.model.values import EXACT, total_of
from recon.model.vocabulary import COUNTED_VERDICTS, MIXED, DayStatus


@dataclass(frozen=True, kw_only=True)
class Total:
    """The keys of one day that share a message type, a pair of currencies and a verdict."""

    type: str | None = None
    sent_currency: str | None = None
    booked_currency: str | None = None
    verdict: str  # a kind of finding, PENDING or MATCHED
    withheld: bool  # these keys wait for a verdict, since an unreadable line or a gap may hold their other half
    keys: int
    sent: int  # messages
    attempts: int
    booked: int  # bookings
    sent_value: Decimal | None = None
    booked_value: Decimal | None = None
    tolerated_value: Decimal | None = None
    late: int = 0
    last_booked: int | None = None


@dataclass(frozen=True, kw_only=True)
class HourCount:
    """One clock hour. Messages and their bookings count at the first attempt, attempts at their own time."""

    hour: int  # the instant at which it begins
    sent: int
    booked: int
    missing: int
    attempts: int
    limited: int  # attempts answered with 429


@dataclass(frozen=True, kw_only=True)
class Delay:
    """A day's seconds from first attempt to first booking."""

    median: int
    p95: int
    early: int  # bookings that precede their message by more than the limit of `clock_skew`
    early_median: int | None = None


@dataclass(frozen=True, kw_only=True)
class BookedAnyway:
    """A message that is booked although its last answer was an error."""

    key: str | None = None  # as people see it
    status: str | None = None
    last_at: int
    position: int  # among the day's
    total: int  # how many the day has; only the first few are kept


@dataclass(frozen=True, kw_only=True)
class PendingKey:
    """A key that waits for its verdict. Only a day's oldest are kept."""

    key: str | None = None  # as people see it
    first_at: int | None = None
    attempts: int
    bookings: int
    withheld: bool  # by a gap or an unreadable line
    file_id: int | None = None
    line: int | None = None


@dataclass(frozen=True)
class DayDetail:
    totals: tuple[Total, ...] = ()
    hours: tuple[HourCount, ...] = ()
    delays: tuple[Delay, ...] = ()  # at most one
    booked_anyway: tuple[BookedAnyway, ...] = ()
    pending: tuple[PendingKey, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Figures:
    """What people read in a daily row. docs/reference.md explains each."""

    sent: int
    booked: int
    difference: int
    attempts: int
    sent_value: Decimal | None = None
    booked_value: Decimal | None = None
    value_difference: Decimal | None = None
    currency: str | None = None
    # Keys by their verdict, closed findings included:
    missing: int = 0
    duplicate: int = 0
    unexpected: int = 0
    reversed: int = 0
    value_mismatch: int = 0
    key_conflict: int = 0
    no_key: int = 0
    pending: int = 0
    field_mismatch: int = 0
    outdated: int = 0
    stuck: int = 0
    vanished: int = 0
    not_cancelled: int = 0
    # Of what is no finding:
    late: int = 0
    tolerated_value: Decimal | None = None

    def restates(self, earlier: "Figures") -> bool:
        """`late` and `tolerated_value` only explain the other figures, and older releases did not keep them."""
        return replace(self, late=earlier.late, tolerated_value=earlier.tolerated_value) != earlier


@dataclass(frozen=True, kw_only=True)
class DayRow(Figures):
    interface_id: str
    day: date
    status: DayStatus = DayStatus.INCOMPLETE  # until ledger.days.refresh has seen its findings
    last_success: int | None = None  # `last_booked`, or else the newest booking before the day's end

    withheld_keys: int = 0  # the share of `pending` that waits for an unreadable line or a gap
    last_booked: int | None = None  # the newest booking that counts on this day
    newest_attempt: int | None = None  # the newest that was logged on this day, wherever it counts
    newest_booking: int | None = None
    last_hour: int | None = None  # the last of its detail's hours

    source_failed: bool = False  # it was judged while a source had failed
    final: bool = False  # it was judged after its end plus grace
    stale: bool = False  # the next run that covers it must judge it again

    @property
    def figures(self) -> Figures:
        return Figures(**{field.name: getattr(self, field.name) for field in fields(Figures)})


@dataclass(frozen=True, kw_only=True)
class Restatement:
    """A run has changed the figures of a final day."""

    interface_id: str
    day: date
    run: int
    clock: int
    was: Figures
    now: Figures


def figures_of(totals: Sequence[Total], sent_has_value: bool, booked_has_value: bool) -> Figures:
    sent = sum(total.sent for total in totals)
    booked = sum(total.booked for total in totals)
    sent_value = total_of(total.sent_value for total in totals) if sent_has_value else None
    booked_value = total_of(total.booked_value for total in totals) if booked_has_value else None
    difference = None if sent_value is None or booked_value is None else EXACT.subtract(sent_value, booked_value)
    currencies = _currencies(totals)
    keys = {verdict: sum(total.keys for total in totals if total.verdict == verdict) for verdict in COUNTED_VERDICTS}
    return Figures(
        sent=sent,
        booked=booked,
        difference=sent - booked,
        attempts=sum(total.attempts for total in totals),
        sent_value=sent_value,
        booked_value=booked_value,
        value_difference=difference,
        tolerated_value=None if difference is None else total_of(total.tolerated_value for total in totals),
        late=sum(total.late for total in totals),
        currency=MIXED if len(currencies) > 1 else next(iter(currencies), None),
        **keys,
    )


def last_booked_of(totals: Sequence[Total]) -> int | None:
    return max((total.last_booked for total in totals if total.last_booked), default=None)


def split_by_currency(totals: Sequence[Total]) -> dict[str | None, list[Total]]:
    """A key that was sent in one currency and booked in another counts its two sides apart."""
    known = _currencies(totals)
    only = next(iter(known)) if len(known) == 1 else None
    groups: dict[str | None, list[Total]] = {}
    for total in totals:
        sent = total.sent_currency or total.booked_currency or only
        booked = total.booked_currency or sent
        if sent == booked:
            groups.setdefault(sent, []).append(total)
            continue
        messages = replace(total, booked=0, booked_value=None, booked_currency=None, last_booked=None)
        bookings = replace(total, keys=0, late=0, sent=0, attempts=0, sent_value=None, sent_currency=None)
        groups.setdefault(sent, []).append(messages)
        groups.setdefault(booked, []).append(bookings)
    return dict(sorted(groups.items(), key=lambda group: group[0] or ""))


def split_by_type(totals: Sequence[Total]) -> dict[str | None, list[Total]]:
    groups: dict[str | None, list[Total]] = {}
    for total in totals:
        groups.setdefault(total.type, []).append(total)
    return dict(sorted(groups.items(), key=lambda group: group[0] or ""))


def _currencies(totals: Sequence[Total]) -> set[str]:
    return {currency for total in totals for currency in (total.sent_currency, total.booked_currency) if currency}


def status_of(row: DayRow, open_findings: bool, closed_findings: bool, open_source_findings: bool) -> DayStatus:
    if row.source_failed or row.withheld_keys or open_source_findings:
        return DayStatus.INCOMPLETE
    if open_findings:
        return DayStatus.OFFSETTING if _findings_cancel(row) else DayStatus.DIFFERENCE
    if row.pending:
        return DayStatus.PENDING
    if closed_findings:
        return DayStatus.EXPLAINED
    return DayStatus.OK if row.sent or row.booked else DayStatus.IDLE


def _findings_cancel(row: Figures) -> bool:
    """The totals agree because findings pull them both ways, not because none of them moves a total."""
    if row.difference or row.value_difference:
        return False
    too_few, too_many = row.missing + row.reversed, row.duplicate + row.unexpected + row.not_cancelled
    counts_cancel = bool(too_few) + bool(too_many) + row.no_key > 1  # a record without a key may be on either side
    values_cancel = row.value_mismatch > 1 and row.currency != MIXED
    return counts_cancel or values_cancel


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
