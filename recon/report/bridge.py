"""From sent to booked, step by step, so that the steps add up exactly."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from recon.model.day import Total, split_by_currency, split_by_type
from recon.model.values import EXACT, total_of
from recon.model.vocabulary import MATCHED, PENDING, Kind

_MOST_TYPES = 8
# A matched key's values may differ within the tolerance.
_ORDER = (
    Kind.MISSING,
    PENDING,
    Kind.DUPLICATE,
    Kind.UNEXPECTED,
    Kind.REVERSED,
    Kind.VALUE_MISMATCH,
    Kind.FIELD_MISMATCH,
    Kind.OUTDATED,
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


@dataclass(frozen=True)
class Share:
    """A part of the day's records."""

    sent: int
    booked: int
    change: Decimal  # the booked value less the sent one


@dataclass(frozen=True)
class Bridge:
    currency: str | None
    sent: Amount
    steps: list[Step]
    booked: Amount
    types: dict[str | None, Share]  # by message type; empty if no record has one
    other_types: Share | None  # those that are too many to list


def bridges(totals: Sequence[Total]) -> list[Bridge]:
    """A day's bridges, one per currency."""
    return [_bridge(currency, own) for currency, own in split_by_currency(totals).items()]


def _bridge(currency: str | None, totals: list[Total]) -> Bridge:
    types = _by_type(totals)
    listed = {name: _share(own) for name, own in types[:_MOST_TYPES]}
    others = [total for _, own in types[_MOST_TYPES:] for total in own]
    return Bridge(currency, _sent(totals), _steps(totals), _booked(totals), listed, _share(others) if others else None)


def _steps(totals: list[Total]) -> list[Step]:
    steps = []
    for verdict in _ORDER:
        own = [total for total in totals if total.verdict == verdict]
        share = _share(own)
        change = Amount(share.booked - share.sent, share.change)
        if own and (verdict != MATCHED or change.count or change.value):
            steps.append(Step(str(verdict), sum(total.keys for total in own), change))
    return steps


def _by_type(totals: list[Total]) -> list[tuple[str | None, list[Total]]]:
    """The types with differences come first."""
    if not any(total.type for total in totals):
        return []
    return sorted(split_by_type(totals).items(), key=lambda group: all(each.verdict == MATCHED for each in group[1]))


def _share(totals: list[Total]) -> Share:
    sent, booked = _sent(totals), _booked(totals)
    return Share(sent.count, booked.count, EXACT.subtract(booked.value, sent.value))


def _sent(totals: list[Total]) -> Amount:
    return Amount(sum(total.sent for total in totals), total_of(total.sent_value for total in totals))


def _booked(totals: list[Total]) -> Amount:
    return Amount(sum(total.booked for total in totals), total_of(total.booked_value for total in totals))
