"""Selects and counts findings. The caller turns a Filter's interface and direction into ids."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from decimal import Decimal

import sqlalchemy as sa

from recon.ledger.filters import Conditions, equal, with_key, within_times
from recon.ledger.findings import RECORDS
from recon.ledger.records import all_records, each_record
from recon.ledger.tables import finding_changes, findings
from recon.model.finding import Finding
from recon.model.selection import Filter
from recon.model.tally import Change, KindTally, Money, Sample, at_stake
from recon.model.values import EXACT
from recon.model.vocabulary import FindingState, Kind

_NOT_ABOUT_MONEY = (Kind.FIELD_MISMATCH, Kind.OUTDATED)
_WHOLLY_IN_DOUBT = (Kind.KEY_CONFLICT, Kind.STUCK)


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
    query = sa.select(findings).where(*_own(interface_id, wanted), *with_key(findings.c.key, wanted.key, spellings))
    order = findings.c.first_day, findings.c.kind, findings.c.key, findings.c.line, findings.c.id
    return each_record(connection, Finding, query.order_by(*order).limit(wanted.limit))


def tallies(connection: sa.Connection, interface_id: str, wanted: Filter) -> list[KindTally]:
    query = sa.select(
        findings.c.kind,
        sa.func.count().label("findings"),
        sa.func.sum(RECORDS).label("records"),
        sa.func.min(findings.c.first_seen).label("first_seen"),
        sa.func.min(findings.c.day).label("first_day"),
        sa.func.max(findings.c.day).label("last_day"),
    ).where(*_own(interface_id, wanted))
    return all_records(connection, KindTally, query.group_by(findings.c.kind).order_by(findings.c.kind))


def money_at_stake(connection: sa.Connection, interface_id: str, wanted: Filter) -> dict[Kind, Money]:
    """Values are stored as text, so they are summed here and not by the database."""
    table = findings.c
    columns = table.kind, table.sent_value, table.booked_value, table.sent_currency, table.booked_currency
    query = sa.select(*columns, sa.func.count()).where(*_own(interface_id, wanted)).group_by(*columns)
    money: dict[str, Money] = defaultdict(dict)
    for kind, sent, booked, sent_currency, booked_currency, count in connection.execute(query):
        if kind in _NOT_ABOUT_MONEY or (sent is None and booked is None):
            continue
        one_currency = sent_currency == booked_currency or None in (sent_currency, booked_currency)
        each = at_stake(_value(sent), _value(booked), comparable=one_currency and kind not in _WHOLLY_IN_DOUBT)
        currency = sent_currency or booked_currency
        money[kind][currency] = EXACT.fma(each, count, money[kind].get(currency, 0))
    return {Kind(kind): own for kind, own in money.items()}


def changed_since(
    connection: sa.Connection, interface_ids: Collection[str], change: Change, since: int, limit: int
) -> Sample:
    """Those that were seen first lead the sample."""
    chosen = findings.c.interface_id.in_(interface_ids), _has_changed(change, since)
    count = connection.scalar(sa.select(sa.func.count()).select_from(findings).where(*chosen))
    if not count:
        return Sample(0, [])
    query = sa.select(findings).where(*chosen).order_by(findings.c.first_seen, findings.c.first_at, findings.c.id)
    return Sample(count, all_records(connection, Finding, query.limit(limit)))


def _has_changed(change: Change, since: int) -> sa.ColumnElement[bool]:
    changed = findings.c.id.in_(sa.select(finding_changes.c.finding_id).where(finding_changes.c.clock > since))
    is_new = (findings.c.first_seen > since) | changed
    state, condition = {
        Change.NEW: (FindingState.OPEN, is_new),
        Change.STILL_OPEN: (FindingState.OPEN, ~is_new),
        Change.HEALED: (FindingState.HEALED, changed),
        Change.CLOSED: (FindingState.CLOSED, changed),
    }[change]
    return (findings.c.state == state.value) & condition


def _own(interface_id: str, wanted: Filter) -> Conditions:
    return [findings.c.interface_id == interface_id, *conditions(wanted)]


def _value(stored: str | None) -> Decimal | None:
    return None if stored is None else Decimal(stored)
