"""What `recon prune` has removed must not come back when a log is read again."""

from collections.abc import Callable
from datetime import date

import pyarrow as pa
import pyarrow.compute as pc

from recon.archive.archive import Archive
from recon.model.vocabulary import Outcome
from recon.support.duck import Duck


def pruned_filter(archive: Archive, duck: Duck, before: date | None) -> Callable[[pa.Table], pa.Table]:
    """A function that takes the events of pruned keys out of a table."""
    if before is None:
        return lambda events: events
    old = archive.select(each for each in archive.catalog.counted() if each.touches(date.min, before))
    spared = duck.table(f"select distinct key from {old.sql} where day < '{before}' and key is not null")["key"]

    def without_pruned(events: pa.Table) -> pa.Table:
        is_old = pc.and_(pc.less(events["day"], before), pc.not_equal(events["outcome"], Outcome.UNREADABLE.value))
        pruned = pc.and_(is_old, pc.and_(pc.is_valid(events["key"]), pc.invert(pc.is_in(events["key"], spared))))
        return events.filter(pc.invert(pruned.fill_null(False)))

    return without_pruned
