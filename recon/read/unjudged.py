"""New lines for days that are no longer judged. They become a gap, since a loss among them would never show."""

from dataclasses import replace
from datetime import date

from recon.archive.catalog import FileState, LogFile, Presence, day_span
from recon.model.finding import Gap, GapCause
from recon.model.message import NO_WORDS, Message
from recon.read.scan import Scan
from recon.read.source import OpenSource


def note_unjudged_lines(source: OpenSource, file: LogFile, done: Scan, *, appended: bool) -> None:
    """Comes before the scan is entered. `appended`: it has only the lines by which the file has grown."""
    left_out, is_new_file = done.left_out, not file.counts.total
    repeated = file.tail_counts.processed if appended else 0  # a last line without line end is read twice
    if appended:
        late = left_out.new + max(left_out.known + left_out.unsure - repeated, 0)
    else:
        late = left_out.new + (left_out.unsure if is_new_file else 0)
    if late:
        _note_pruned(source, file, late, appended)
    if (start := source.task.interface.start) and file.rules_hash == source.rules_hash:
        _note_before_start(source, file, done, start, appended)


def _note_pruned(source: OpenSource, file: LogFile, late: int, appended: bool) -> None:
    assert source.task.pruned_before
    gap = source.new_gap(GapCause.PRUNED_DAYS, file.id, NO_WORDS)
    earlier = _lines_so_far(source, gap)
    # They are not archived, so a file that is read whole brings the same ones again.
    lines = earlier + late if appended else max(earlier, late)
    reason = Message(
        "{name} brings {why} for days before {day}, which are pruned and cannot be checked. A delivery may have come"
        " late. Compare them by hand",
        name=file.name,
        why=Message.plural("{count:,} new event", "{count:,} new events", count=lines),
        day=source.task.pruned_before,
    )
    source.catalog.open_gap(replace(gap, file_id=file.id, lines=lines, reason=reason))


def _note_before_start(source: OpenSource, file: LogFile, done: Scan, start: date, appended: bool) -> None:
    catalog, archive = source.catalog, source.archive
    new_days = day_span(done.events)
    if not (new_days and new_days[0] < start):
        return
    old_days = day_span(catalog.counted_of(file))
    if not (old_days and start <= old_days[1]):
        return
    seen = catalog.of_file(file, Presence.LAST_LINE) if appended else catalog.counted_of(file)
    new, old = (f"select key, instant, day from {archive.select(each).sql}" for each in (done.events, seen))
    count, first = source.duck.run(f"select count(*), min(day) from ({new} except all {old}) where day < '{start}'")[0]
    if not count:
        return
    gap = source.new_gap(GapCause.BEFORE_START, file.id, NO_WORDS)
    earlier = catalog.gaps.get(gap.id)
    lines, first = _lines_so_far(source, gap) + count, min(first, (earlier and earlier.needed_start) or first)
    reason = Message(
        "{name} has gained {why} dated before `start` ({day}), which are not checked. A clock may be wrong, or the"
        " records backdated. Set `start = {setting}` to check them",
        name=file.name,
        why=Message.plural("{count:,} line", "{count:,} lines", count=lines),
        day=start,
        setting=str(first),
    )
    catalog.open_gap(replace(gap, file_id=file.id, lines=lines, needed_start=first, reason=reason))


def _lines_so_far(source: OpenSource, gap: Gap) -> int:
    return source.catalog.gaps.get(gap.id, gap).lines or 0


def fill_unjudged(source: OpenSource) -> None:
    """Where `start` has moved back far enough, or a person has withdrawn the file."""
    catalog, start = source.catalog, source.task.interface.start or date.min
    for gap in (*catalog.gaps_of(GapCause.PRUNED_DAYS), *catalog.gaps_of(GapCause.BEFORE_START)):
        is_withdrawn = catalog.files[gap.file_id or 0].state is not FileState.COUNTED
        if gap.side is source.side and (is_withdrawn or (gap.needed_start and start <= gap.needed_start)):
            catalog.fill_gap(gap)
