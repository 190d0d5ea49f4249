"""Is a day without a record quiet, or did its log not arrive?"""

from collections.abc import Collection, Iterator
from datetime import date
from itertools import islice, pairwise

from recon.gaps.coverage import Coverage
from recon.model.clock import ONE_DAY, day_end, day_of, day_start, days_between, duration_text, moment_of
from recon.read.task import ReadTask

_BUSY = 10  # records a day
_WEEK = 7 * ONE_DAY
_WEEKS_COMPARED = 2
_DAYS_COMPARED = 3  # in a source's first week


def empty_days(task: ReadTask, coverage: Coverage) -> Iterator[date]:
    """The finished working days within `lookback` that have no record, oldest first."""
    config, interface, zone = task.config, task.interface, task.config.zone
    known_from = [coverage.first_day, *(day_of(each, zone) for each in coverage.status.writings[:1])]
    first = min(filter(None, known_from), default=task.today)
    limits = [day_of(task.clock - config.lookback, zone), interface.start, task.unhashed_before]
    for day in days_between(max([first, *filter(None, limits)]), task.today):
        # Under a grace of days, a log may be that late.
        is_finished = max(day_end(day, zone), day_start(day, zone) + interface.grace) <= coverage.known_until
        if is_finished and not coverage.has_records(day) and config.work_time(interface).is_working_day(day):
            yield day


def why_gap(task: ReadTask, coverage: Coverage, day: date, open_gaps: Collection[date]) -> str | None:
    """Nothing, if it may have been a quiet day."""
    where = coverage.status.location
    if pause := _missed_export(task, coverage, day):
        before, after = (f"{moment_of(each, task.config.zone):%Y-%m-%d %H:%M}" for each in pause)
        return (
            f"{where} has no record on {day}, and no export was seen between {before} and {after}, which is longer"
            f" than `max_age` ({duration_text(coverage.settings.max_age or 0)}). An export was probably skipped or"
            " overwritten. Deliver that day's records"
        )
    if task.interface.expect_traffic and _is_usually_busy(task, coverage, day, open_gaps):
        return (
            f"{where} has no record on {day}, although it usually has {_BUSY} or more. Either that day's log did"
            " not arrive, or the system was down. Deliver that day's records"
        )
    return None


def _missed_export(task: ReadTask, coverage: Coverage, day: date) -> tuple[int, int] | None:
    """The two writings between which the day ended."""
    end, max_age = day_end(day, task.config.zone), coverage.settings.max_age
    for before, after in pairwise(coverage.status.writings):
        if max_age is not None and after - before > max_age and before < end <= after:
            return before, after
    return None


def _is_usually_busy(task: ReadTask, coverage: Coverage, day: date, open_gaps: Collection[date]) -> bool:
    if coverage.first_day is None:
        return False
    first = max(coverage.first_day, task.unhashed_before or date.min)
    is_first_week = day - first < _WEEK
    step = ONE_DAY if is_first_week else _WEEK
    earlier = (day - step * number for number in range(1, (day - first) // step + 1))
    work = task.config.work_time(task.interface)
    comparable = (each for each in earlier if each not in open_gaps and work.is_working_day(each))
    compared = list(islice(comparable, _DAYS_COMPARED if is_first_week else _WEEKS_COMPARED))
    if len(compared) < (_DAYS_COMPARED if is_first_week else 1):
        return False
    return all(coverage.has_at_least(_BUSY, each) for each in compared)
