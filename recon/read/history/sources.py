"""Reads all sources of an interface, and checks what only shows across files."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from recon.archive.catalog import LogFile, Standing, day_span, instant_span
from recon.archive.schema import WHOLE_DAY
from recon.archive.store import Selection
from recon.model.clock import DAY, now
from recon.model.keys import shown_key
from recon.model.vocabulary import Side
from recon.read.formats.content import Content
from recon.read.formats.formats import matching_files
from recon.read.history.context import Intake, SourceIntake, SourceResult
from recon.read.history.identity import sight
from recon.read.history.log_files import LogFiles
from recon.read.history.query import read_query
from recon.read.history.review import FIELDS, SAME_EVENT
from recon.support.duck import Duck
from recon.support.safe_text import counted, redacted

_RESTORE = "Restore it from a backup. Failing that, `recon run --reread` rebuilds it from the files still present"


def read_sources(intake: Intake, duck: Duck) -> list[SourceResult]:
    if intake.reread:
        _give_up_damaged(intake)
    if faults := intake.store.damaged():
        return _unread(intake, faults)

    def read_side(side: Side) -> list[SourceResult]:
        session = duck.session()
        return [_read(SourceIntake(intake, side, source, session)) for source in intake.interface.sources(side)]

    with ThreadPoolExecutor(len(Side)) as pool:
        try:
            return [result for results in pool.map(read_side, Side) for result in results]
        finally:
            intake.interrupted.set()


def _read(source: SourceIntake) -> SourceResult:
    if source.source.url:
        read_query(source)
    else:
        LogFiles(source).read()
        _check_overlap(source)
    _note_losses(source)
    _note_uncounted(source)
    source.result.span = instant_span(source.portions())
    outdated = [portion for portion in source.portions() if portion.description != source.description]
    if (days := day_span(outdated)) and source.redescribed and not source.result.errors:
        source.result.notes.append(f"{days[0]} to {days[1]} still hold events read under the old source description")
    for texts in (source.result.errors, source.result.notes):  # they may quote a line
        texts[:] = [redacted(text, source.intake.interface.redact) or "" for text in texts]
    return source.result


def _check_overlap(source: SourceIntake) -> None:
    dated = [portion for portion in source.portions() if portion.dated_rows]
    if source.side is Side.SENT or source.source.overlap is not None or len({p.file_id for p in dated}) < 2:
        return
    events = source.store.select(dated).where(f"vagueness = {WHOLE_DAY} and document is null and outcome = 'booked'")
    owners = ", ".join(f"({portion.id}, {portion.file_id})" for portion in dated)
    repeated = source.duck.run(
        f"select key, min(day), min(file), max(file) from {events.sql} join (values {owners}) owners(portion, file)"
        f" using (portion) group by {FIELDS} having min(file) < max(file) order by 2, 1 limit 1"
    )
    for key, day, *files in repeated:
        names = " and ".join(source.catalog.files[file].name for file in files)
        source.result.errors.append(
            f"{names} hold the same booking ({shown_key(key) or 'no key'}, {day}) with only a date."
            " Set `overlap = true` if the files repeat each other, or `overlap = false` if these are two bookings;"
            " or map `id`"
        )


def _note_losses(source: SourceIntake) -> None:
    for file, path in source.losses:
        others = source.store.select(portion for portion in source.portions() if portion.file_id != file.id)
        lost = source.duck.one(
            f"select sum(share) from {Selection([path]).sql} old anti join {others.sql} new on {SAME_EVENT}"
        )
        if lost:
            source.result.notes.append(
                f"{file.name} has lost {counted(round(lost), 'event')} since it was last read, and they still count."
                " Set `snapshot = true` if each reading replaces the last, or `recon run --reread` if it was corrected"
            )


def _note_uncounted(source: SourceIntake) -> None:
    counts, notes = source.result.counts, source.result.notes
    if counts.filtered and counts.filtered == counts.total and not source.portions():
        notes.append("every line is filtered. Check `where`, `select` and `statuses`")
    notes += [f"{name} is skipped: it was withdrawn" for f in source.known_files() if f.withdrawn for name in f.places]
    horizon = now() + DAY
    for portion in source.portions():
        if (portion.last_instant or 0) > horizon:
            ahead = source.store.select([portion]).where(f"instant > {horizon}")
            count, line = source.duck.run(f"select count(*), min(line) from {ahead.sql}")[0]
            place = source.catalog.files[portion.file_id].name + (f":{line}" if line else "")
            notes.append(f"{counted(count, 'event')} dated in the future, first at {place}, will not count until then")


def _unread(intake: Intake, faults: dict[str, str]) -> list[SourceResult]:
    """With a hole in the archive, nothing can be compared with it."""
    catalog = intake.store.catalog
    names = sorted({catalog.files[p.file_id].name for p in catalog.live() if p.segment in faults})
    advice = f"{_RESTORE}, and `recon withdraw` gives up the others. It held events of {', '.join(names[:10])}"
    return [
        SourceResult(side, source.name or "", ", ".join(source.path or ["query"]), [*faults.values(), advice])
        for side, source in intake.interface.all_sources()
    ]


def _give_up_damaged(intake: Intake) -> None:
    catalog, faults = intake.store.catalog, intake.store.damaged(thorough=True)
    damaged = [portion for portion in catalog.live() if portion.segment in faults]
    present = _still_present(intake, [catalog.files[each] for each in {portion.file_id for portion in damaged}])
    for portion in damaged:
        if (file := catalog.files[portion.file_id]).is_query or file in present:
            portion.standing, file.whole = Standing.WITHDRAWN, False


def _still_present(intake: Intake, files: list[LogFile]) -> list[LogFile]:
    """By content: the next log under a rotated one's name cannot rebuild it."""
    folder, present = intake.config.file.parent, []
    for side, source in intake.interface.all_sources():
        own = [file for file in files if file.side == side]
        for name in matching_files(source, folder) if own and source.path else ():
            with suppress(OSError), Content(folder / name) as content:
                present += sight(content, name, own).begins_with
            present += [file for file in own if source.snapshot and name in file.places]
    return present
