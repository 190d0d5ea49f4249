"""Counts and sums up findings, by incident and kind."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import lru_cache

import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy as sa

from recon.ledger.findings import RECORDS
from recon.ledger.rows import OWNER, Query, all_records
from recon.ledger.search import conditions
from recon.ledger.tables import FINDINGS_ORDER, findings
from recon.model.incident import Money, Tally, leading_state, rest_id
from recon.model.run import Filter
from recon.model.values import EXACT
from recon.model.vocabulary import FindingState, Kind

_NOT_ABOUT_MONEY = (Kind.FIELD_MISMATCH, Kind.OUTDATED)
_WHOLLY_IN_DOUBT = (Kind.KEY_CONFLICT, Kind.STUCK)
_VALUE = pa.decimal128(37, 8)  # a difference has one digit more
_NO_VALUE = "-"


@dataclass(frozen=True, kw_only=True)
class _Group:
    """The findings that are alike in the fields above the blank line."""

    kind: Kind
    day: date | None = None
    first_seen: int
    sent_currency: str | None = None
    booked_currency: str | None = None
    state: FindingState
    incident: str | None = None
    assignee: str | None = None

    findings: int
    records: int
    first_at: int | None = None
    last_at: int | None = None
    # One for each finding, with spaces between them. Values are stored as text, which no database sums exactly.
    sent_values: str
    booked_values: str


def _listed(value: sa.Column[str]) -> sa.Label[str]:
    return sa.func.aggregate_strings(sa.func.coalesce(value, _NO_VALUE), " ").label(f"{value.name}s")


_ALIKE = *FINDINGS_ORDER, *findings.c["state", "incident", "assignee"]
_GROUPS = sa.select(
    *_ALIKE,
    sa.func.count().label("findings"),
    sa.cast(sa.func.sum(RECORDS), sa.BigInteger).label("records"),
    sa.func.min(findings.c.first_at).label("first_at"),
    sa.func.max(findings.c.first_at).label("last_at"),
    _listed(findings.c.sent_value),
    _listed(findings.c.booked_value),
).group_by(*_ALIKE)


@lru_cache
def _groups(wanted: Filter) -> Query:
    return _GROUPS.where(findings.c.interface_id == OWNER, *conditions(wanted))


def tallies(connection: sa.Connection, interface_id: str, wanted: Filter) -> list[Tally]:
    """The worst kind first."""
    alike = defaultdict(list)
    for group in all_records(connection, _Group, _groups(wanted), owner=interface_id):
        alike[group.incident or rest_id(interface_id, group.kind), group.kind].append(group)
    found = [_tally(incident, kind, groups) for (incident, kind), groups in alike.items()]
    return sorted(found, key=lambda each: (list(Kind).index(each.kind), -each.findings, each.incident))


def _tally(incident: str, kind: Kind, groups: Sequence[_Group]) -> Tally:
    per_day: Counter[date | None] = Counter()
    for group in groups:
        per_day[group.day] += group.findings
    assignees = {group.assignee for group in groups}
    return Tally(
        incident=incident,
        kind=kind,
        state=leading_state({group.state for group in groups}),
        per_day=per_day,
        records=sum(group.records for group in groups),
        first_seen=min(group.first_seen for group in groups),
        first_at=min((group.first_at for group in groups if group.first_at is not None), default=None),
        last_at=max((group.last_at for group in groups if group.last_at is not None), default=None),
        money={} if kind in _NOT_ABOUT_MONEY else _money(kind, groups),
        assignee=assignees.pop() if len(assignees) == 1 else None,
    )


def _money(kind: Kind, groups: Sequence[_Group]) -> Money:
    """In the order of the currencies' names, since their amounts cannot be compared."""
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
    return dict(sorted(money.items(), key=lambda each: each[0] or ""))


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
