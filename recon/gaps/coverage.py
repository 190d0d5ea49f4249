"""What one source is known to have covered."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from itertools import pairwise

from recon.archive.archive import Archive
from recon.archive.catalog import EventSet, Presence
from recon.config.source import Source
from recon.model.clock import ONE_DAY
from recon.model.run import SourceStatus
from recon.support.duck import Duck

LONG_PAUSE = 366 * ONE_DAY  # what lies before such a pause is a stray, not history


@dataclass(frozen=True, kw_only=True)
class Coverage:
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


def seen_by(status: SourceStatus, archive: Archive) -> list[EventSet]:
    files = archive.catalog.files
    return [
        each
        for each in archive.catalog.event_sets.values()
        if each.presence is not Presence.WITHDRAWN
        and (files[each.file_id].side, files[each.file_id].source) == (status.side, status.name)
    ]


def count_days_of_older_sets(archive: Archive, duck: Duck) -> None:
    """The first release did not keep `per_day`."""
    catalog = archive.catalog
    uncounted = [each for each in catalog.counted() if each.first_day and not each.per_day]
    if not uncounted:
        return
    per_day: dict[int, dict[date, int]] = defaultdict(dict)
    query = f"select portion, day, count(*) from {archive.select(uncounted).sql} where day is not null group by all"
    for set_id, day, count in duck.run(query):
        per_day[set_id][day] = count
    catalog.put(*(replace(each, per_day=per_day[each.id]) for each in uncounted))
