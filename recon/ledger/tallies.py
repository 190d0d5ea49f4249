"""Sums up findings by their kind."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import lru_cache

import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy as sa

from recon.ledger.finding_search import conditions
from recon.ledger.findings import RECORDS
from recon.ledger.records import all_records
from recon.ledger.rows import OWNER, Query
from recon.ledger.tables import FINDINGS_ORDER, findings
from recon.model.selection import Filter
from recon.model.tally import KindTally, Money
from recon.model.values import EXACT
from recon.model.vocabulary import Kind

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
