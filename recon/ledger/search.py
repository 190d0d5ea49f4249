"""Selects, counts and sums up findings. The caller turns a Filter's interface and direction into ids."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import lru_cache

import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy as sa

from recon.ledger.filters import Conditions, equal, with_key, within_times
from recon.ledger.findings import RECORDS
from recon.ledger.rows import IDS, OWNER, Query, all_records, chunks, each_record
from recon.ledger.tables import FINDINGS_ORDER, finding_changes, findings
from recon.model.finding import Change, Finding, KindTally, Money, Sample
from recon.model.run import Filter
from recon.model.values import EXACT
from recon.model.vocabulary import FindingState, Kind

_OLDEST_FIRST = findings.c.first_day, findings.c.kind, findings.c.key, findings.c.line, findings.c.id
_BY_IDS = sa.select(findings).where(findings.c.id.in_(IDS))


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
    """Only for ordering. `_size` is the same in SQL."""
    booked = 0 if finding.kind in _SIZED_AS_SENT else finding.booked_value
    return abs(float(finding.sent_value or 0) - float(booked or 0))


def _size(kind: str | None) -> sa.ColumnElement[float]:
    sent, booked = (sa.func.coalesce(sa.cast(each, sa.Float), 0) for each in findings.c["sent_value", "booked_value"])
    return sa.func.abs(sent if kind in _SIZED_AS_SENT else sent - booked)


def leading(
    connection: sa.Connection, interface_id: str, wanted: Filter, days: Collection[date | None]
) -> list[Finding]:
    """Of one kind: each day's largest few, then the largest of the rest. `days` are those that have any."""
    table, size = findings.c, _size(wanted.kind)
    largest_first = size.desc(), table.first_at, table.line, table.id
    place = sa.func.row_number(type_=sa.Integer).over(partition_by=table.day, order_by=largest_first) - 1
    columns = table.id, sa.func.coalesce(table.day, "").label("day"), size.label("size"), place.label("place")
    placed = sa.select(*columns).where(*_own(wanted)).subquery().c

    recent_days = sorted(str(day or "") for day in days)[-RECENT_DAYS:]
    recent_turn = (placed.place + _RECENT_PER_TURN - 1) // _RECENT_PER_TURN
    turn = sa.case((placed.day.in_(recent_days), recent_turn), else_=placed.place)
    rank = sa.case((turn < _TURNS, turn), else_=_TURNS), placed.size.desc(), placed.place, placed.day.desc()
    first = sa.select(placed.id).order_by(*rank).limit(wanted.limit)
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


# Sums up findings by their kind.

_NOT_ABOUT_MONEY = (Kind.FIELD_MISMATCH, Kind.OUTDATED)
_WHOLLY_IN_DOUBT = (Kind.KEY_CONFLICT, Kind.STUCK)
_VALUE = pa.decimal128(37, 8)  # a difference has one digit more
_NO_VALUE = "-"


@dataclass(frozen=True, kw_only=True)
class _Group:
    """The findings that are alike in the first five fields."""

    kind: Kind
    day: date | None = None
    first_seen: int
    sent_currency: str | None = None
    booked_currency: str | None = None

    findings: int
    # One for each finding, with spaces between them. Values are stored as text, which no database sums exactly.
    sent_values: str
    booked_values: str


def _listed(value: sa.Column[str]) -> sa.Label[str]:
    return sa.func.aggregate_strings(sa.func.coalesce(value, _NO_VALUE), " ").label(f"{value.name}s")


_GROUPS = sa.select(
    *FINDINGS_ORDER,
    sa.func.count().label("findings"),
    _listed(findings.c.sent_value),
    _listed(findings.c.booked_value),
).group_by(*FINDINGS_ORDER)


@lru_cache
def _groups(wanted: Filter) -> Query:
    return _GROUPS.where(findings.c.interface_id == OWNER, *conditions(wanted))


def tallies(connection: sa.Connection, interface_id: str, wanted: Filter) -> list[KindTally]:
    by_kind = defaultdict(list)
    for group in all_records(connection, _Group, _groups(wanted), owner=interface_id):
        by_kind[group.kind].append(group)
    found = [_tally(kind, by_kind[kind]) for kind in sorted(by_kind)]
    return [
        replace(each, records=_lines(connection, interface_id, wanted)) if each.kind is Kind.UNREADABLE else each
        for each in found
    ]


def _lines(connection: sa.Connection, interface_id: str, wanted: Filter) -> int:
    """Any other finding stands for one record."""
    unreadable = findings.c.interface_id == interface_id, *conditions(replace(wanted, kind=Kind.UNREADABLE))
    return int(connection.scalar(sa.select(sa.func.sum(RECORDS)).where(*unreadable)) or 0)


def _tally(kind: Kind, groups: Sequence[_Group]) -> KindTally:
    per_day: Counter[date | None] = Counter()
    for group in groups:
        per_day[group.day] += group.findings
    return KindTally(
        kind=kind,
        per_day=per_day,
        records=per_day.total(),
        first_seen=min(group.first_seen for group in groups),
        money={} if kind in _NOT_ABOUT_MONEY else _money(kind, groups),
    )


def _money(kind: Kind, groups: Sequence[_Group]) -> Money:
    """The largest sum first."""
    by_currencies = defaultdict(list)
    for group in groups:
        by_currencies[group.sent_currency, group.booked_currency].append(group)
    money: Money = {}
    for (sent_currency, booked_currency), own in by_currencies.items():
        sent = _values([group.sent_values for group in own])
        booked = _values([group.booked_values for group in own])
        one_currency = sent_currency == booked_currency or None in (sent_currency, booked_currency)
        stake = _at_stake(sent, booked, comparable=one_currency and kind not in _WHOLLY_IN_DOUBT)
        if stake is not None:
            currency = sent_currency or booked_currency
            money[currency] = EXACT.add(stake, money.get(currency, 0))
    return dict(sorted(money.items(), key=lambda each: (-each[1], each[0] or "")))


def _values(lists: Sequence[str]) -> pa.Array:
    texts = pc.list_flatten(pc.split_pattern(pa.array(lists, pa.string()), " "))
    return pc.if_else(pc.equal(texts, _NO_VALUE), None, texts).cast(_VALUE)


def _at_stake(sent: pa.Array, booked: pa.Array, comparable: bool) -> Decimal | None:
    """It is never negative, so credits do not offset debits."""
    stakes = pc.coalesce(sent, booked)
    if comparable and booked.null_count < len(booked):
        stakes = pc.coalesce(pc.subtract(sent, booked).cast(_VALUE), stakes)
    total: Decimal | None = pc.sum(pc.abs(stakes)).as_py()
    return total
