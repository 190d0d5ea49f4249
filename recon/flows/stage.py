"""Runs after every interface is stored: finds what is stuck, names origins, and counts the funnel."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import date
from itertools import pairwise

import sqlalchemy as sa

from recon.config.settings import Config, Flow
from recon.flows.journeys import Journeys, Reconciled, follow, grace_over_before
from recon.flows.origins import Followed, store_origins
from recon.flows.stuck import can_judge, store_stuck
from recon.ledger import days
from recon.model.clock import days_between
from recon.model.day import FlowDay
from recon.model.keys import logged_key


def follow_flows(ledger: sa.Connection, config: Config, reconciled: Mapping[str, Reconciled]) -> None:
    """`reconciled` is by the id of the interface."""
    days.keep_only_flows(ledger, [config.flow_id(flow) for flow in config.flow])
    followed = []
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
        chosen: set[date] = set()
        origins = None
        if len(steps) == len(flow.steps):
            first, last = min(each.plan.looks_back_to for each in steps), steps[0].plan.last_day
            if chosen := {day for day in due if first <= day <= last}:
                journeys = _judge(ledger, flow, steps, chosen)
                rows |= _flow_days(journeys, steps, {day: rows[day] for day in chosen})
                origins = journeys.origins
            before_start = (day for day in due if all(day < each.plan.start for each in steps) and day not in chosen)
            rows |= {day: _empty(flow_id, day) for day in before_start}
        days.save_flow_days(ledger, rows.values())
        spans = [own[day] for own in (stored, rows) for day in chosen if day in own]
        reached = {day for row in spans for day in days_between(row.first_day, row.last_day)}
        unfollowed = [row for day, row in (stored | rows).items() if day not in chosen]
        followed.append(Followed(flow, steps, origins, reached, unfollowed))
    store_origins(ledger, config, followed)


def judged_until(config: Config, reconciled: Mapping[str, Reconciled]) -> dict[str, int]:
    """For each step whose next one is in this run: its later bookings cannot be stuck yet."""
    return {
        earlier.id: grace_over_before(flow, reconciled[later.id])
        for flow in config.flow
        for earlier, later in pairwise(config.steps(flow))
        if later.id in reconciled
    }


def _empty(flow_id: str, day: date) -> FlowDay:
    return FlowDay(flow_id=flow_id, day=day, first_day=day, last_day=day)


def _touches(row: FlowDay, changed: set[date]) -> bool:
    return not changed.isdisjoint(days_between(row.first_day, row.last_day))


def _judge(ledger: sa.Connection, flow: Flow, steps: Sequence[Reconciled], chosen: Collection[date]) -> Journeys:
    known = [days.stuck_findings(ledger, step.interface.id, chosen) for step in steps]
    journeys = follow(flow, steps, chosen, [[logged_key(each.key or "") for each in own] for own in known])
    for number in range(len(steps) - 1):
        store_stuck(ledger, journeys, number, steps, chosen, known[number])
    return journeys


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
