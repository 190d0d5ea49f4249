"""Selects findings. The caller turns a Filter's interface and direction into ids."""

from collections.abc import Collection, Iterator, Sequence
from datetime import date
from functools import lru_cache

import sqlalchemy as sa

from recon.ledger.filters import Conditions, equal, in_incident, with_key, within_times
from recon.ledger.rows import IDS, OWNER, Query, all_records, chunks, each_record
from recon.ledger.tables import finding_changes, findings
from recon.model.finding import Change, Finding, Sample
from recon.model.run import Filter
from recon.model.vocabulary import FindingState, Kind

_OLDEST_FIRST = findings.c.first_day, findings.c.kind, findings.c.key, findings.c.line, findings.c.id
_BY_IDS = sa.select(findings).where(findings.c.id.in_(IDS))


def conditions(wanted: Filter) -> Conditions:
    """For its days and times, its state, its kind and its incident."""
    chosen = [*equal(findings.c.state, wanted.state), *equal(findings.c.kind, wanted.kind)]
    chosen += in_incident(wanted.incident)
    chosen += within_times(findings.c.first_at, wanted.since, wanted.until)
    # A line without a date belongs to every day of its file.
    if wanted.first_day:
        chosen.append(sa.func.coalesce(findings.c.day, findings.c.last_day) >= wanted.first_day.isoformat())
    if wanted.last_day:
        chosen.append(sa.func.coalesce(findings.c.day, findings.c.first_day) <= wanted.last_day.isoformat())
    return chosen


def oldest_first(
    connection: sa.Connection, interface_id: str, wanted: Filter, spellings: Collection[str] = ()
) -> Iterator[Finding]:
    return each_record(connection, Finding, _oldest_first(wanted, tuple(spellings)), owner=interface_id)


@lru_cache
def _oldest_first(wanted: Filter, spellings: tuple[str, ...]) -> Query:
    query = sa.select(findings).where(*_own(wanted), *with_key(findings.c.key, wanted.key, spellings))
    return query.order_by(*_OLDEST_FIRST).limit(wanted.limit)


def findings_with(connection: sa.Connection, ids: Sequence[str]) -> list[Finding]:
    """In the order of the ids."""
    found = {each.id: each for chunk in chunks(ids) for each in all_records(connection, Finding, _BY_IDS, ids=chunk)}
    return [found[each] for each in ids if each in found]


def has_incident(connection: sa.Connection, incident: str) -> bool:
    return bool(connection.scalar(sa.select(sa.exists().where(*in_incident(incident)))))


def changed_since(
    connection: sa.Connection, interface_ids: Collection[str], since: int, limit: int
) -> dict[Change, Sample]:
    """Those that were seen first lead each sample."""
    counts = _count_changes(connection, interface_ids, since)
    first = sa.select(findings).where(findings.c.interface_id.in_(interface_ids))
    first = first.order_by(findings.c.first_seen, findings.c.first_at, findings.c.id).limit(limit)
    return {
        change: Sample(
            count, all_records(connection, Finding, first.where(_has_changed(change, since))) if count else []
        )
        for change, count in counts.items()
    }


def _count_changes(connection: sa.Connection, interface_ids: Collection[str], since: int) -> dict[Change, int]:
    """The open ones are the many, and the index alone counts them. Only a few have changed their state."""
    table = findings.c
    count, is_old = sa.func.count(), table.first_seen <= since
    all_open = sa.select(count, count.filter(is_old)).where(table.state == FindingState.OPEN.value)
    open_, old = connection.execute(all_open.where(table.interface_id.in_(interface_ids))).one()
    moved = sa.select(table.interface_id, table.state, count, count.filter(is_old)).where(_has_moved(since))
    counts = {Change.NEW: open_ - old, Change.STILL_OPEN: old, Change.HEALED: 0, Change.CLOSED: 0}
    for interface_id, state, every, old in connection.execute(moved.group_by(table.interface_id, table.state)):
        if interface_id not in interface_ids:
            continue
        if state == FindingState.OPEN:
            counts[Change.NEW] += old
            counts[Change.STILL_OPEN] -= old
        else:
            counts[Change(state)] += every
    return counts


def _has_moved(since: int) -> sa.ColumnElement[bool]:
    return findings.c.id.in_(sa.select(finding_changes.c.finding_id).where(finding_changes.c.clock > since))


def _has_changed(change: Change, since: int) -> sa.ColumnElement[bool]:
    is_new = (findings.c.first_seen > since) | _has_moved(since)
    state, condition = {
        Change.NEW: (FindingState.OPEN, is_new),
        Change.STILL_OPEN: (FindingState.OPEN, ~is_new),
        Change.HEALED: (FindingState.HEALED, _has_moved(since)),
        Change.CLOSED: (FindingState.CLOSED, _has_moved(since)),
    }[change]
    return (findings.c.state == state.value) & condition


def _own(wanted: Filter) -> Conditions:
    return [findings.c.interface_id == OWNER, *conditions(wanted)]


# Chooses the findings that a page has room for.

_TURNS = 5  # in each, every day places its largest
RECENT_DAYS = 4  # the newest that have findings: they matter most in the morning
_RECENT_PER_TURN = 10  # after the first turn
# Their two values agree or say nothing, so the sent value is their size.
_SIZED_AS_SENT = (Kind.FIELD_MISMATCH, Kind.OUTDATED, Kind.KEY_CONFLICT, Kind.STUCK)


def size_of(finding: Finding) -> float:
    """Only for ordering within its currency. `_size` is the same in SQL."""
    currencies = {finding.sent_currency, finding.booked_currency} - {None}
    booked = 0 if finding.kind in _SIZED_AS_SENT or len(currencies) > 1 else finding.booked_value
    return abs(float(finding.sent_value or 0) - float(booked or 0))


def _size(kind: str | None) -> sa.ColumnElement[float]:
    sent, booked = (sa.func.coalesce(sa.cast(each, sa.Float), 0) for each in findings.c["sent_value", "booked_value"])
    difference = sa.case((findings.c.sent_currency != findings.c.booked_currency, sent), else_=sent - booked)
    return sa.func.abs(sent if kind in _SIZED_AS_SENT else difference)


def leading(
    connection: sa.Connection, interface_id: str, wanted: Filter, days: Collection[date | None]
) -> list[Finding]:
    """Of one kind: each day's largest few, then the largest of the rest. `days` are those that have any.

    Currencies take turns, since their amounts cannot be compared.
    """
    table, size = findings.c, _size(wanted.kind)
    largest_first = size.desc(), table.first_at, table.line, table.id
    currency = sa.func.coalesce(table.sent_currency, table.booked_currency, "")
    place = sa.func.row_number(type_=sa.Integer).over(partition_by=(table.day, currency), order_by=largest_first) - 1
    overall = sa.func.rank().over(partition_by=currency, order_by=size.desc())
    columns = table.id, sa.func.coalesce(table.day, "").label("day"), overall.label("overall"), place.label("place")
    placed = sa.select(*columns).where(*_own(wanted)).subquery().c

    recent_days = sorted(str(day or "") for day in days)[-RECENT_DAYS:]
    recent_turn = (placed.place + _RECENT_PER_TURN - 1) // _RECENT_PER_TURN
    turn = sa.case((placed.day.in_(recent_days), recent_turn), else_=placed.place)
    rank = sa.case((turn < _TURNS, turn), else_=_TURNS), placed.overall, placed.place, placed.day.desc()
    first = sa.select(placed.id).order_by(*rank, placed.id).limit(wanted.limit)
    return findings_with(connection, connection.scalars(first, {"owner": interface_id}).all())


def last_closed(connection: sa.Connection, interface_ids: Collection[str], wanted: Filter) -> tuple[int, list[Finding]]:
    """How many there are, and the last closed. Days take turns, so that one bulk close crowds out no other day."""
    table = findings.c
    chosen = table.interface_id.in_(interface_ids), *conditions(wanted)
    count = connection.scalar(sa.select(sa.func.count()).select_from(findings).where(*chosen))
    if not count:
        return 0, []
    place = sa.func.row_number().over(
        partition_by=(table.interface_id, table.day), order_by=(table.closed_at.desc(), table.id)
    )
    first = sa.select(table.id).where(*chosen).order_by(place, table.closed_at.desc(), table.id).limit(wanted.limit)
    return count, findings_with(connection, connection.scalars(first).all())
