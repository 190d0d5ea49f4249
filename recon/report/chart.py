"""One day, hour by hour."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, tzinfo

from recon.model.clock import HOUR, SECOND, day_end, day_start
from recon.model.day import DayDetail, Delay, HourCount

# Missing messages are a cluster if there are a few, and most were sent within a few hours.
_CLUSTER_LEAST = 3
_CLUSTER_SHARE = 0.8
_CLUSTER_LENGTH = 6 * HOUR
# It goes on into the next hour unless the losses pause for several times their usual distance, within these bounds.
_PAUSE_FACTOR = 5
_SHORTEST_PAUSE = 600 * SECOND
_LONGEST_PAUSE = 2 * HOUR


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
    first: int  # when its first and its last were sent, on whatever day
    last: int
    on_other_days: int


@dataclass(frozen=True)
class Chart:
    hours: list[Hour]  # all of the day's, the empty ones too
    cluster: Cluster | None
    delay: Delay | None


def chart(day: date, detail: DayDetail, zone: tzinfo, losses: Callable[[], Sequence[HourCount]]) -> Chart:
    """`losses` gives the interface's hours with missing messages, on this day and on others, in order."""
    # A partly pruned day has two counts for one hour.
    counts: dict[int, list[HourCount]] = {}
    for count in detail.hours:
        counts.setdefault(count.hour, []).append(count)
    starts = range(day_start(day, zone), day_end(day, zone), HOUR)
    return Chart(
        hours=[_hour(start, counts.get(start, [])) for start in starts],
        cluster=_cluster([count for count in detail.hours if count.missing], losses),
        delay=next(iter(detail.delays), None),
    )


def _hour(start: int, counts: list[HourCount]) -> Hour:
    return Hour(start, sum(each.sent for each in counts), sum(each.booked for each in counts), _missing(counts))


def _cluster(counts: list[HourCount], losses: Callable[[], Sequence[HourCount]]) -> Cluster | None:
    """The shortest stretch of hours that holds most of the day's missing messages, followed to its true ends."""
    total = _missing(counts)
    if not total:
        return None
    ordered = sorted(counts, key=lambda count: count.hour)
    stretches = [ordered[first : last + 1] for first in range(len(ordered)) for last in range(first, len(ordered))]
    core = min((each for each in stretches if _missing(each) >= total * _CLUSTER_SHARE), key=_length)
    is_unbroken = len(core) > _length(core) // HOUR and _missing(core) >= _CLUSTER_SHARE * sum(c.sent for c in core)
    if _length(core) >= _CLUSTER_LENGTH and not is_unbroken:
        return None
    around = losses()
    first, last = _ends(core, around)
    own, whole = (_missing([each for each in hours if first <= _first(each) <= last]) for hours in (counts, around))
    return Cluster(own, total, first, last, whole - own) if whole >= _CLUSTER_LEAST else None


def _ends(core: list[HourCount], around: Sequence[HourCount]) -> tuple[int, int]:
    first, last = min(map(_first, core)), max(map(_last, core))
    distance = (last - first) // max(_missing(core) - 1, 1)
    pause = min(max(_PAUSE_FACTOR * distance, _SHORTEST_PAUSE), _LONGEST_PAUSE)
    for count in around:
        if _first(count) <= last + pause:
            last = max(last, _last(count))
    for count in reversed(around):
        if _last(count) >= first - pause:
            first = min(first, _first(count))
    return first, last


def _first(count: HourCount) -> int:
    return count.first_missing or count.hour


def _last(count: HourCount) -> int:
    return count.last_missing or count.hour


def _missing(counts: list[HourCount]) -> int:
    return sum(count.missing for count in counts)


def _length(stretch: list[HourCount]) -> int:
    return stretch[-1].hour - stretch[0].hour
