"""`recon prune`: removes old events and reports. Daily rows, decisions and the keys of open findings stay.

What is judged as one goes whole or not at all, so that no verdict changes.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import date

from recon.archive.archive import Archive
from recon.archive.catalog import EventSet, Ids, Presence, id_sequences
from recon.config.settings import Interface
from recon.errors import ReconError, UsageError
from recon.flows.pruning import keys_to_keep
from recon.ledger import alerts, catalog, days, decisions, incidents, interfaces, queue, runs
from recon.match.parameters import parameters_for
from recon.match.prunable import prunable
from recon.match.verdicts import Question, judge
from recon.model.clock import DAY, FOREVER, ONE_DAY, day_of, day_start, days_between, now
from recon.model.day import DayDetail
from recon.model.decision import DecisionKind, Signature
from recon.model.keys import logged_key
from recon.model.queue import ResentAttempt
from recon.model.vocabulary import MATCHED, Exit, Match, Side
from recon.read.pruned import EVENT_HASH, KEY_FINGERPRINT, UNIT
from recon.report.publish import remove_report, write_history
from recon.support.duck import Duck
from recon.support.text import counted
from recon.workspace import Workspace

_HASHES = f"""
    select
        day, {EVENT_HASH} as line, instant - instant % {DAY} as instant, vagueness,
        {KEY_FINGERPRINT.format(key="key")} as key,
        case when outcome = 'booked' and key not in (from taken_back) then 'booked' else '' end as outcome"""
# The keys whose last booking was followed by a cancellation, or by a reversal that is no mere refund.
_TAKEN_BACK = """
    create or replace temp table taken_back as
    with undoing as (from {events} where outcome in ('cancelled', 'reversal') and key is not null),
    booked as (
        select key, max(instant) as last_at, sum(distinct abs(value)) as amount, count(distinct instant) as times
        from {events} where outcome = 'booked' and key in (select key from undoing) group by key
    )
    select key
    from undoing join booked using (key)
    where instant >= last_at and not coalesce(outcome = 'reversal' and value <> 0 and abs(value) < amount, false)
    group by key, times
    having count(distinct instant) >= times"""


def prune(workspace: Workspace, before: date, apply: bool) -> list[str]:
    config, ledger = workspace.config, workspace.ledger
    newest = runs.last_reconciliation(ledger)
    if not newest or before > day_of(newest.clock, config.zone):
        raise UsageError("--before must not be after the day of the newest run")
    old_runs = [
        run for run in runs.latest(ledger, None, with_report=True) if run.clock < day_start(before, config.zone)
    ]
    reports = counted(len(old_runs), "report")
    for_flows = keys_to_keep(workspace, before)
    if not apply:
        lines = [_plan(workspace, interface, before, for_flows[interface.id]) for interface in config.interface]
        return [*lines, f"{reports} would go. This is a plan. --apply carries it out."]
    with workspace.recorded("prune", now()) as run:
        ids = id_sequences(run)
        lines = [
            _carry_out(workspace, interface, before, ids, for_flows[interface.id]) for interface in config.interface
        ]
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


def _plan(workspace: Workspace, interface: Interface, before: date, for_flows: Collection[str]) -> str:
    archive = workspace.archive(interface.id)
    _choose(workspace, interface, archive, before, for_flows)
    return f"{interface.label}: {counted(_count(archive, workspace.duck), 'event')} before {before} would go."


def _carry_out(workspace: Workspace, interface: Interface, before: date, ids: Ids, for_flows: Collection[str]) -> str:
    ledger, duck, archive = workspace.ledger, workspace.duck, workspace.archive(interface.id, ids)
    subjects = _choose(workspace, interface, archive, before, for_flows)
    events = _count(archive, duck)
    if state := interfaces.state_of(ledger, interface.id):
        resent = _resent_before_cuts(workspace, interface)
        _keep_totals(workspace, interface, archive, resent, state.clock, before)
        _split(archive, duck, before)
        catalog.save(ledger, archive.catalog)
        interfaces.forget_pruned(ledger, interface.id, subjects, [attempt.id for attempt in resent])
        incidents.forget_cells(ledger, interface.id, before)
        interfaces.save(ledger, replace(state, pruned_before=max(before, state.pruned_before or before)))
    return f"{interface.label}: removed {counted(events, 'event')} before {before}."


def _choose(
    workspace: Workspace, interface: Interface, archive: Archive, before: date, for_flows: Collection[str]
) -> list[str]:
    """Names the table `cuts`, and returns the stored subjects that go."""
    ledger = workspace.ledger
    archive.require_whole()
    gap_days = {
        day for gap in alerts.open_gaps(ledger, interface.id) for day in days_between(gap.first_day, gap.last_day)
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
    needed, stored = interfaces.needed_keys(ledger, interface.id), interfaces.stored_keys(ledger, interface.id)
    chosen = prunable(workspace.matcher(interface, archive, FOREVER), before, [*needed, *for_flows], stored)
    workspace.duck.register("cuts", chosen.cuts)
    return chosen.subjects


def _goes(archive: Archive, event_set: EventSet) -> str:
    """An SQL condition."""
    return _is_cut(archive.catalog.files[event_set.file_id].side)


def _is_cut(side: Side) -> str:
    return f"outcome <> 'unreadable' and exists (from cuts where unit = {UNIT} and instant < {side}_until)"


def _count(archive: Archive, duck: Duck) -> int:
    going = (f"{archive.select(archive.catalog.counted(side)).sql} where {_is_cut(side)}" for side in Side)
    return sum(duck.one(f"select count(*) from {events}") for events in going)


def _resent_before_cuts(workspace: Workspace, interface: Interface) -> list[ResentAttempt]:
    attempts = queue.resent_attempts(workspace.ledger, interface.id)
    keys = {"keys": [logged_key(attempt.key) for attempt in attempts]}
    until = dict(
        workspace.duck.run("select unit, sent_until from cuts where unit in (select unnest($keys::text[]))", keys)
    )
    return [attempt for attempt in attempts if attempt.at < until.get(logged_key(attempt.key), 0)]


def _split(archive: Archive, duck: Duck, before: date) -> None:
    """Leaves in the catalog what stays, and the hashes of what goes."""
    own = archive.catalog
    event_sets = [
        each for each in own.event_sets.values() if each.presence is not Presence.PRUNED and not own.is_lost(each)
    ]
    duck.run(_TAKEN_BACK.format(events=archive.select(own.counted(Side.BOOKED)).sql))
    old_segments = {each.segment for each in event_sets if each.first_day and each.first_day < before}
    for each in (each for each in event_sets if each.segment in old_segments):
        events, withdrawn = archive.select([each]).sql, each.presence is Presence.WITHDRAWN
        if withdrawn and archive.fault(each.segment):
            own.replace_events([each], [])
            continue
        goes = f"coalesce(day < '{before}', false)" if withdrawn else _goes(archive, each)
        staying = duck.batches(f"from {events} where not ({goes}) order by instant")
        own.replace_events([each], archive.copy(each, each.presence, staying))
        if not withdrawn:
            own.add_events(archive.copy(each, Presence.PRUNED, duck.batches(f"{_HASHES} from {events} where {goes}")))


def _keep_totals(
    workspace: Workspace,
    interface: Interface,
    archive: Archive,
    resent: Sequence[ResentAttempt],
    clock: int,
    before: date,
) -> None:
    """A day is matched again when one of its remaining keys changes. What went is then added from here."""
    ledger = workspace.ledger
    old_days = [row.day for row in days.rows_of(ledger, interface.id, last=before - ONE_DAY)]
    is_latest = interface.match is Match.LATEST
    going = [
        copy
        for each in archive.catalog.counted(Side.SENT if is_latest else None)
        if each.first_day and each.first_day < before
        for copy in archive.copy(
            each,
            each.presence,
            workspace.duck.batches(f"from {archive.select([each]).sql} where {_goes(archive, each)}"),
        )
    ]
    if not (going and old_days):
        return
    matcher = replace(workspace.matcher(interface, archive, clock), event_sets=going, resent=resent)
    parameters = parameters_for(workspace.config, interface, clock)
    verdicts = judge(matcher, Question(days=old_days, parameters=parameters, narrow=False))
    earlier, shares = days.pruned_details(ledger, interface.id), {}
    for day, judged in verdicts.details.items():
        share, detail = earlier.get(day, DayDetail()), _as_superseded(judged) if is_latest else judged
        shares[day] = DayDetail(totals=share.totals + detail.totals, hours=share.hours + detail.hours)
    days.save_pruned(ledger, interface.id, shares)


def _as_superseded(detail: DayDetail) -> DayDetail:
    """A key that was updated again on a later day counts as booked."""
    totals = (replace(each, verdict=MATCHED, withheld=False, booked=each.sent, late=0) for each in detail.totals)
    hours = (replace(each, booked=each.sent, missing=0) for each in detail.hours)
    return DayDetail(totals=tuple(totals), hours=tuple(hours))
