"""Reasons to distrust a source, however well each of its files reads."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from recon.archive.catalog import FileState, day_span
from recon.archive.schema import WHOLE_DAY
from recon.config.source import Source
from recon.model.clock import DAY, now, rfc3339, whole_seconds
from recon.model.event import spelled, split_at_zip
from recon.model.keys import shown_key
from recon.model.vocabulary import Side
from recon.read.file_changes import ROW, SAME_ROW
from recon.read.source import OpenSource, ReadResult
from recon.sources.places.local import closed_folders, could_match, fixed_folder, matching_files, stored_files
from recon.sources.places.zips import stored_file
from recon.support.text import counted

# Two sides may share a log if one of these tells them apart.
_WAY_OF_READING = {
    *("sheet", "records", "columns", "select", "pattern", "derive", "where"),
    *("entry_start", "repeat", "context", "json_column"),
    *("key", "key_pattern", "time", "value", "status", "statuses"),
}


def checked(source: OpenSource, result: ReadResult, rules_changed: bool) -> ReadResult:
    """The errors and notes that only show once all of a source's files are read."""
    folder, names = source.folder, result.files
    errors = [
        *_unlisted(source, folder),
        *_unmounted(source, folder),
        *_written_ahead(source, folder, names),
        *_on_both_sides(source, folder, names),
        *_unclear_overlap(source),
    ]
    notes = [*_lost_events(source, result), *_uncounted(source, result), *_dated_ahead(source)]
    if rules_changed and not (errors or result.errors):
        notes += _read_under_old_rules(source)
    return ReadResult(errors=errors, notes=notes)


def _unlisted(source: OpenSource, folder: Path) -> Iterator[str]:
    closed = dict(each for pattern in source.settings.path or () for each in closed_folders(pattern, folder))
    for name, why in sorted(closed.items()):
        yield f"{name} cannot be listed ({why}), and may hold logs. Let recon's user read it, or narrow `path`"


def _unmounted(source: OpenSource, folder: Path) -> Iterator[str]:
    patterns = source.settings.path or ()
    if len(patterns) < 2:
        return  # no file matches then, which is an error of its own
    for pattern in patterns:
        own = spelled(str(fixed_folder(pattern)))
        if _is_gone_or_empty(folder / own) and any(could_match(pattern, file.name) for file in source.known_files()):
            yield (
                f"the folder {own} is gone or empty, and {pattern} had files before. Mount it again."
                f" If it is out of use, take that entry out of `path`. If it is emptied on purpose: touch {own}/.keep"
            )


def _is_gone_or_empty(path: Path) -> bool:
    try:
        with os.scandir(path) as entries:
            return next(entries, None) is None
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)


def _written_ahead(source: OpenSource, folder: Path, names: Sequence[str]) -> Iterator[str]:
    """Such a file would meet `max_age` however stale it is."""
    withdrawn = {name for file in source.known_files() if file.state is FileState.WITHDRAWN for name in file.places}
    for name in sorted(set(names) - withdrawn):
        with suppress(OSError):  # reading it has met that already
            if (written := stored_file(folder / name).stat().st_mtime_ns // 1000) > now() + DAY:
                when = rfc3339(whole_seconds(written), source.task.config.zone)
                yield (
                    f"{name} is dated {when}, more than a day ahead, so its age is not known."
                    f" Set the clock of the machine that wrote it, then: touch {split_at_zip(name)[0]}"
                )


def _on_both_sides(source: OpenSource, folder: Path, names: Sequence[str]) -> Iterator[str]:
    if source.side is Side.SENT:
        return
    own = source.settings
    for other in source.task.interface.sources(Side.SENT):
        if other.scheme != own.scheme or _way_of_reading(other) != _way_of_reading(own):
            continue
        shared = []
        if stored_files(own, folder) & stored_files(other, folder):
            theirs = {os.path.realpath(folder / name) for name in matching_files(other, folder)}
            shared = [name for name in names if os.path.realpath(folder / name) in theirs]
        if own.url and (own.url, own.query) == (other.url, other.query):
            shared = [f"the query on {source.location}"]
        if shared:
            yield (
                f"{shared[0]} is read the same way as sent and as booked, so it can only agree with itself."
                " Give each side its own log, or tell their records apart with `where`"
            )


def _way_of_reading(settings: Source) -> dict[str, object]:
    return settings.model_dump(include=_WAY_OF_READING)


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
