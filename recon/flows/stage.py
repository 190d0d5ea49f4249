"""Runs after every interface is stored: finds what is stuck, names origins, and counts the funnel."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import date

import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy as sa

from recon.config.settings import Config, Flow
from recon.flows.journeys import Journeys, Reconciled, follow
from recon.flows.stuck import can_judge, store_stuck
from recon.ledger import days
from recon.model.clock import days_between
from recon.model.day import FlowDay
from recon.model.keys import logged_key, members_of


def follow_flows(ledger: sa.Connection, config: Config, reconciled: Mapping[str, Reconciled]) -> None:
    """`reconciled` is by the id of the interface."""
    days.keep_only_flows(ledger, [config.flow_id(flow) for flow in config.flow])
    for flow in config.flow:
        flow_id = config.flow_id(flow)
        steps = [reconciled[each.id] for each in config.steps(flow) if each.id in reconciled]
        stored = {row.day: row for row in days.flow_days_of(ledger, flow_id)}
        changed = {day for each in steps for day in each.plan.to_match | each.plan.postponed | each.plan.to_drop}
        changed |= {row.day for each in steps for row in days.rows_of(ledger, each.interface.id)} - stored.keys()
        due = changed | {day for day, row in stored.items() if row.loose or _touches(row, changed)}
        due |= {day for each in steps for day in days.days_with_open_stuck(ledger, each.interface.id)}
        # What this run leaves out stays loose, so a later one takes it up.
        rows = {day: replace(stored.get(day) or _empty(flow_id, day), loose=True, undecided=True) for day in due}
        if len(steps) == len(flow.steps):
            first, last = min(each.plan.looks_back_to for each in steps), steps[0].plan.last_day
            if chosen := {day for day in due if first <= day <= last}:
                rows |= _judge(ledger, flow, steps, {day: rows[day] for day in chosen}, changed)
            before_start = (day for day in due if all(day < each.plan.start for each in steps) and day not in chosen)
            rows |= {day: _empty(flow_id, day) for day in before_start}
        days.save_flow_days(ledger, rows.values())


def _empty(flow_id: str, day: date) -> FlowDay:
    return FlowDay(flow_id=flow_id, day=day, first_day=day, last_day=day)


def _touches(row: FlowDay, changed: set[date]) -> bool:
    return not changed.isdisjoint(days_between(row.first_day, row.last_day))


def _judge(
    ledger: sa.Connection,
    flow: Flow,
    steps: Sequence[Reconciled],
    old: Mapping[date, FlowDay],
    changed: Collection[date],
) -> dict[date, FlowDay]:
    known = [days.stuck_findings(ledger, step.interface.id, old) for step in steps]
    journeys = follow(flow, steps, old, [[logged_key(each.key or "") for each in own] for own in known])
    for number in range(len(steps) - 1):
        store_stuck(ledger, journeys, number, steps, old, known[number])
    rows = _flow_days(journeys, steps, old)
    reached = {day for row in rows.values() for day in days_between(row.first_day, row.last_day)}
    _store_origins(ledger, journeys, steps, reached, changed)
    return rows


def _flow_days(journeys: Journeys, steps: Sequence[Reconciled], old: Mapping[date, FlowDay]) -> dict[date, FlowDay]:
    spans = {row["day"]: row for row in journeys.spans.to_pylist()}
    counts = {(row["day"], row["step"]): row for row in journeys.funnel.to_pylist()}
    is_whole = all(map(can_judge, steps, steps[1:]))
    pruned_before = max(step.task.pruned_before or date.min for step in steps)
    rows = {}
    for day, was in old.items():
        row = replace(_empty(was.flow_id, day), **spans.get(day, {}))
        if day < pruned_before:  # most of its records are gone
            row = replace(row, sent=was.sent, booked=was.booked)
        elif (day, 0) in counts and day >= steps[0].plan.start:
            own = [counts.get((day, number), {"sent": 0, "booked": 0}) for number in range(len(steps))]
            row = replace(row, sent=tuple(each["sent"] for each in own), booked=tuple(each["booked"] for each in own))
        rows[day] = row if is_whole else replace(row, loose=True, undecided=True)
    return rows


def _store_origins(
    ledger: sa.Connection,
    journeys: Journeys,
    steps: Sequence[Reconciled],
    reached: Collection[date],
    changed: Collection[date],
) -> None:
    found = [
        (number, finding, members_of(finding.key or ""))
        for number, step in enumerate(steps[1:], 1)
        for finding in days.key_findings(ledger, step.interface.id, reached)
    ]
    asked = pa.array([member for _, _, members in found for member in members], pa.string())
    rows = journeys.origins.filter(pc.is_in(journeys.origins["subject"], asked)).to_pylist()
    origins = {(row["step"], row["subject"]): row["origin"] for row in rows}
    new = {}
    for number, finding, members in found:
        own = [origins[number, member] for member in members if (number, member) in origins]
        if finding.origin and finding.day not in changed:  # it may also have come from a day that was not followed
            own.append(finding.origin)
        if own and min(own) != finding.origin:
            new[finding.id] = min(own)
    days.set_origins(ledger, new)
