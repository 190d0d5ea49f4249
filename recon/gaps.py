"""The second stage: is a day without a record quiet, or did its log not arrive?

It adds the gaps that follow from each source's coverage to those that reading has met.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import islice, pairwise

from recon.archive.archive import Archive
from recon.archive.catalog import Catalog, EventSet, Presence
from recon.config.source import Source
from recon.model.clock import ONE_DAY, day_end, day_of, day_start, days_between, moment_of
from recon.model.finding import Gap, GapCause, gap_id
from recon.model.message import MICROSECOND, Message
from recon.model.run import SourceStatus
from recon.model.vocabulary import Match, Side, SourceState
from recon.read.task import Changes, ReadTask
from recon.support.duck import Duck

LONG_PAUSE = 366 * ONE_DAY  # what lies before such a pause is a stray, not history
_BUSY = 10  # records a day
_WEEK = 7 * ONE_DAY
_WEEKS_COMPARED = 2
_DAYS_COMPARED = 3  # in a source's first week


@dataclass(frozen=True, kw_only=True)
class Coverage:
    """What one source is known to have covered."""

    status: SourceStatus  # with the times at which its exports were written
    settings: Source
    known_until: int  # the clock, or when its newest export was written
    event_sets: Sequence[EventSet]  # all that was seen, whether pruned or lost since
    archive: Archive
    duck: Duck

    @cached_property
    def _rows(self) -> dict[date, Counter[int]]:
        """Per day and reading."""
        rows: dict[date, Counter[int]] = defaultdict(Counter)
        for each in self.event_sets:
            for day, count in each.per_day.items():
                rows[day][each.reading] += count
        return dict(rows)

    @property
    def days(self) -> list[date]:
        """Those with a record, in order."""
        return sorted(self._rows)

    @cached_property
    def first_day(self) -> date | None:
        after_pauses = [later for earlier, later in pairwise(self.days) if later - earlier > LONG_PAUSE]
        return max([*self.days[:1], *after_pauses], default=None)

    def has_records(self, day: date) -> bool:
        return day in self._rows

    def has_at_least(self, count: int, day: date) -> bool:
        per_reading = self._rows.get(day, Counter()).values()
        if sum(per_reading) < count:
            return False
        # Only in between does it matter whether the files repeat each other.
        return self.settings.overlap is False or max(per_reading) >= count or self._distinct(day) >= count

    def _distinct(self, day: date) -> int:
        is_lost = self.archive.catalog.is_lost
        events = self.archive.select(each for each in self.event_sets if day in each.per_day and not is_lost(each))
        record = "(key, instant, case when key is null then line end)"
        return int(self.duck.one(f"select count(distinct {record}) from {events.sql} where day = '{day}'"))


@dataclass(frozen=True)
class Seen:
    """What the logs are known to cover, and what not."""

    days_with_records: Sequence[date]  # in order
    open_gaps: Sequence[Gap]  # the catalog also has those that a person has closed


def find_gaps(task: ReadTask, archive: Archive, duck: Duck, changes: Changes) -> Seen:
    coverages = [
        Coverage(
            status=result.status,
            settings=settings,
            known_until=result.known_until or task.clock,
            event_sets=_seen_by(result.status, archive),
            archive=archive,
            duck=duck,
        )
        for result, (_, settings) in zip(changes.sources, task.interface.all_sources(), strict=True)
    ]
    for coverage in coverages:
        _fill_days_with_records(archive.catalog, coverage)
        if coverage.status.state is not SourceState.FAILED:  # or its files may just be unread
            _note_empty_days(task, archive.catalog, coverage)
    _fill_days_that_are_booked(task, archive, duck)
    days = {day for each in archive.catalog.event_sets.values() for day in each.per_day}
    return Seen(sorted(days), _open_gaps(task, archive.catalog))


def _open_gaps(task: ReadTask, catalog: Catalog) -> list[Gap]:
    return sorted((gap for gap in catalog.gaps.values() if gap.id not in task.closed_findings), key=lambda gap: gap.id)


def _is_of(gap: Gap, coverage: Coverage) -> bool:
    return (gap.side, gap.source) == (coverage.status.side, coverage.status.name)


def _fill_days_with_records(catalog: Catalog, coverage: Coverage) -> None:
    for gap in catalog.gaps_of(GapCause.EMPTY_DAY):
        if _is_of(gap, coverage) and coverage.has_records(gap.first_day):
            catalog.fill_gap(gap)


def _note_empty_days(task: ReadTask, catalog: Catalog, coverage: Coverage) -> None:
    side, name = coverage.status.side, coverage.status.name
    known = {gap.first_day for gap in catalog.gaps_of(GapCause.EMPTY_DAY) if _is_of(gap, coverage)}
    own = (gap for gap in _open_gaps(task, catalog) if _is_of(gap, coverage))
    open_days = {day for gap in own for day in days_between(gap.first_day, gap.last_day)}
    for day in _empty_days(task, coverage):
        if day not in known and (reason := _why_gap(task, coverage, day, open_days)):
            cause = GapCause.EMPTY_DAY
            id_ = gap_id(task.interface.id, cause, f"{side} {name} {day}")
            gap = Gap(id=id_, cause=cause, side=side, source=name, first_day=day, last_day=day, reason=reason)
            catalog.open_gap(gap)
            open_days.add(day)


def _fill_days_that_are_booked(task: ReadTask, archive: Archive, duck: Duck) -> None:
    """The receiver was down, and has caught up since."""
    catalog, open_gaps = archive.catalog, _open_gaps(task, archive.catalog)
    for gap in open_gaps:
        day = gap.first_day
        knows_messages = not any(
            each.side is Side.SENT and each.first_day <= day <= each.last_day for each in open_gaps
        )
        is_silent_receiver = gap.cause is GapCause.EMPTY_DAY and gap.side is Side.BOOKED
        if is_silent_receiver and knows_messages and _are_all_booked(task, archive, duck, day):
            catalog.fill_gap(gap)


def _are_all_booked(task: ReadTask, archive: Archive, duck: Duck, day: date) -> bool:
    """False for a day without messages: nothing then speaks for the receiver's log."""
    catalog = archive.catalog
    sent = archive.select(each for each in catalog.counted(Side.SENT) if day in each.per_day).where(f"day = '{day}'")
    booked = archive.select(catalog.counted(Side.BOOKED)).where(f"outcome = 'booked' and instant <= {task.clock}")
    if task.interface.match is Match.LATEST:  # an earlier booking was of an earlier state
        booked = booked.where(f"day >= '{day}'")
    is_booked = f"coalesce(key in (select key from {booked.sql}), false)"
    return bool(duck.one(f"select bool_and({is_booked}) from {sent.sql}"))


def _seen_by(status: SourceStatus, archive: Archive) -> list[EventSet]:
    files = archive.catalog.files
    return [
        each
        for each in archive.catalog.event_sets.values()
        if each.presence is not Presence.WITHDRAWN
        and (files[each.file_id].side, files[each.file_id].source) == (status.side, status.name)
    ]


def _empty_days(task: ReadTask, coverage: Coverage) -> Iterator[date]:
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


def _why_gap(task: ReadTask, coverage: Coverage, day: date, open_gaps: Collection[date]) -> Message | None:
    """Nothing, if it may have been a quiet day."""
    where = coverage.status.location
    if pause := _missed_export(task, coverage, day):
        before, after = (moment_of(each, task.config.zone) for each in pause)
        return Message(
            "{name} has no record on {day}, and no export was seen between {at:%Y-%m-%d %H:%M} and"
            " {until:%Y-%m-%d %H:%M}, which is longer than `max_age` ({span}). An export was probably skipped or"
            " overwritten. Deliver that day's records",
            name=where,
            day=day,
            at=before,
            until=after,
            span=(coverage.settings.max_age or 0) * MICROSECOND,
        )
    if task.interface.expect_traffic and _is_usually_busy(task, coverage, day, open_gaps):
        return Message(
            "{name} has no record on {day}, although it usually has {count:d} or more. Either that day's log did not"
            " arrive, or the system was down. Deliver that day's records",
            name=where,
            day=day,
            count=_BUSY,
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
