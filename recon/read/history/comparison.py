"""Compares the records of a scan with those of a known file."""

from recon.archive.catalog import LogFile, instant_span
from recon.archive.schema import IDENTITY
from recon.read.scan import Scan
from recon.read.source import OpenSource

# Unreadable lines have no other identity than their text.
ROW = ", ".join([*IDENTITY, "text"])
SAME_ROW = " and ".join(f"old.{name} is not distinct from new.{name}" for name in [*IDENTITY, "text"])


def holds_all_of(source: OpenSource, file: LogFile, done: Scan) -> bool:
    """Whether a scan has every record of a known file, though its bytes differ. Bad lines may have been mended."""
    if file.counts.processed and file.counts.failed:
        likely, compared = overlaps(source, file, done), "outcome <> 'unreadable'"
    else:
        likely, compared = bool(file.first_record) and file.first_record == done.first_record, "true"
    if not likely:
        return False
    old, new = _relations(source, file, done)
    lacking = f"select {ROW} from {old} where {compared} except all select {ROW} from {new}"
    return not source.duck.run(f"({lacking}) limit 1")


def shares_a_record(source: OpenSource, file: LogFile, done: Scan) -> bool:
    links = [SAME_ROW, "old.key = new.key and 'unreadable' in (old.outcome, new.outcome)"]
    if file.rules_hash != source.rules_hash or source.task.reread:
        links += [f"old.line = new.line and old.{field} = new.{field}" for field in ("key", "instant")]
        links.append("old.key = new.key and old.instant = new.instant")
    old, new = _relations(source, file, done)
    return any(source.duck.run(f"select 1 from {old} old join {new} new on {link} limit 1") for link in links)


def overlaps(source: OpenSource, file: LogFile, done: Scan) -> bool:
    """Whether their times do."""
    old, new = instant_span(source.catalog.last_reading(file)), instant_span(done.events)
    return bool(old and new and new[0] <= old[1] and old[0] <= new[1])


def _relations(source: OpenSource, file: LogFile, done: Scan) -> tuple[str, str]:
    archive = source.archive
    return archive.select(source.catalog.last_reading(file)).sql, archive.select(done.events).sql
