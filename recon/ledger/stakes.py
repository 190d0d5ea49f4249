"""The money that findings put in doubt. It is never negative, so credits do not offset debits."""

from collections import defaultdict
from decimal import Decimal

import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy as sa

from recon.ledger.finding_search import conditions
from recon.ledger.tables import FINDINGS_ORDER, findings
from recon.model.selection import Filter
from recon.model.tally import Money
from recon.model.values import EXACT
from recon.model.vocabulary import Kind

_NOT_ABOUT_MONEY = (Kind.FIELD_MISMATCH, Kind.OUTDATED)
_WHOLLY_IN_DOUBT = (Kind.KEY_CONFLICT, Kind.STUCK)
_VALUE = pa.decimal128(37, 8)  # a difference has one digit more
_NO_VALUE = "-"


def money_at_stake(connection: sa.Connection, interface_id: str, wanted: Filter) -> dict[Kind, Money]:
    """Values are stored as text, so they are summed here and not by the database."""
    table = findings.c
    values = (sa.func.coalesce(each, _NO_VALUE) for each in (table.sent_value, table.booked_value))
    lists = (sa.func.aggregate_strings(each, " ") for each in values)
    query = sa.select(table.kind, table.sent_currency, table.booked_currency, *lists)
    query = query.where(table.interface_id == interface_id, *conditions(wanted)).group_by(*FINDINGS_ORDER)
    alike = defaultdict(list)
    for kind, sent_currency, booked_currency, *listed in connection.execute(query):
        if kind not in _NOT_ABOUT_MONEY:
            alike[Kind(kind), sent_currency, booked_currency].append(listed)
    money: dict[Kind, Money] = defaultdict(dict)
    for (kind, sent_currency, booked_currency), groups in alike.items():
        sent, booked = map(_values, zip(*groups, strict=True))
        one_currency = sent_currency == booked_currency or None in (sent_currency, booked_currency)
        stake = _at_stake(sent, booked, comparable=one_currency and kind not in _WHOLLY_IN_DOUBT)
        if stake is not None:
            currency = sent_currency or booked_currency
            money[kind][currency] = EXACT.add(stake, money[kind].get(currency, 0))
    return dict(money)


def _values(lists: tuple[str, ...]) -> pa.Array:
    texts = pc.list_flatten(pc.split_pattern(pa.array(lists, pa.string()), " "))
    return pc.if_else(pc.equal(texts, _NO_VALUE), None, texts).cast(_VALUE)


def _at_stake(sent: pa.Array, booked: pa.Array, comparable: bool) -> Decimal | None:
    stakes = pc.coalesce(sent, booked)
    if comparable:
        stakes = pc.coalesce(pc.subtract(sent, booked).cast(_VALUE), stakes)
    total: Decimal | None = pc.sum(pc.abs(stakes)).as_py()
    return total
