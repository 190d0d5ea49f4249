"""One day, hour by hour."""

from dataclasses import dataclass
from datetime import date, tzinfo

from recon.model.clock import HOUR, day_end, day_start
from recon.model.day import DayDetail, Delay, HourCount

# Missing messages are a cluster if there are a few, and most were sent within a few hours.
_CLUSTER_LEAST = 3
_CLUSTER_SHARE = 0.8
_CLUSTER_LENGTH = 6 * HOUR


@dataclass(frozen=True)
class Hour:
    start: int
    sent: int
    booked: int
    missing: int


@dataclass(frozen=True)
class Cluster:
    count: int  # the missing messages within it
    total: int  # those of the whole day
    first: int | None  # when its first and its last were sent
    last: int | None


@dataclass(frozen=True)
class Chart:
    hours: list[Hour]  # all of the day's, the empty ones too
    cluster: Cluster | None
    delay: Delay | None


def chart(day: date, detail: DayDetail, zone: tzinfo) -> Chart:
    # A partly pruned day has two counts for one hour.
    counts: dict[int, list[HourCount]] = {}
    for count in detail.hours:
        counts.setdefault(count.hour, []).append(count)
    starts = range(day_start(day, zone), day_end(day, zone), HOUR)
    return Chart(
        hours=[_hour(start, counts.get(start, [])) for start in starts],
        cluster=_cluster([count for count in detail.hours if count.missing]),
        delay=next(iter(detail.delays), None),
    )


def _hour(start: int, counts: list[HourCount]) -> Hour:
    return Hour(start, sum(each.sent for each in counts), sum(each.booked for each in counts), _missing(counts))


def _cluster(counts: list[HourCount]) -> Cluster | None:
    """The shortest stretch of hours that holds most of the missing messages, if it is short."""
    total = _missing(counts)
    if total < _CLUSTER_LEAST:
        return None
    ordered = sorted(counts, key=lambda count: count.hour)
    stretches = [ordered[first : last + 1] for first in range(len(ordered)) for last in range(first, len(ordered))]
    shortest = min((each for each in stretches if _missing(each) >= total * _CLUSTER_SHARE), key=_length)
    if _length(shortest) >= _CLUSTER_LENGTH:
        return None
    return Cluster(_missing(shortest), total, shortest[0].first_missing, shortest[-1].last_missing)


def _missing(counts: list[HourCount]) -> int:
    return sum(count.missing for count in counts)


def _length(stretch: list[HourCount]) -> int:
    return stretch[-1].hour - stretch[0].hour
