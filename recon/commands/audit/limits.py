"""What the audit cannot know, and of which days."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from itertools import groupby

from recon.archive.catalog import Catalog, day_span
from recon.commands.audit.month import Month
from recon.config.settings import Interface
from recon.ledger import days, interfaces
from recon.model.clock import day_of, days_between, now
from recon.model.day import DayRow
from recon.model.listed import Listed
from recon.workspace import Workspace


class Limit(StrEnum):
    BEFORE_DATA = "before_data"
    NOT_READ = "not_read"  # no run has read every source since the day ended
    NOT_JUDGED = "not_judged"
    PROVISIONAL = "provisional"  # judged, and the next run may judge it otherwise
    PRUNED = "pruned"
    GAP = "gap"
    WITHDRAWN = "withdrawn"


@dataclass(frozen=True)
class Reach:
    """The days that recon has seen of one interface."""

    first_day: date  # with any data
    pruned_before: date
    read_before: date  # earlier days had ended when every source was last read
    last_run_day: date | None
    today: date
    rows: dict[date, DayRow]


def reach_of(workspace: Workspace, interface: Interface, catalog: Catalog) -> Reach:
    zone, state = workspace.config.zone, interfaces.state_of(workspace.ledger, interface.id)
    rows = {row.day: row for row in days.rows_of(workspace.ledger, interface.id)}
    # `start` gives rows to days before the first event, and pruning may leave nothing but the rows.
    with_data = [day for day, row in rows.items() if row.sent or row.booked]
    with_data += day_span(catalog.event_sets.values()) or ()
    return Reach(
        first_day=min(with_data, default=date.max),
        pruned_before=(state and state.pruned_before) or date.min,
        read_before=day_of(state.complete_clock, zone) if state and state.complete_clock else date.min,
        last_run_day=day_of(state.clock, zone) if state else None,
        today=day_of(now(), zone),
        rows=rows,
    )


def limits_of(reach: Reach, month: Month) -> Iterator[Listed]:
    """One row for each run of days with the same limit."""
    for limit, run in groupby(days_between(month.first_day, month.last_day), lambda day: _limit_of(day, reach)):
        if limit:
            own = list(run)
            yield {"limit": limit.value, "first_day": own[0].isoformat(), "last_day": own[-1].isoformat()}


def _limit_of(day: date, reach: Reach) -> Limit | None:
    row = reach.rows.get(day)
    if day >= reach.read_before:
        return Limit.NOT_READ
    if day < reach.first_day:
        return Limit.BEFORE_DATA
    if row is None:
        return Limit.NOT_JUDGED
    if day < reach.pruned_before:
        return Limit.PRUNED
    return Limit.PROVISIONAL if row.stale or row.source_failed or not row.final else None


def knows_transit(reach: Reach, month: Month) -> bool:
    """It is counted from the events, so the month must have them to its end."""
    is_pruned = max(month.first_day, reach.first_day) < reach.pruned_before
    return reach.first_day <= month.last_day < reach.read_before and not is_pruned
