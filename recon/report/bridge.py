"""From sent to booked, step by step, so that the steps add up exactly."""

from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from recon.ledger.days import split_by_currency, split_by_type, total_of
from recon.model.values import EXACT
from recon.model.vocabulary import MATCHED, PENDING, Kind, Row

_MOST_TYPES = 8
# A matched key's values may differ within the tolerance.
_ORDER = (
    Kind.MISSING,
    PENDING,
    Kind.DUPLICATE,
    Kind.UNEXPECTED,
    Kind.REVERSED,
    Kind.VALUE_MISMATCH,
    Kind.KEY_CONFLICT,
    Kind.NO_KEY,
    MATCHED,
)


@dataclass(frozen=True)
class Amount:
    count: int
    value: Decimal


@dataclass(frozen=True)
class Step:
    verdict: str
    keys: int
    change: Amount


class TypeShare(NamedTuple):
    name: str | bool | None  # True: all that are not listed
    sent: int
    booked: int
    change: Decimal


@dataclass(frozen=True)
class Bridge:
    currency: str | None
    sent: Amount
    steps: list[Step]
    booked: Amount
    types: list[TypeShare]  # empty without message types


def bridges(totals: list[Row]) -> list[Bridge]:
    """One per currency, from a day's rows of sql/totals.sql."""
    return [_bridge(currency, own) for currency, own in split_by_currency(totals).items()]


def _bridge(currency: str | None, totals: list[Row]) -> Bridge:
    steps = []
    for verdict in _ORDER:
        own = [total for total in totals if total["verdict"] == verdict]
        sent, booked = _sides(own)
        change = Amount(booked.count - sent.count, EXACT.subtract(booked.value, sent.value))
        if own and (verdict != MATCHED or change.count or change.value):
            steps.append(Step(str(verdict), sum(total["keys"] for total in own), change))
    sent, booked = _sides(totals)
    return Bridge(currency, sent, steps, booked, _types(totals))


def _types(totals: list[Row]) -> list[TypeShare]:
    by_type = split_by_type(totals)
    # Those with differences come first.
    groups = sorted(by_type.items(), key=lambda group: all(total["verdict"] == MATCHED for total in group[1]))
    rest = [total for _, own in groups[_MOST_TYPES:] for total in own]
    shares = [_share(name, own) for name, own in groups[:_MOST_TYPES]] + ([_share(True, rest)] if rest else [])
    return shares if any(by_type) else []


def _share(name: str | bool | None, totals: list[Row]) -> TypeShare:
    sent, booked = _sides(totals)
    return TypeShare(name, sent.count, booked.count, EXACT.subtract(booked.value, sent.value))


def _sides(totals: list[Row]) -> tuple[Amount, Amount]:
    sent, booked = (
        Amount(sum(total[side] for total in totals), total_of(total[f"{side}_value"] for total in totals))
        for side in ("sent", "booked")
    )
    return sent, booked
