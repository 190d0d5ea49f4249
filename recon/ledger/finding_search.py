"""Selects and counts findings. The caller turns a Filter's interface and direction into ids."""

import sys
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import sqlalchemy as sa

from recon.ledger.columns import columns_of
from recon.ledger.filters import Conditions, equal, with_key, within_times
from recon.ledger.records import all_records, each_record
from recon.ledger.rows import IDS, OWNER, Query, chunks
from recon.ledger.tables import finding_changes, findings
from recon.model.finding import Finding
from recon.model.listed import Columns
from recon.model.selection import Filter
from recon.model.tally import Change, Sample
from recon.model.vocabulary import FindingState

_OLDEST_FIRST = findings.c.first_day, findings.c.kind, findings.c.key, findings.c.line, findings.c.id
_PLACE = _OLDEST_FIRST[:3]
_ROWS_IN_A_BLOCK = 2500
_SAMPLED_BELOW = "01"  # ids are hashes, so these are an even sample
_ONE_SAMPLE_IN = 256
_SPARE_SAMPLES = 60
_BY_IDS = sa.select(findings).where(findings.c.id.in_(IDS))
COMMENTS = sa.cast(findings.c.comments, sa.Text).label("comments")  # not parsed
_LISTED = (
    *findings.c["id", "day", "kind", "key", "state", "attempts", "bookings", "sent_value", "booked_value", "type"],
    *findings.c["first_seen", "file_id", "line", "reason", "text", "closed_by", "closed_at", "closed_reason"],
    *findings.c["side", "first_day", "last_day", "differences", "twin", "origin", "assignee"],
    sa.func.coalesce(sa.func.nullif(findings.c.sent_currency, ""), findings.c.booked_currency).label("currency"),
    COMMENTS,
)


def conditions(wanted: Filter) -> Conditions:
    """For its days and times, its state and its kind."""
    chosen = [*equal(findings.c.state, wanted.state), *equal(findings.c.kind, wanted.kind)]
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


def stored_columns(connection: sa.Connection, interface_id: str, wanted: Filter) -> Iterator[Columns]:
    """The oldest first, in blocks. The cells are as stored."""
    room = sys.maxsize if wanted.limit is None else wanted.limit
    for part in _in_parts(connection, interface_id, replace(wanted, limit=None), room):
        if not room:
            return
        columns = columns_of(connection, part, owner=interface_id)
        count = min(len(columns["id"]), room)
        room -= count
        for first in range(0, count, _ROWS_IN_A_BLOCK):
            yield {name: cells[first : min(first + _ROWS_IN_A_BLOCK, count)] for name, cells in columns.items()}


def _in_parts(connection: sa.Connection, interface_id: str, wanted: Filter, limit: int) -> list[Query]:
    """Sorting all findings takes long, with SQL's `limit` too. A sample tells where a little more than `limit` end."""
    query, sample = _listed_and_sampled(wanted)
    skipped = limit // _ONE_SAMPLE_IN + _SPARE_SAMPLES
    end = connection.execute(sample, {"owner": interface_id, "skipped": skipped}).first()
    if end is None:
        return [query]
    if end.key is None:  # any number may share that place
        return [query.limit(limit)]
    nulls_first = connection.dialect.name == "sqlite"
    is_early = sa.func.coalesce(sa.tuple_(*_PLACE) <= tuple(end), nulls_first, type_=sa.Boolean)
    return [query.where(is_early), query.where(~is_early).limit(limit)]


@lru_cache
def _listed_and_sampled(wanted: Filter) -> tuple[Query, Query]:
    is_chosen = sa.case((sa.and_(*_own(wanted)), 1), else_=0) == 1  # so that SQLite goes by the ids alone
    sample = sa.select(*_PLACE).where(is_chosen, findings.c.id < _SAMPLED_BELOW)
    listed = sa.select(*_LISTED).where(*_own(wanted)).order_by(*_OLDEST_FIRST)
    return listed, sample.order_by(*_PLACE).offset(sa.bindparam("skipped")).limit(1)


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
