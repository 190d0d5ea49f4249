"""The calendar, with a chart and a bridge for the days that matter most."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache, partial

from sqlalchemy import Connection

from recon.config.settings import Config, Interface
from recon.ledger import days, finding_search, overview, restatements
from recon.model.clock import DAY, ONE_DAY, days_between
from recon.model.day import DayDetail, DayRow, HourCount
from recon.model.selection import Filter
from recon.model.vocabulary import UNSEEN, DayStatus, FindingState, Kind, Side
from recon.report.bridge import Bridge, bridges
from recon.report.chart import Chart, chart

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
class _Unseen:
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
    charted_of = defaultdict(list)
    for row in charted:
        charted_of[row.interface_id].append(row)

    def views(number: int, interface: Interface) -> list[DayView]:
        restated = restatements.restated_days(ledger, interface.id, first, last)
        unseen = _unseen(ledger, interface, first, last)
        losses = cache(partial(_hours_with_losses, ledger, charted_of[interface.id]))  # seldom needed
        own = []
        for day in shown:
            detail = details.get((interface.id, day))
            on_day = [each for each in unseen if each.first_day <= day <= each.last_day]
            gap_sides = {each.side for each in on_day if each.kind is Kind.GAP}
            view = DayView(
                interface=interface,
                day=day,
                anchor=f"d{number}-{day}",
                row=stored.get((interface.id, day)),
                restated=day in restated,
                gap_sides=[side for side in Side if side in gap_sides],
                has_unreadable=any(each.kind is Kind.UNREADABLE for each in on_day),
                chart=chart(day, detail, config.zone, losses) if detail else None,
                bridges=bridges(detail.totals) if detail else [],
            )
            own.append(view)
        return own

    return Calendar(shown, [(interface, views(number, interface)) for number, interface in enumerate(interfaces, 1)])


def _unseen(ledger: Connection, interface: Interface, first: date, last: date) -> set[_Unseen]:
    wanted = (Filter(first_day=first, last_day=last, state=FindingState.OPEN, kind=kind) for kind in UNSEEN)
    found = (finding for each in wanted for finding in finding_search.oldest_first(ledger, interface.id, each))
    return {_Unseen(each.kind, each.side, each.day or each.first_day, each.day or each.last_day) for each in found}


def _first_day(ledger: Connection, config: Config, interfaces: list[Interface], last: date) -> date | None:
    """As far back as `lookback`, the room on the page and the stored days go."""
    room = max(_MOST_CELLS // len(interfaces), _FEWEST_DAYS)
    reach = timedelta(days=min(max(config.lookback // DAY, 1), room))
    earliest = overview.first_day(ledger, [interface.id for interface in interfaces])
    return max(last - reach, earliest) if earliest else None


def _worth_a_chart(rows: list[DayRow], focus: date) -> list[DayRow]:
    """The report's own day comes first, then the troubled days, then the newest."""
    busy = [row for row in rows if row.sent or row.booked]
    return sorted(busy, key=lambda row: (row.day != focus, row.status in _QUIET, -row.day.toordinal()))


def _hours_with_losses(ledger: Connection, charted: list[DayRow]) -> list[HourCount]:
    """Of one interface: on these days, and on the days before and after for as long as those have losses too."""
    waiting = [row.day for row in charted if row.missing]
    found: dict[date, list[HourCount]] = {}
    while waiting:
        day = waiting.pop()
        if day not in found:
            details = days.details_of(ledger, charted[0].interface_id, day, day).values()
            found[day] = [count for detail in details for count in detail.hours if count.missing]
            if found[day] and len(found) < _MOST_CHARTS:
                waiting += [day - ONE_DAY, day + ONE_DAY]
    return sorted((count for counts in found.values() for count in counts), key=lambda count: count.hour)


def _detail(ledger: Connection, row: DayRow) -> DayDetail:
    return days.details_of(ledger, row.interface_id, row.day, row.day)[row.day]
