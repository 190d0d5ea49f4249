"""Reasons to distrust a source, however well each of its files reads."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from recon.archive.catalog import FileState, day_span
from recon.archive.schema import WHOLE_DAY
from recon.config.source import Source
from recon.model.clock import DAY, now
from recon.model.event import spelled, split_at_zip
from recon.model.keys import shown_key
from recon.model.message import Message, as_datetime, span_of_days
from recon.model.reasons import outside_words
from recon.model.vocabulary import Side
from recon.read.file_changes import ROW, SAME_ROW
from recon.read.source import OpenSource, ReadResult
from recon.sources.places.local import closed_folders, could_match, fixed_folder, matching_files, stored_files
from recon.sources.places.zips import stored_file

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
        *unclear_overlap(source),
    ]
    notes = [*_lost_events(source, result), *_uncounted(source, result), *_dated_ahead(source)]
    if rules_changed and not (errors or result.errors):
        notes += _read_under_old_rules(source)
    return ReadResult(errors=errors, notes=notes)


def _unlisted(source: OpenSource, folder: Path) -> Iterator[Message]:
    closed = dict(each for pattern in source.settings.path or () for each in closed_folders(pattern, folder))
    for name, why in sorted(closed.items()):
        yield Message(
            "{name} cannot be listed ({why}), and may hold logs. Let recon's user read it, or narrow `path`",
            name=name,
            why=outside_words(why),
        )


def _unmounted(source: OpenSource, folder: Path) -> Iterator[Message]:
    patterns = source.settings.path or ()
    if len(patterns) < 2:
        return  # no file matches then, which is an error of its own
    for pattern in patterns:
        own = spelled(str(fixed_folder(pattern)))
        if _is_gone_or_empty(folder / own) and any(could_match(pattern, file.name) for file in source.known_files()):
            yield (
                Message(
                    "the folder {name} is gone or empty, and {glob} had files before. Mount it again. If it is out"
                    " of use, take that entry out of `path`. If it is emptied on purpose: touch {other_name}/.keep",
                    name=own,
                    glob=pattern,
                    other_name=own,
                )
            )


def _is_gone_or_empty(path: Path) -> bool:
    try:
        with os.scandir(path) as entries:
            return next(entries, None) is None
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)


def _written_ahead(source: OpenSource, folder: Path, names: Sequence[str]) -> Iterator[Message]:
    """Such a file would meet `max_age` however stale it is."""
    withdrawn = {name for file in source.known_files() if file.state is FileState.WITHDRAWN for name in file.places}
    for name in sorted(set(names) - withdrawn):
        with suppress(OSError):  # reading it has met that already
            if (written := stored_file(folder / name).stat().st_mtime_ns // 1000) > now() + DAY:
                when = as_datetime(written).astimezone(source.task.config.zone)
                yield (
                    Message(
                        "{name} is dated {at}, more than a day ahead, so its age is not known. Set the clock of the"
                        " machine that wrote it, then: touch {other_name}",
                        name=name,
                        at=when,
                        other_name=split_at_zip(name)[0],
                    )
                )


def _on_both_sides(source: OpenSource, folder: Path, names: Sequence[str]) -> Iterator[Message]:
    if source.side is Side.SENT:
        return
    own = source.settings
    for other in source.task.interface.sources(Side.SENT):
        if other.scheme != own.scheme or _way_of_reading(other) != _way_of_reading(own):
            continue
        shared: list[str | Message] = []
        if stored_files(own, folder) & stored_files(other, folder):
            theirs = {os.path.realpath(folder / name) for name in matching_files(other, folder)}
            shared = [name for name in names if os.path.realpath(folder / name) in theirs]
        if own.url and (own.url, own.query) == (other.url, other.query):
            shared = [Message("the query on {name}", name=source.location)]
        if shared:
            yield (
                Message(
                    "{why} is read the same way as sent and as booked, so it can only agree with itself. Give each"
                    " side its own log, or tell their records apart with `where`",
                    why=shared[0],
                )
            )


def _way_of_reading(settings: Source) -> dict[str, object]:
    return settings.model_dump(include=_WAY_OF_READING)


def unclear_overlap(source: OpenSource) -> Iterator[Message]:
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
        shown = shown_key(key) or Message("no key")
        names = tuple(source.catalog.files[file].name for file in files)
        yield (
            Message(
                "{names: and } hold the same booking ({why}, {day}) with only a date. Set `overlap = true` if the"
                " files repeat each other, or `overlap = false` if these are two bookings; or map `id`",
                names=names,
                why=shown,
                day=day,
            )
        )


def _lost_events(source: OpenSource, result: ReadResult) -> Iterator[Message]:
    for loss in result.losses:
        others = source.archive.select(each for each in source.event_sets() if each.file_id != loss.file_id)
        own = source.archive.select(source.catalog.counted_of(source.catalog.files[loss.file_id]))
        uncorrected = f"(select old.* from {loss.table} old semi join {own.sql} new on {SAME_ROW})"
        lacking = f"{uncorrected} old anti join {others.sql} new on {SAME_ROW}"
        if lost := source.duck.one(f"select sum(share) from {lacking}"):
            yield (
                Message(
                    "{name} has lost {why} since it was last read, and they still count. Set `snapshot = true` if"
                    " each reading replaces the last, or `recon run --reread` if it was corrected",
                    name=str(source.catalog.name_of(loss.file_id)),
                    why=Message.plural("{count:,} event", "{count:,} events", count=round(lost)),
                )
            )


def _uncounted(source: OpenSource, result: ReadResult) -> Iterator[Message]:
    if result.counts.filtered and result.counts.filtered == result.counts.total and not source.event_sets():
        yield Message("every line is filtered. Check `where`, `select` and `statuses`")
    for file in source.known_files():
        if file.state is FileState.WITHDRAWN:
            yield from (Message("{name} is skipped: it was withdrawn", name=name) for name in file.places)


def _dated_ahead(source: OpenSource) -> Iterator[Message]:
    """Bookings may be, such as by their value date. A sent line is unreadable instead."""
    horizon = now() + DAY
    for each in source.event_sets():
        if (each.last_instant or 0) > horizon:
            ahead = source.archive.select([each]).where(f"instant > {horizon}")
            count, line = source.duck.run(f"select count(*), min(line) from {ahead.sql}")[0]
            place = source.catalog.files[each.file_id].name + (f":{line}" if line else "")
            yield Message(
                "{why} dated in the future, first at {place}, will not count until then",
                why=Message.plural("{count:,} event", "{count:,} events", count=count),
                place=place,
            )


def _read_under_old_rules(source: OpenSource) -> Iterator[Message]:
    if days := day_span(each for each in source.event_sets() if each.rules_hash != source.rules_hash):
        yield Message(
            "the records {span} were read with earlier settings, and count as they were read then",
            span=span_of_days(*days),
        )
