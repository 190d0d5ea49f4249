"""Turns what was matched into daily rows, and keeps a final day's old figures."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date

import sqlalchemy as sa

from recon.config.settings import Interface
from recon.ledger import days
from recon.match.plan import Plan
from recon.match.verdicts import Newest, Verdicts
from recon.model.day import DayDetail, DayRow, Restatement, Total, figures_of, last_booked_of
from recon.model.vocabulary import MATCHED, PENDING, Side


def store_days(
    ledger: sa.Connection, interface: Interface, run: int, clock: int, plan: Plan, verdicts: Verdicts, start: date
) -> None:
    newest, pruned = _newest_from(start, verdicts.newest), days.pruned_details(ledger, interface.id)
    pruned_before = (plan.stored.state and plan.stored.state.pruned_before) or date.min
    rows, restated = [], []
    for day in sorted(plan.to_match):
        detail, times, old = (
            verdicts.details.get(day, DayDetail()),
            newest.get(day, Newest()),
            plan.stored.days.get(day),
        )
        if plan.source_failed:
            detail = _without_new_differences(detail)
        if old and day in pruned:
            detail = replace(detail, totals=pruned[day].totals + detail.totals, hours=pruned[day].hours + detail.hours)
        if old and day < pruned_before:  # also where only bookings went, which count on other days
            times = _later(times, Newest(old.newest_attempt, old.newest_booking))
        row = _row(interface, day, detail, times, plan.source_failed)
        if old:
            row = replace(row, final=old.final, status=old.status, last_success=old.last_success, stuck=old.stuck)
        if old and old.final and old.figures != row.figures:
            restated.append(
                Restatement(interface_id=interface.id, day=day, run=run, clock=clock, was=old.figures, now=row.figures)
            )
        rows.append((row, detail))
    days.save(ledger, rows, restated)


def _row(interface: Interface, day: date, detail: DayDetail, newest: Newest, source_failed: bool) -> DayRow:
    figures = figures_of(detail.totals, interface.adds_values(Side.SENT), interface.adds_values(Side.BOOKED))
    return DayRow(
        interface_id=interface.id,
        day=day,
        withheld_keys=sum(total.keys for total in detail.totals if total.withheld),
        last_booked=last_booked_of(detail.totals),
        newest_attempt=newest.attempt,
        newest_booking=newest.booking,
        last_hour=max((hour.hour for hour in detail.hours), default=None),
        source_failed=source_failed,
        stale=source_failed,
        **vars(figures),
    )


def _without_new_differences(detail: DayDetail) -> DayDetail:
    """While a source has failed, the findings that stand are counted, and every other difference waits."""

    def waiting(total: Total) -> Total:
        stands = total.withheld  # its verdict was given
        return replace(total, withheld=False, verdict=total.verdict if stands or total.verdict == MATCHED else PENDING)

    hours = tuple(replace(hour, missing=0) for hour in detail.hours)
    return replace(detail, totals=tuple(map(waiting, detail.totals)), hours=hours)


def _newest_from(start: date, newest: Mapping[date, Newest]) -> dict[date, Newest]:
    """The first day also answers for the time before it."""
    by_day: dict[date, Newest] = {}
    for day, times in newest.items():
        by_day[max(day, start)] = _later(times, by_day.get(max(day, start), Newest()))
    return by_day


def _later(one: Newest, other: Newest) -> Newest:
    attempt = max(filter(None, (one.attempt, other.attempt)), default=None)
    return Newest(attempt, max(filter(None, (one.booking, other.booking)), default=None))
