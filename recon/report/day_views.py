"""The calendar, and each day's chart and bridge."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date, timedelta, tzinfo

import sqlalchemy as sa

from recon.config.settings import Config, Interface
from recon.ledger.days import stored_days
from recon.ledger.tables import days, restatements
from recon.model.clock import DAY, HOUR, day_end, day_start, days_between
from recon.model.vocabulary import DayStatus, Row
from recon.report.bridge import Bridge, bridges

# These keep the page small.
_MOST_CELLS = 1400
_FEWEST_DAYS = 14
_MOST_CHARTS = 130

_CLUSTER_SHARE, _CLUSTER_HOURS, _CLUSTER_LEAST = 0.8, 6, 3
_QUIET = (DayStatus.OK, DayStatus.IDLE)


@dataclass(frozen=True)
class Hour:
    start: int
    sent: int
    booked: int
    missing: int


@dataclass
class DayView:
    interface: Interface
    day: date
    anchor: str
    row: Row | None  # None: not judged
    restated: bool = False
    hours: list[Hour] = field(default_factory=list)
    cluster: Row | None = None
    delay: Row | None = None
    bridges: list[Bridge] = field(default_factory=list)


@dataclass
class Calendar:
    days: list[date]
    rows: list[tuple[Interface, list[DayView]]]

    def on(self, day: date) -> list[DayView]:
        return [view for _, views in self.rows for view in views if view.day == day]


def calendar(ledger: sa.Connection, config: Config, interfaces: list[Interface], focus: date, last: date) -> Calendar:
    stored = {interface.id: stored_days(ledger, interface.id) for interface in interfaces}
    reach = min(max(config.lookback // DAY, 1), max(_MOST_CELLS // len(interfaces), _FEWEST_DAYS))
    earliest = min((day for rows in stored.values() for day in rows), default=focus)
    shown = list(days_between(min(max(last - timedelta(days=reach), earliest), focus), last))
    changed = sa.select(restatements.c.interface_id, restatements.c.day).where(
        restatements.c.day >= shown[0].isoformat()
    )
    restated = {(interface_id, day) for interface_id, day in ledger.execute(changed)}
    rows = [
        (
            each,
            [
                DayView(each, day, f"d{number}-{day}", stored[each.id].get(day), (each.id, str(day)) in restated)
                for day in shown
            ],
        )
        for number, each in enumerate(interfaces, 1)
    ]
    busy = [
        (view, view.row) for _, views in rows for view in views if view.row and (view.row["sent"] or view.row["booked"])
    ]
    busy.sort(key=lambda pair: (pair[0].day != focus, pair[1]["status"] in _QUIET, -pair[0].day.toordinal()))
    for view, _ in busy[: max(_MOST_CHARTS, len(interfaces))]:
        query = sa.select(days.c.detail).where(
            days.c.interface_id == view.interface.id, days.c.day == view.day.isoformat()
        )
        _add_detail(view, ledger.execute(query).scalar_one(), config.zone)
    return Calendar(shown, rows)


def _add_detail(view: DayView, detail: Row, zone: tzinfo) -> None:
    counts = {name: Counter[int]() for name in ("sent", "booked", "missing")}
    for hour in detail["hours"]:
        for name, counter in counts.items():
            counter[hour["hour"]] += hour[name]
    starts = range(day_start(view.day, zone), day_end(view.day, zone), HOUR)
    view.hours = [Hour(start, *(counter[start] for counter in counts.values())) for start in starts]
    view.cluster = cluster([hour for hour in detail["hours"] if hour["missing"]])
    view.delay = next(iter(detail["delays"]), None)
    view.bridges = bridges(detail["totals"])


def cluster(hours: list[Row]) -> Row | None:
    """The shortest run of hours that holds most of the missing messages, if it is short."""
    total = sum(hour["missing"] for hour in hours)
    ordered = sorted(hours, key=lambda hour: hour["hour"])
    runs = [ordered[first : last + 1] for first in range(len(ordered)) for last in range(first, len(ordered))]
    most = [run for run in runs if sum(hour["missing"] for hour in run) >= total * _CLUSTER_SHARE]
    if total < _CLUSTER_LEAST:
        return None
    best = min(most, key=lambda run: run[-1]["hour"] - run[0]["hour"])
    if best[-1]["hour"] - best[0]["hour"] >= _CLUSTER_HOURS * HOUR:
        return None
    count = sum(hour["missing"] for hour in best)
    return {"count": count, "total": total, "first": best[0]["first_missing"], "last": best[-1]["last_missing"]}
