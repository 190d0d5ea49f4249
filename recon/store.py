"""Enters one interface's results in the ledger. The caller commits."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

import pyarrow as pa
import sqlalchemy as sa

from recon.archive.catalog import Catalog, instant_span
from recon.config.settings import Interface
from recon.ledger import days, findings, interfaces, queue, results
from recon.ledger.catalog import replace_statuses
from recon.ledger.rows import as_stored
from recon.match.day_sums import Newest
from recon.match.plan import Plan
from recon.match.stage import Matched
from recon.match.verdicts import Verdicts
from recon.model.day import DayDetail, DayRow, Restatement, Total, figures_of, last_booked_of
from recon.model.finding import Finding
from recon.model.keys import finding_id
from recon.model.run import InterfaceState, Moment
from recon.model.vocabulary import MATCHED, PENDING, FindingState, Kind, Match, Side
from recon.read.task import Changes, ReadTask
from recon.retry.called_off import mark_called_off
from recon.retry.causes import with_causes

_OF_A_SOURCE_FINDING = (
    *("id", "kind", "key", "day", "first_day", "last_day", "side", "file_id"),
    *("line", "lines", "reason", "text", "attempts", "bookings"),
)


def store(
    ledger: sa.Connection, task: ReadTask, catalog: Catalog, changes: Changes, plan: Plan, matched: Matched
) -> None:
    interface, moment = task.interface, Moment(task.run, task.clock)
    replace_statuses(ledger, interface.id, [source.status for source in changes.sources])
    days.mark_stale(ledger, interface.id, plan.postponed)
    if plan.to_drop:
        _drop_days(ledger, interface.id, plan)
    _store_source_findings(ledger, interface.id, moment, matched.source_findings)
    findings.change_state(ledger, matched.healed, FindingState.HEALED, moment)
    if matched.verdicts and not plan.source_failed:
        _store_verdicts(ledger, task, plan, matched.verdicts)
    if matched.verdicts:
        _store_days(ledger, interface, task.run, task.clock, plan, matched.verdicts, matched.first_day)
    if not plan.source_failed:
        was_final = {day for day, row in plan.stored.days.items() if row.final} & plan.covered
        days.set_final(ledger, interface.id, plan.final - was_final, final=True)
        days.set_final(ledger, interface.id, was_final - plan.final, final=False)  # `grace` has grown
    rows = days.refresh(ledger, interface.id, plan.first_day, plan.last_day)
    interfaces.save(ledger, _state(interface, task.clock, catalog, plan, rows))
    mark_called_off(ledger, task.config, interface)


def store_vanished(ledger: sa.Connection, task: ReadTask, plan: Plan, found: pa.Table, healed: Sequence[str]) -> None:
    """After `store`, which has written the daily rows."""
    if not (len(found) or healed):
        return
    interface_id, moment = task.interface.id, Moment(task.run, task.clock)
    if len(found):
        results.save_findings(ledger, interface_id, moment, with_ids(interface_id, found))
    findings.change_state(ledger, healed, FindingState.HEALED, moment)
    final = {day for day, row in plan.stored.days.items() if row.final}
    days.count_findings(ledger, interface_id, Kind.VANISHED, final, moment)
    days.refresh(ledger, interface_id, plan.first_day, plan.last_day)


def _store_verdicts(ledger: sa.Connection, task: ReadTask, plan: Plan, verdicts: Verdicts) -> None:
    interface = task.interface
    results.save_findings(ledger, interface.id, Moment(task.run, task.clock), with_ids(interface.id, verdicts.findings))
    messages = with_ids(interface.id, with_causes(task.config, interface, verdicts.queue)).drop_columns("kind")
    results.replace_queue(ledger, interface.id, plan.reviewed, messages)
    queue.add_disproofs(
        ledger, interface.id, [(row["key"], row["booked_at"]) for row in verdicts.disproofs.to_pylist()]
    )


def _drop_days(ledger: sa.Connection, interface_id: str, plan: Plan) -> None:
    # Nothing could bring back a pruned day's row. Findings stay too: a new `start` is no evidence.
    pruned_before = (plan.stored.state and plan.stored.state.pruned_before) or date.min
    days.remove(ledger, interface_id, {day for day in plan.to_drop if day >= pruned_before})
    days.mark_settled(ledger, interface_id, plan.to_drop)  # no run covers them, so none could
    results.replace_queue(ledger, interface_id, plan.to_drop, pa.table({}))


def _state(interface: Interface, clock: int, catalog: Catalog, plan: Plan, rows: Sequence[DayRow]) -> InterfaceState:
    first = InterfaceState(id=interface.id, name=interface.name, direction=interface.direction, clock=clock)
    span = instant_span(catalog.counted())
    state = replace(
        plan.stored.state or first,
        name=interface.name,
        direction=interface.direction,
        clock=clock,
        settings_hash=plan.settings_hash,
        resends_seen=plan.resends_seen,
        first_event=span[0] if span else None,
        last_sent=max((row.newest_attempt for row in rows if row.newest_attempt), default=None),
        last_booked=max((row.newest_booking for row in rows if row.newest_booking), default=None),
    )
    if plan.source_failed:
        return state
    parameters = plan.parameters
    return replace(
        state,
        complete_clock=clock,
        missing_before=parameters.missing_before,
        sent_known_until=parameters.sent_known_until,
    )


def _store_source_findings(ledger: sa.Connection, interface_id: str, moment: Moment, found: Sequence[Finding]) -> None:
    rows = as_stored(list(found))
    table = pa.table({name: [row[name] for row in rows] for name in _OF_A_SOURCE_FINDING})
    results.save_findings(ledger, interface_id, moment, table)


def with_ids(interface_id: str, rows: pa.Table) -> pa.Table:
    """For findings and queued messages. They come in the order of their ids, in which an index grows fastest."""
    subjects = zip(rows["kind"].to_numpy(), rows["key"].to_numpy(), strict=True)
    ids = pa.array([finding_id(interface_id, kind, key) for kind, key in subjects], pa.string())
    return rows.append_column("id", ids).sort_by("id")


def _store_days(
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
            times = times.later(Newest(old.newest_attempt, old.newest_booking))
        row = _row(interface, day, detail, times, plan.source_failed)
        if old:
            row = replace(row, final=old.final, status=old.status, last_success=old.last_success)
            row = replace(row, stuck=old.stuck, vanished=old.vanished)
        if old and day < pruned_before and interface.match is Match.LATEST:
            row = replace(row, late=old.late)  # the bookings that would tell are gone
        if old and old.final and row.figures.restates(old.figures):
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
        by_day[max(day, start)] = times.later(by_day.get(max(day, start), Newest()))
    return by_day
