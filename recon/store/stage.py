"""Enters one interface's results in the ledger. The caller commits."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from datetime import date
from functools import partial

import pyarrow as pa
import sqlalchemy as sa

from recon.archive.catalog import Catalog, instant_span
from recon.config.settings import Interface
from recon.ledger import days, findings, interfaces, results
from recon.ledger.catalog import replace_statuses
from recon.match.plan import Plan
from recon.match.stage import Matched
from recon.match.verdicts import Verdicts
from recon.model.day import DayRow
from recon.model.run import InterfaceState, Moment
from recon.model.vocabulary import FindingState
from recon.read.task import Changes, ReadTask
from recon.store.days import store_days
from recon.store.findings import store_unseen
from recon.store.queue import queued_messages
from recon.store.rows import MANY_ROWS, ready_to_store
from recon.support.duck import Duck


def store(
    ledger: sa.Connection, duck: Duck, task: ReadTask, catalog: Catalog, changes: Changes, plan: Plan, matched: Matched
) -> InterfaceState:
    interface, moment = task.interface, Moment(task.run, task.clock)
    replace_statuses(ledger, interface.id, [source.status for source in changes.sources])
    days.mark_stale(ledger, interface.id, plan.postponed)
    if plan.to_drop:
        _drop_days(ledger, interface.id, plan)
    store_unseen(ledger, interface.id, moment, matched.unseen)
    findings.change_state(ledger, matched.healed, FindingState.HEALED, moment)
    if matched.verdicts and not plan.source_failed:
        _store_verdicts(ledger, duck, task, plan, matched.verdicts)
    if matched.verdicts:
        store_days(ledger, interface, task.run, task.clock, plan, matched.verdicts, matched.first_day)
    if not plan.source_failed:
        was_final = {day for day, row in plan.stored.days.items() if row.final} & plan.covered
        days.set_final(ledger, interface.id, plan.final - was_final, final=True)
        days.set_final(ledger, interface.id, was_final - plan.final, final=False)  # `grace` has grown
    rows = days.refresh(ledger, interface.id, plan.first_day, plan.last_day)
    state = _state(interface, task.clock, catalog, plan, rows)
    interfaces.save(ledger, state)
    return state


def _store_verdicts(ledger: sa.Connection, duck: Duck, task: ReadTask, plan: Plan, verdicts: Verdicts) -> None:
    interface = task.interface
    found = ready_to_store(duck, interface.id, verdicts.findings)
    messages = partial(queued_messages, duck, task.config, interface, verdicts.queue)
    with ExitStack() as stack:
        ready: Callable[[], pa.Table] = messages
        if len(verdicts.queue) >= MANY_ROWS:  # the ledger keeps only one core busy
            stack.enter_context(duck.on_one_core())
            ready = stack.enter_context(ThreadPoolExecutor(1)).submit(messages).result
        results.save_findings(ledger, interface.id, Moment(task.run, task.clock), found)
    results.replace_queue(ledger, interface.id, plan.review, ready())


def _drop_days(ledger: sa.Connection, interface_id: str, plan: Plan) -> None:
    # Nothing could bring back a pruned day's row. Findings stay too: a new `start` is no evidence.
    pruned_before = (plan.stored.state and plan.stored.state.pruned_before) or date.min
    days.remove(ledger, interface_id, {day for day in plan.to_drop if day >= pruned_before})
    days.mark_settled(ledger, interface_id, plan.to_drop)  # no run covers them, so none could
    results.empty_queue(ledger, interface_id, plan.to_drop)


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
    criteria = plan.criteria
    return replace(
        state, complete_clock=clock, missing_before=criteria.missing_before, sent_known_until=criteria.sent_known_until
    )
