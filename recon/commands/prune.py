"""`recon prune`: removes old events and reports. Daily rows, decisions and the keys of open findings stay.

A key goes whole or not at all, so that no verdict changes.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import date

import pyarrow as pa

from recon.archive.archive import Archive
from recon.archive.catalog import EventSet, Presence, id_sequence
from recon.config.settings import Interface
from recon.errors import ReconError, UsageError
from recon.ledger import catalog, days, decisions, interfaces, metrics, pruning, runs
from recon.match.answers import has_answers
from recon.match.criteria import criteria_for
from recon.match.matcher import Premises
from recon.model.clock import DAY, FOREVER, ONE_DAY, day_of, day_start, days_between, now
from recon.model.day import DayDetail
from recon.model.decision import DecisionKind, Signature
from recon.model.vocabulary import Exit
from recon.read.pruned import ANSWER, EVENT_HASH, UNIT
from recon.report.publish import remove_report, write_history
from recon.support.duck import Duck
from recon.support.safe_text import counted
from recon.workspace import Workspace

_HASHES = f"select day, {EVENT_HASH} as line, instant - instant % {DAY} as instant, vagueness, '' as outcome"
_GOES = f"{UNIT} is not null and outcome <> 'unreadable' and {UNIT} in (select key from pruned_keys)"


def prune(workspace: Workspace, before: date, apply: bool) -> list[str]:
    config, ledger = workspace.config, workspace.ledger
    newest = runs.last_reconciliation(ledger)
    if not newest or before > day_of(newest.clock, config.zone):
        raise UsageError("--before must not be after the day of the newest run")
    old_runs = [
        run for run in runs.latest(ledger, None, with_report=True) if run.clock < day_start(before, config.zone)
    ]
    reports = counted(len(old_runs), "report")
    if not apply:
        lines = [_plan(workspace, interface, before) for interface in config.interface]
        return [*lines, f"{reports} would go. This is a plan. --apply carries it out."]
    with workspace.recorded("prune", now()) as run:
        ids = id_sequence(run)
        lines = [_carry_out(workspace, interface, before, ids) for interface in config.interface]
        lines.append(f"Removed {reports}.")
        signature = Signature(user=runs.user_name(), at=now(), reason=None)
        decisions.add(ledger, [signature.decision(DecisionKind.PRUNE, None, f"before {before}")])
        ledger.commit()
        workspace.sweep()
        for old in old_runs:
            remove_report(config, old.report or "")
            runs.set_report(ledger, old.id, None)
        write_history(workspace)
        runs.append_output(ledger, run, lines)
        runs.finish(ledger, run, Exit.CLEAN)
        ledger.commit()
    return lines


def _plan(workspace: Workspace, interface: Interface, before: date) -> str:
    events = _choose_keys(workspace, interface, workspace.archive(interface.id), before)
    return f"{interface.label}: {counted(events, 'event')} before {before} would go."


def _carry_out(workspace: Workspace, interface: Interface, before: date, ids: Iterator[int]) -> str:
    ledger, duck, archive = workspace.ledger, workspace.duck, workspace.archive(interface.id, ids)
    events = _choose_keys(workspace, interface, archive, before)
    if state := interfaces.state_of(ledger, interface.id):
        duck.register("stored", pa.table({"key": pa.array(pruning.stored_keys(ledger, interface.id), pa.string())}))
        keys = {key for (key,) in duck.run("select key from stored semi join pruned_keys using (key)")}
        going = _split(archive, duck, before)
        _keep_totals(workspace, interface, archive, going, keys, state.clock, before)
        catalog.save(ledger, archive.catalog)
        pruning.forget(ledger, interface.id, keys)
        interfaces.save(ledger, replace(state, pruned_before=max(before, state.pruned_before or before)))
    return f"{interface.label}: removed {counted(events, 'event')} before {before}."


def _choose_keys(workspace: Workspace, interface: Interface, archive: Archive, before: date) -> int:
    """Fills the table `pruned_keys`, and returns how many events they have."""
    ledger, duck = workspace.ledger, workspace.duck
    archive.require_whole()
    gap_days = {
        day for gap in metrics.open_gaps(ledger, interface.id) for day in days_between(gap.first_day, gap.last_day)
    }
    for row in days.rows_of(ledger, interface.id, last=before - ONE_DAY):
        if row.day in gap_days or (row.withheld_keys and gap_days) or (row.final and row.pending > row.withheld_keys):
            raise ReconError(
                f"{interface.label}: {row.day} waits for records that have not arrived. Deliver them, or"
                " `recon close` their gap, and `recon run`; or prune less"
            )
        if row.stale or not row.final:
            raise ReconError(
                f"{interface.label}: {row.day} is not finally judged. Run `recon run` first, or prune less"
            )
    duck.register("needed", pa.table({"key": pa.array(pruning.needed_keys(ledger, interface.id), pa.string())}))
    duck.run(
        f"create or replace temp table pruned_keys as select key, count(*) as events"
        f" from {archive.select(archive.catalog.counted()).sql}"
        " where key not in (select key from needed) and outcome <> 'unreadable' and key is not null"
        f" group by key having max(day) < '{before}'"
    )
    if has_answers(archive.catalog.counted()):
        _choose_answers(duck, workspace.matcher(interface, archive, FOREVER).answers_before(before), before)
    return int(duck.one("select coalesce(sum(events), 0) from pruned_keys"))


def _choose_answers(duck: Duck, answers: pa.Table, before: date) -> None:
    """A request and its answers go together or not at all. One answer may hold several keys, and one key several."""
    duck.register("given", answers)
    duck.run(f"create or replace temp table answers as select {ANSWER} as answer, day, key from given")
    staying = f"from answers where day >= '{before}' or coalesce(key not in (select key from pruned_keys), true)"
    held = f"select key from answers where answer in (select answer {staying})"
    while duck.one(f"delete from pruned_keys where key in ({held})"):
        pass
    duck.run(
        f"insert into pruned_keys select answer, 1 from (select answer from answers except select answer {staying})"
    )


def _split(archive: Archive, duck: Duck, before: date) -> list[EventSet]:
    """Leaves in the catalog what stays, and returns the counted events that go."""
    catalog, going = archive.catalog, []
    event_sets = [
        each
        for each in catalog.event_sets.values()
        if each.presence is not Presence.PRUNED and not catalog.is_lost(each)
    ]
    old_segments = {each.segment for each in event_sets if each.first_day and each.first_day < before}
    for each in (each for each in event_sets if each.segment in old_segments):
        events, withdrawn = archive.select([each]).sql, each.presence is Presence.WITHDRAWN
        archive.catalog.drop([each])
        if withdrawn and archive.fault(each.segment):
            continue
        goes = f"coalesce(day < '{before}', false)" if withdrawn else _GOES
        staying = duck.batches(f"from {events} where not ({goes}) order by instant")
        archive.catalog.put(*archive.copy(each, each.presence, staying))
        if not withdrawn:
            going += archive.copy(each, each.presence, duck.batches(f"from {events} where {goes}"))
            archive.catalog.put(
                *archive.copy(each, Presence.PRUNED, duck.batches(f"{_HASHES} from {events} where {goes}"))
            )
    return going


def _keep_totals(
    workspace: Workspace,
    interface: Interface,
    archive: Archive,
    going: list[EventSet],
    keys: Collection[str],
    clock: int,
    before: date,
) -> None:
    """A day is matched again when one of its remaining keys changes. What went is then added from here."""
    ledger = workspace.ledger
    old_days = [row.day for row in days.rows_of(ledger, interface.id, last=before - ONE_DAY)]
    if not (going and old_days):
        return
    matcher = workspace.matcher(interface, archive, clock)
    matcher = replace(matcher, resent=[attempt for attempt in matcher.resent if attempt.key in keys])
    criteria = criteria_for(workspace.config, interface, clock)
    verdicts = matcher.verdicts(old_days, going, criteria, Premises(), narrow=False)
    earlier, shares = days.pruned_details(ledger, interface.id), {}
    for day, detail in verdicts.details.items():
        share = earlier.get(day, DayDetail())
        shares[day] = DayDetail(totals=share.totals + detail.totals, hours=share.hours + detail.hours)
    days.save_pruned(ledger, interface.id, shares)
