"""How far each interface has been judged, which history is whose, and joining and pruning histories."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import count
from typing import Any

import sqlalchemy as sa

from recon.config.settings import Config, Interface
from recon.ledger import days, tables
from recon.ledger.findings import IS_ABOUT_SOURCE
from recon.ledger.queue import queued
from recon.ledger.rows import OWNER, all_records, as_stored, chunks, first_record, upsert
from recon.ledger.tables import alerts, decisions, findings, interfaces, queue, resends
from recon.model.decision import DecisionKind
from recon.model.keys import finding_id, stable_id
from recon.model.run import InterfaceState
from recon.model.vocabulary import AlertState, FindingState, Kind

_BY_ID = sa.select(interfaces).where(interfaces.c.id == OWNER)
_IDS = sa.select(interfaces.c.id)


def state_of(connection: sa.Connection, interface_id: str) -> InterfaceState | None:
    """Nothing before its first run."""
    return next(iter(all_records(connection, InterfaceState, _BY_ID, owner=interface_id)), None)


def all_states(connection: sa.Connection) -> list[InterfaceState]:
    """Also of those that are no longer configured."""
    return all_records(connection, InterfaceState, sa.select(interfaces))


def unconfigured_states(connection: sa.Connection, config: Config) -> list[InterfaceState]:
    others = set(connection.scalars(_IDS)) - {each.id for each in config.interface}
    return [each for each in all_states(connection) if each.id in others] if others else []


def save(connection: sa.Connection, state: InterfaceState) -> None:
    upsert(connection, interfaces, [as_stored(state)])


def attach_histories(connection: sa.Connection, config: Config) -> None:
    """Gives each interface the id of the history that is stored under its name, or else of the one that it claims.

    A run stores a claimed history under the new name, so `formerly` is not needed afterwards.
    """
    states = all_states(connection)
    by_name, taken = {(each.name, each.direction): each.id for each in states}, {each.id for each in states}
    for interface in config.interface:
        claimed = claimed_history(connection, interface)
        stored = by_name.get((interface.name, interface.direction)) or (claimed and claimed.id)
        interface.continue_history(stored or _unused_id(interface, taken))


def claimed_history(connection: sa.Connection, interface: Interface) -> InterfaceState | None:
    """The one that is still stored under the name in `formerly`."""
    if interface.formerly is None:
        return None
    named = interfaces.c.name == interface.formerly.name, interfaces.c.direction == interface.formerly.direction
    return first_record(connection, InterfaceState, sa.select(interfaces).where(*named))


def _unused_id(interface: Interface, taken: set[str]) -> str:
    """A history that was renamed has taken the id of its first name along."""
    if (usual := stable_id(interface.name, interface.direction)) not in taken:
        return usual
    return next(other for number in count() if (other := stable_id(usual, number)) not in taken)


# Joins the ledger's rows of two histories of one interface.

_MOVED = (
    *(tables.files, tables.readings, tables.event_sets, tables.segments, tables.gaps, tables.days),
    *(tables.restatements, findings, tables.decisions, tables.resends, tables.disproofs, tables.incidents, alerts),
)
_REFERENCES = (tables.finding_changes.c.finding_id, tables.decisions.c.subject, tables.polls.c.message_id)


def merge_histories(
    connection: sa.Connection, old: InterfaceState, new: InterfaceState, same_files: Mapping[int, int], clock: int
) -> None:
    """`old` takes in `new`, and keeps its ids. `same_files` has, for a file of `new`, its id in `old`."""
    _merge_key_findings(connection, old.id, new.id)
    _drop_repeated_days(connection, old.id, new.id)
    _resolve_repeated_alerts(connection, old.id, new.id, clock)
    join_files(connection, same_files)
    for table in _MOVED:
        connection.execute(table.update().where(table.c.interface_id == new.id).values(interface_id=old.id))
    for table in (queue, tables.sources):  # the run makes them anew
        connection.execute(table.delete().where(table.c.interface_id == new.id))
    connection.execute(tables.interfaces.delete().where(tables.interfaces.c.id == new.id))
    pruned_before = max(filter(None, (old.pruned_before, new.pruned_before)), default=None)
    unhashed_before = max(filter(None, (old.unhashed_before, new.unhashed_before)), default=None)
    joined = replace(old, settings_hash=None, pruned_before=pruned_before, unhashed_before=unhashed_before)
    save(connection, replace(joined, explained_basis=None))
    days.mark_all_stale(connection, old.id)


def join_files(connection: sa.Connection, same_files: Mapping[int, int]) -> None:
    for column in (findings.c.file_id, tables.readings.c.file_id):
        _replace_values(connection, column, same_files)


def _merge_key_findings(connection: sa.Connection, old: str, new: str) -> None:
    """They get the ids that runs will give them from now on. Where both have one, a person's closing prevails."""
    queued_keys = connection.execute(sa.select(queue.c.key).where(queue.c.interface_id == new))
    subjects = [(kind, key) for (key,) in queued_keys for kind in (Kind.MISSING, Kind.OUTDATED)]
    _redirect(connection, {finding_id(new, *subject): finding_id(old, *subject) for subject in subjects})
    of_new = sa.select(findings).where(findings.c.interface_id == new, ~IS_ABOUT_SOURCE)
    for chunk in chunks(list(connection.scalars(of_new.with_only_columns(findings.c.id)))):
        rows = connection.execute(sa.select(findings).where(findings.c.id.in_(chunk))).mappings().all()
        ids = {row["id"]: finding_id(old, row["kind"], row["key"]) for row in rows}
        in_old = sa.select(findings).where(findings.c.id.in_(ids.values()))
        earlier = {row["id"]: row for row in connection.execute(in_old).mappings()}
        kept = []
        for row in rows:
            first = earlier.get(ids[row["id"]], row)
            if first is row or (row["state"] == FindingState.CLOSED and first["state"] != FindingState.HEALED):
                own = {"id": ids[row["id"]], "interface_id": old}
                kept.append(dict(row) | own | {name: first[name] for name in ("first_seen", "first_run")})
            else:
                kept.append(dict(first))
            if first is not row:
                kept[-1]["assignee"] = row["assignee"] or first["assignee"]
                kept[-1]["comments"] = [*(first["comments"] or ()), *(row["comments"] or ())] or None
        connection.execute(findings.delete().where(findings.c.id.in_(chunk)))
        upsert(connection, findings, kept)
        _redirect(connection, ids)


def _redirect(connection: sa.Connection, ids: Mapping[str, str]) -> None:
    for column in _REFERENCES:
        used = [
            each for chunk in chunks(ids) for each in connection.scalars(sa.select(column).where(column.in_(chunk)))
        ]
        _replace_values(connection, column, {each: ids[each] for each in used})


def _replace_values(connection: sa.Connection, column: sa.Column[Any], values: Mapping[Any, Any]) -> None:
    if values:
        update = column.table.update().where(column == sa.bindparam("was")).values({column: sa.bindparam("now")})
        connection.execute(update, [{"was": was, "now": now} for was, now in values.items()])


def _drop_repeated_days(connection: sa.Connection, old: str, new: str) -> None:
    """The old row stays, unless only the new one has the totals of pruned keys."""
    table, other = tables.days, tables.days.alias()
    pruned_in_new = sa.select(other.c.day).where(other.c.interface_id == new, other.c.pruned.is_not(None))
    outdone = table.c.interface_id == old, table.c.pruned.is_(None), table.c.day.in_(pruned_in_new)
    connection.execute(table.delete().where(*outdone))
    in_old = sa.select(other.c.day).where(other.c.interface_id == old)
    connection.execute(table.delete().where(table.c.interface_id == new, table.c.day.in_(in_old)))


def _resolve_repeated_alerts(connection: sa.Connection, old: str, new: str, clock: int) -> None:
    other, is_open = alerts.alias(), AlertState.OPEN.value
    same = other.c.rule == alerts.c.rule, other.c.subject == alerts.c.subject
    open_in_old = sa.exists().where(other.c.interface_id == old, other.c.state == is_open, *same)
    repeated = alerts.update().where(alerts.c.interface_id == new, alerts.c.state == is_open, open_in_old)
    connection.execute(repeated.values(state=AlertState.RESOLVED.value, resolved_at=clock))


# What `recon prune` asks of the ledger, and changes in it.


def needed_keys(connection: sa.Connection, interface_id: str) -> list[str]:
    """The subjects with a finding that is open or will be again, in the queue, or ever paired by hand."""
    will_reopen = sa.and_(findings.c.state == FindingState.CLOSED.value, findings.c.reopen_on.is_not(None))
    is_open = findings.c.interface_id == interface_id, sa.or_(findings.c.state == FindingState.OPEN.value, will_reopen)
    is_pair = decisions.c.interface_id == interface_id, decisions.c.action == DecisionKind.PAIR.value
    queries = sa.select(findings.c.key).where(*is_open), sa.select(decisions.c.subject).where(*is_pair)
    return [key for key in connection.scalars(sa.union(*queries, queued(interface_id, queue.c.key))) if key]


def stored_keys(connection: sa.Connection, interface_id: str) -> list[str]:
    """Every subject that `forget` could concern."""
    queries = (sa.select(table.c.key).where(table.c.interface_id == interface_id) for table in (findings, queue))
    return [key for key in connection.scalars(sa.union(*queries)) if key]


def forget_pruned(
    connection: sa.Connection, interface_id: str, subjects: Iterable[str], resend_ids: Iterable[int]
) -> None:
    """Their findings stay, marked as pruned."""
    for ids in chunks(resend_ids):
        connection.execute(resends.delete().where(resends.c.id.in_(ids)))
    for chunk in chunks(subjects):
        connection.execute(queue.delete().where(queue.c.interface_id == interface_id, queue.c.key.in_(chunk)))
        about_keys = findings.c.key.in_(chunk), findings.c.kind != Kind.UNREADABLE.value
        connection.execute(
            findings.update().where(findings.c.interface_id == interface_id, *about_keys).values(pruned=True)
        )
