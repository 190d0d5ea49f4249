"""Pure rules: how many records a day usually has, and which silences are therefore gaps."""

from collections.abc import Callable, Collection, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import islice
from statistics import median_low

from recon.model.clock import ONE_DAY, WorkTime, days_between

MANY = 10  # records. Chance rarely keeps so many away
_WEEK = 7 * ONE_DAY
_WEEKS_COMPARED = 4
_DAYS_COMPARED = 3  # while the weekday is hardly known

Count = Callable[[Sequence[date]], Sequence[int]]  # the records on each of some days


@dataclass(frozen=True)
class History:
    """One source's days."""

    records: Mapping[date, int]  # of the days that have any; exact up to MANY
    first_day: date
    work: WorkTime
    passed_over: frozenset[date] = frozenset()  # silent days that tell of their own weekday, and of no other

    def silences(self, is_due: Callable[[date], bool], today: date) -> Iterator[list[date]]:
        """The runs of due days without a record, oldest first."""
        silence: list[date] = []
        for day in days_between(self.first_day, today):
            if day in self.records and silence:
                yield silence
                silence = []
            elif day not in self.records and is_due(day):
                silence.append(day)
        if silence:
            yield silence

    def usual(self, day: date, before: date, gaps: Collection[date], count: Count | None = None) -> int | None:
        """By the days before `before`, so that a silence never becomes its own measure. None if they are too few."""
        count = count or self._records_on
        weeks_back = (day - before) // _WEEK + 1
        weekdays = self._compared(day - weeks_back * _WEEK, _WEEK, _WEEKS_COMPARED, gaps)
        if len(weekdays) >= 2:
            return median_low(count(weekdays))
        days = self._compared(before - ONE_DAY, ONE_DAY, _DAYS_COMPARED, {*gaps, *self.passed_over})
        return min(count([*weekdays, *days])) if len(days) == _DAYS_COMPARED else None

    def _records_on(self, days: Sequence[date]) -> list[int]:
        return [self.records.get(day, 0) for day in days]

    def _compared(self, newest: date, step: timedelta, most: int, gaps: Container[date]) -> list[date]:
        earlier = (newest - step * number for number in range((newest - self.first_day) // step + 1))
        return list(islice((day for day in earlier if day not in gaps and self.work.is_working_day(day)), most))


def silences_that_are_gaps(
    history: History,
    silences: Iterator[list[date]],
    since: date,
    known: Collection[date] = (),
    other_gaps: Collection[date] = (),
) -> list[list[date]]:
    """One that ended before `since` is passed over, unless it has a `known` gap."""
    gaps, found = set(other_gaps), []
    for silence in silences:
        is_known = any(day in known for day in silence)
        usual = [history.usual(day, silence[0], gaps) for day in silence]
        # That the days before it have gone from the archive is no evidence.
        if sum(filter(None, usual)) < MANY and not (is_known and None in usual):
            continue
        if is_known or silence[-1] >= since or silence[-1] > max(history.records):
            found.append(silence)
            gaps.update(silence)
        else:
            history = replace(history, passed_over=history.passed_over.union(silence))
    return found
