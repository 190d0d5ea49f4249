"""What only shows once all of a source's files are read."""

from collections.abc import Iterator

from recon.archive.catalog import FileState, day_span
from recon.archive.schema import WHOLE_DAY
from recon.model.clock import DAY, now
from recon.model.keys import shown_key
from recon.model.vocabulary import Side
from recon.read.history.comparison import ROW, SAME_ROW
from recon.read.listing import listing_errors
from recon.read.source import OpenSource, ReadResult
from recon.support.safe_text import counted


def checked(source: OpenSource, result: ReadResult, rules_changed: bool) -> ReadResult:
    errors = [*listing_errors(source, result.files), *_unclear_overlap(source)]
    notes = [*_lost_events(source, result), *_uncounted(source, result), *_dated_ahead(source)]
    if rules_changed and not (errors or result.errors):
        notes += _read_under_old_rules(source)
    return ReadResult(errors=errors, notes=notes)


def _unclear_overlap(source: OpenSource) -> Iterator[str]:
    if source.side is Side.SENT or source.settings.url or source.settings.overlap is not None:
        return
    dated = [each for each in source.event_sets() if each.dated_rows]
    if len({each.file_id for each in dated}) < 2:
        return
    events = source.archive.select(dated).where(f"vagueness = {WHOLE_DAY} and document is null and outcome = 'booked'")
    owners = ", ".join(f"({each.id}, {each.file_id})" for each in dated)
    repeated = source.duck.run(
        f"select key, min(day), min(file), max(file) from {events.sql} join (values {owners}) owners(portion, file)"
        f" using (portion) group by {ROW} having min(file) < max(file) order by 2, 1 limit 1"
    )
    for key, day, *files in repeated:
        names = " and ".join(source.catalog.files[file].name for file in files)
        yield (
            f"{names} hold the same booking ({shown_key(key) or 'no key'}, {day}) with only a date."
            " Set `overlap = true` if the files repeat each other, or `overlap = false` if these are two bookings;"
            " or map `id`"
        )


def _lost_events(source: OpenSource, result: ReadResult) -> Iterator[str]:
    for loss in result.losses:
        others = source.archive.select(each for each in source.event_sets() if each.file_id != loss.file_id)
        if lost := source.duck.one(f"select sum(share) from {loss.table} old anti join {others.sql} new on {SAME_ROW}"):
            yield (
                f"{source.catalog.name_of(loss.file_id)} has lost {counted(round(lost), 'event')} since it was last"
                " read, and they still count. Set `snapshot = true` if each reading replaces the last,"
                " or `recon run --reread` if it was corrected"
            )


def _uncounted(source: OpenSource, result: ReadResult) -> Iterator[str]:
    if result.counts.filtered and result.counts.filtered == result.counts.total and not source.event_sets():
        yield "every line is filtered. Check `where`, `select` and `statuses`"
    for file in source.known_files():
        if file.state is FileState.WITHDRAWN:
            yield from (f"{name} is skipped: it was withdrawn" for name in file.places)


def _dated_ahead(source: OpenSource) -> Iterator[str]:
    horizon = now() + DAY
    for each in source.event_sets():
        if (each.last_instant or 0) > horizon:
            ahead = source.archive.select([each]).where(f"instant > {horizon}")
            count, line = source.duck.run(f"select count(*), min(line) from {ahead.sql}")[0]
            place = source.catalog.files[each.file_id].name + (f":{line}" if line else "")
            yield f"{counted(count, 'event')} dated in the future, first at {place}, will not count until then"


def _read_under_old_rules(source: OpenSource) -> Iterator[str]:
    if days := day_span(each for each in source.event_sets() if each.rules_hash != source.rules_hash):
        yield f"{days[0]} to {days[1]} still hold events read under the old source description"
