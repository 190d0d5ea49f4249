"""The calendar, with a chart and a bridge for the days that matter most."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta, tzinfo
from decimal import Decimal

from sqlalchemy import Connection

from recon.config.settings import Config, Interface
from recon.ledger import days, search
from recon.ledger.tallies import tallies
from recon.model.clock import DAY, HOUR, day_end, day_start, days_between
from recon.model.day import DayDetail, DayRow, Delay, HourCount, Total, split_by_currency, split_by_type
from recon.model.run import Filter
from recon.model.values import EXACT, total_of
from recon.model.vocabulary import FINDING_VERDICTS, MATCHED, PENDING, UNSEEN, DayStatus, FindingState, Kind, Side

# From sent to booked, step by step, so that the steps add up exactly.

_MOST_TYPES = 8
# A matched key's values may differ within the tolerance.
_ORDER = (
    Kind.MISSING,
    PENDING,
    Kind.DUPLICATE,
    Kind.UNEXPECTED,
    Kind.REVERSED,
    Kind.NOT_CANCELLED,
    Kind.VALUE_MISMATCH,
    Kind.FIELD_MISMATCH,
    Kind.OUTDATED,
    Kind.KEY_CONFLICT,
    Kind.NO_KEY,
    MATCHED,
)


@dataclass(frozen=True)
class Amount:
    count: int
    value: Decimal


@dataclass(frozen=True)
class Step:
    verdict: str
    keys: int
    change: Amount


@dataclass(frozen=True)
class Share:
    """A part of the day's records."""

    sent: int
    booked: int
    change: Decimal  # the booked value less the sent one


@dataclass(frozen=True)
class Bridge:
    currency: str | None
    sent: Amount
    steps: list[Step]
    booked: Amount
    types: dict[str | None, Share]  # by message type; empty if no record has one
    other_types: Share | None  # those that are too many to list


def bridges(totals: Sequence[Total]) -> list[Bridge]:
    """A day's bridges, one per currency."""
    return [_bridge(currency, own) for currency, own in split_by_currency(totals).items()]


def _bridge(currency: str | None, totals: list[Total]) -> Bridge:
    types = _by_type(totals)
    listed = {name: _share(own) for name, own in types[:_MOST_TYPES]}
    others = [total for _, own in types[_MOST_TYPES:] for total in own]
    return Bridge(currency, _sent(totals), _steps(totals), _booked(totals), listed, _share(others) if others else None)


def _steps(totals: list[Total]) -> list[Step]:
    steps = []
    for verdict in _ORDER:
        own = [total for total in totals if total.verdict == verdict]
        share = _share(own)
        change = Amount(share.booked - share.sent, share.change)
        if own and (verdict != MATCHED or change.count or change.value):
            steps.append(Step(str(verdict), sum(total.keys for total in own), change))
    return steps


def _by_type(totals: list[Total]) -> list[tuple[str | None, list[Total]]]:
    """The types with differences come first."""
    if not any(total.type for total in totals):
        return []
    return sorted(split_by_type(totals).items(), key=lambda group: all(each.verdict == MATCHED for each in group[1]))


def _share(totals: list[Total]) -> Share:
    sent, booked = _sent(totals), _booked(totals)
    return Share(sent.count, booked.count, EXACT.subtract(booked.value, sent.value))


def _sent(totals: list[Total]) -> Amount:
    return Amount(sum(total.sent for total in totals), total_of(total.sent_value for total in totals))


def _booked(totals: list[Total]) -> Amount:
    return Amount(sum(total.booked for total in totals), total_of(total.booked_value for total in totals))


# One day, hour by hour.


@dataclass(frozen=True)
class Hour:
    start: int
    sent: int
    booked: int
    missing: int


@dataclass(frozen=True)
class Chart:
    hours: list[Hour]  # all of the day's, the empty ones too
    delay: Delay | None


def chart(day: date, detail: DayDetail, zone: tzinfo) -> Chart:
    # A partly pruned day has two counts for one hour.
    counts: dict[int, list[HourCount]] = {}
    for count in detail.hours:
        counts.setdefault(count.hour, []).append(count)
    starts = range(day_start(day, zone), day_end(day, zone), HOUR)
    return Chart(
        hours=[_hour(start, counts.get(start, [])) for start in starts],
        delay=next(iter(detail.delays), None),
    )


def _hour(start: int, counts: list[HourCount]) -> Hour:
    return Hour(start, sum(each.sent for each in counts), sum(each.booked for each in counts), _missing(counts))


def _missing(counts: list[HourCount]) -> int:
    return sum(count.missing for count in counts)


# The calendar, with a chart and a bridge for the days that matter most.

# These keep the page small.
_MOST_CELLS = 1400
_FEWEST_DAYS = 14
_MOST_CHARTS = 130

_QUIET = (DayStatus.OK, DayStatus.IDLE)


@dataclass(frozen=True, kw_only=True)
class DayView:
    interface: Interface
    day: date
    anchor: str  # of its panel on the page
    row: DayRow | None  # none if it was not judged
    restated: bool
    closed: dict[str, int]  # how many of the row's keys people have closed, by their verdict
    gap_sides: list[Side]  # with `has_unreadable`: what is open on this day and makes it incomplete
    has_unreadable: bool
    # Only for the days that the page has room for:
    chart: Chart | None
    bridges: list[Bridge]


@dataclass(frozen=True)
class Calendar:
    days: list[date]
    rows: list[tuple[Interface, list[DayView]]]

    def on(self, day: date) -> list[DayView]:
        return [view for _, views in self.rows for view in views if view.day == day]


@dataclass(frozen=True)
class _SourceFinding:
    kind: Kind
    side: Side | None
    first_day: date
    last_day: date


def calendar(ledger: Connection, config: Config, interfaces: list[Interface], focus: date, last: date) -> Calendar:
    first = min(_first_day(ledger, config, interfaces, last) or focus, focus)
    shown = list(days_between(first, last))
    stored = {
        (row.interface_id, row.day): row for each in interfaces for row in days.rows_of(ledger, each.id, first, last)
    }
    charted = _worth_a_chart(list(stored.values()), focus)[: max(_MOST_CHARTS, len(interfaces))]
    details = {(row.interface_id, row.day): _detail(ledger, row) for row in charted}

    def views(number: int, interface: Interface) -> list[DayView]:
        restated = days.restated_days(ledger, interface.id, first, last)
        about_sources = _source_findings(ledger, interface, first, last)
        span = Filter(first_day=first, last_day=last)
        closed = _per_day(ledger, interface, replace(span, state=FindingState.CLOSED))
        still_open = _per_day(ledger, interface, replace(span, state=FindingState.OPEN)) if closed else {}
        own = []
        for day in shown:
            row = stored.get((interface.id, day))
            detail = details.get((interface.id, day))
            on_day = [each for each in about_sources if each.first_day <= day <= each.last_day]
            gap_sides = {each.side for each in on_day if each.kind is Kind.GAP}
            view = DayView(
                interface=interface,
                day=day,
                anchor=f"d{number}-{day}",
                row=row,
                closed=_closed(row, closed.get(day, Counter()), still_open.get(day, Counter())) if row else {},
                restated=day in restated,
                gap_sides=[side for side in Side if side in gap_sides],
                has_unreadable=any(each.kind is Kind.UNREADABLE for each in on_day),
                chart=chart(day, detail, config.zone) if detail else None,
                bridges=bridges(detail.totals) if detail else [],
            )
            own.append(view)
        return own

    return Calendar(shown, [(interface, views(number, interface)) for number, interface in enumerate(interfaces, 1)])


def _per_day(ledger: Connection, interface: Interface, wanted: Filter) -> dict[date | None, Counter[str]]:
    """How many findings of each kind."""
    counts: dict[date | None, Counter[str]] = {}
    for tally in tallies(ledger, interface.id, wanted):
        for day, count in tally.per_day.items():
            counts.setdefault(day, Counter())[tally.kind] += count
    return counts


def _closed(row: DayRow, closed: Counter[str], still_open: Counter[str]) -> dict[str, int]:
    """A closed finding may outlast its key's verdict, and must not make the open ones look fewer."""
    counts = {kind: min(closed[kind], getattr(row, kind) - still_open[kind]) for kind in FINDING_VERDICTS}
    return {kind: count for kind, count in counts.items() if count > 0}


def _source_findings(ledger: Connection, interface: Interface, first: date, last: date) -> set[_SourceFinding]:
    wanted = (Filter(first_day=first, last_day=last, state=FindingState.OPEN, kind=kind) for kind in UNSEEN)
    found = (finding for each in wanted for finding in search.oldest_first(ledger, interface.id, each))
    return {
        _SourceFinding(each.kind, each.side, each.day or each.first_day, each.day or each.last_day) for each in found
    }


def _first_day(ledger: Connection, config: Config, interfaces: list[Interface], last: date) -> date | None:
    """As far back as `lookback`, the room on the page and the stored days go."""
    room = max(_MOST_CELLS // len(interfaces), _FEWEST_DAYS)
    reach = timedelta(days=min(max(config.lookback // DAY, 1), room))
    earliest = days.first_day(ledger, [interface.id for interface in interfaces])
    return max(last - reach, earliest) if earliest else None


def _worth_a_chart(rows: list[DayRow], focus: date) -> list[DayRow]:
    """The report's own day comes first, then the troubled days, then the newest."""
    busy = [row for row in rows if row.sent or row.booked]
    return sorted(busy, key=lambda row: (row.day != focus, row.status in _QUIET, -row.day.toordinal()))


def _detail(ledger: Connection, row: DayRow) -> DayDetail:
    return days.details_of(ledger, row.interface_id, row.day, row.day)[row.day]
