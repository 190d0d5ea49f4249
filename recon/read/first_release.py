"""What only the events that release 0.1.0 archived need.

That release
- did not count a set's rows per day. `count_days` does so once, when the state is first opened for writing.
- spelled a database's cells in another way. While such rows lie in a query's window, the query is also read in that
  spelling, so that a row which was only respelled does not count twice. No migration can do this: only the database
  knows the cells. `Source.rules_hash` tells the two spellings apart.
- kept no hashes or days of what it pruned, and nothing can bring them back. The ledger's `unhashed_before` says how far
  that reaches: a repeat of those days cannot be told from news, and they say nothing about what is usual.
"""

from collections import defaultdict
from datetime import date

from recon.archive.archive import Archive, Selection
from recon.archive.catalog import COUNTED
from recon.model.clock import DAY
from recon.read.file_changes import ROW, SAME_ROW
from recon.read.source import OpenSource
from recon.support.duck import Duck


def count_days(archive: Archive, duck: Duck) -> None:
    """A set whose archive file is lost stays uncounted until that is back."""
    catalog = archive.catalog
    dated = (each for each in catalog.event_sets.values() if each.presence in COUNTED and each.first_day)
    uncounted = [each for each in dated if not each.per_day]
    whole = {name for name in {each.segment for each in uncounted} if not archive.fault(name, thorough=True)}
    events = archive.select(each for each in uncounted if each.segment in whole).where("day is not null")
    per_day: dict[int, dict[date, int]] = defaultdict(dict)
    for set_id, day, count in duck.run(f"select portion, day, count(*) from {events.sql} group by all"):
        per_day[set_id][day] = count
    for set_id, counts in per_day.items():
        catalog.record_days(catalog.event_sets[set_id], counts)


def has_former_rows(source: OpenSource, since: int) -> bool:
    """Whether it archived rows of this query since then. Its hash is that of the same settings without a `url`."""
    former = source.task.config.rules_hash(source.task.interface, source.settings.model_copy(update={"url": None}))
    return any(each.rules_hash == former and (each.last_instant or 0) >= since - DAY for each in source.event_sets())


def is_respelled(former: Selection) -> str:
    """An SQL condition as in counterparts.py: the database still has every copy of the row, in a new spelling.

    `former` are the query's present rows in the old spelling.
    """
    rows = f"select {ROW} from {former.sql} except all select {ROW} from new_events"
    return (
        f"lost.rowid in (select old.id from (select rowid as id, count(*) over (partition by {ROW}) as copies, *"
        f" from lost) old join ({rows}) new on {SAME_ROW}"
        " group by old.id, old.copies having count(*) >= old.copies)"
    )
