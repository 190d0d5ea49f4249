"""What one source is known to have covered: its days with records, and the writings of its exports."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from itertools import pairwise

from recon.archive.archive import Archive
from recon.archive.catalog import COUNTED, EventSet, LogFile, Presence
from recon.config.source import Source
from recon.gaps.usual import MANY, History
from recon.model.clock import DAY, FOREVER, ONE_DAY, WorkTime, day_of, instant_of, moment_of
from recon.model.finding import Gap, GapCause, gap_id
from recon.model.message import Message
from recon.model.run import SourceStatus
from recon.read.task import ReadTask
from recon.support.duck import Duck

LONG_PAUSE = 366 * ONE_DAY  # what lies before such a pause is a stray, not history
_RECORD = "(key, instant, case when key is null then line end)"


@dataclass(frozen=True)
class Hole:
    """Time that no writing covers."""

    since: int  # a writing
    until: int
    next_writing: int


def holes(status: SourceStatus, max_age: int, work: WorkTime) -> list[Hole]:
    """Oldest first. A writing covers `max_age` before it, or back to its oldest row."""
    found, covered_from = [], FOREVER
    for earlier, later in reversed(list(pairwise(status.writings))):
        covered_from = min(covered_from, work.whole_days_before(later, max_age), status.oldest_rows.get(later, later))
        if earlier < covered_from:
            found.append(Hole(earlier, covered_from, later))
    return found[::-1]


@dataclass(frozen=True, kw_only=True)
class Coverage:
    task: ReadTask
    status: SourceStatus  # with the times at which its exports were written
    settings: Source
    known_until: int  # the clock, or when its newest export was written
    archive: Archive
    duck: Duck

    @cached_property
    def work(self) -> WorkTime:
        return self.task.config.work_time(self.task.interface)

    @cached_property
    def files(self) -> list[LogFile]:
        own = self.status.side, self.status.name
        return [file for file in self.archive.catalog.files.values() if (file.side, file.source) == own]

    def gaps(self, cause: GapCause) -> list[Gap]:
        """The open and the closed ones."""
        own = self.status.side, self.status.name
        return [gap for gap in self.archive.catalog.gaps_of(cause) if (gap.side, gap.source) == own]

    def new_gap(self, cause: GapCause, subject: object, first: date, last: date, reason: Message) -> Gap:
        side, name = self.status.side, self.status.name
        id_ = gap_id(self.task.interface.id, cause, f"{side} {name} {subject}")
        return Gap(id=id_, cause=cause, side=side, source=name, first_day=first, last_day=last, reason=reason)

    @cached_property
    def watched_since(self) -> date:
        """As far as its first run looked back."""
        clocks = (min(file.first_read, file.last_read) for file in self.files)
        return day_of(min([self.task.clock, *clocks]) - self.task.config.lookback, self.work.zone)

    @cached_property
    def settled_before(self) -> date:
        """Earlier runs have had their say on what ended before this day."""
        task, own = self.task, (self.status.side, self.status.name)
        reads = [each.last_good_read for each in task.last_statuses if (each.side, each.name) == own]
        if not any(reads):
            return date.min
        delay = task.config.lookback + task.interface.grace + (self.settings.max_age or 0)
        return day_of(self.work.whole_days_before(min([task.clock, *filter(None, reads)]), delay), self.work.zone)

    @cached_property
    def history(self) -> History:
        days = sorted(self._rows)
        after_pauses = [later for earlier, later in pairwise(days) if later - earlier > LONG_PAUSE]
        first = max([*days[:1], *(day for day in after_pauses if day <= self.task.today)], default=date.max)
        return History(self._records(), max(first, self.task.unhashed_before or date.min), self.work)

    @cached_property
    def _event_sets(self) -> list[EventSet]:
        """All that was seen, whether pruned or lost since."""
        own = {file.id for file in self.files}
        seen = self.archive.catalog.event_sets.values()
        return [each for each in seen if each.file_id in own and each.presence is not Presence.WITHDRAWN]

    @cached_property
    def _rows(self) -> dict[date, Counter[int]]:
        """Per day and reading."""
        rows: dict[date, Counter[int]] = defaultdict(Counter)
        for each in self._event_sets:
            for day, count in each.per_day.items():
                rows[day][each.reading] += count
        return dict(rows)

    def _records(self) -> dict[date, int]:
        if self.settings.overlap is False:
            return {day: rows.total() for day, rows in self._rows.items()}
        records = {day: max(rows.values()) for day, rows in self._rows.items()}
        # Only on thin days does it matter whether the files repeat each other.
        if thin := {day for day, rows in self._rows.items() if len(rows) > 1 and records[day] < MANY}:
            whole = (each for each in self._event_sets if not self.archive.catalog.is_lost(each))
            events = self.archive.select_days(whole, thin)
            for day, count in self.duck.run(f"select day, count(distinct {_RECORD}) from {events.sql} group by day"):
                records[day] = max(records[day], count)
        return records

    def records_at_that_time(self, since: int, until: int, days: Sequence[date]) -> list[int]:
        """On each of the days, between the times of day of two instants of one day."""
        is_lost = self.archive.catalog.is_lost
        gone = [each for each in self._event_sets if each.presence not in COUNTED or is_lost(each)]
        events = self.archive.select_days((each for each in self._event_sets if each not in gone), days)
        counts = (f"count(distinct {_RECORD}) filter ({each})" for each in self._windows(since, until, days))
        (counted,) = self.duck.run(f"select {', '.join(counts)} from {events.sql}")
        # Of pruned and lost events only the day is known.
        shares = (max((each.per_day.get(day, 0) for each in gone), default=0) * (until - since) // DAY for day in days)
        return list(map(max, counted, shares))

    def _windows(self, since: int, until: int, days: Sequence[date]) -> Iterator[str]:
        begins = moment_of(since, self.work.zone).timetz()
        for day in days:
            start = instant_of(datetime.combine(day, begins))
            yield f"instant >= {start} and instant < {start + until - since}"
