"""Reads a database source's window again."""

from recon.archive.catalog import FileState, instant_span
from recon.config.database import database_url
from recon.model.clock import DAY, day_start, moment_of
from recon.model.reasons import about
from recon.read.first_release import has_former_rows
from recon.read.lost_events import settle_lost_events
from recon.read.proofs import with_controls
from recon.read.replacement import Replacement
from recon.read.scan import Scan, note_reading, scan
from recon.read.source import OpenSource, ReadResult, Window, combined
from recon.read.unjudged import note_unjudged_lines
from recon.sources.cells.events import EventParser
from recon.sources.first_release import read_as_first_release
from recon.sources.formats import database
from recon.sources.formats.batch import Request
from recon.sources.formats.database import is_bounded_by_time, names

NAME = "query"


def read_query(source: OpenSource) -> ReadResult:
    config, asked = source.task.config, asked_window(source)
    done = _scanned(source, asked)
    result = ReadResult(
        counts=done.counts, problems=done.problems, errors=[about(source.location, done.error)] if done.error else []
    )
    if done.refused:
        return result
    known = [file for file in source.known_files() if file.state is FileState.COUNTED]
    file = min(known, key=lambda file: file.source != source.name) if known else source.add_file(NAME)
    source.adopt_source_of(file)
    file = source.catalog.files[file.id]
    query, open_ended = source.settings.query or "", Window()
    backend = database_url(source.settings.url or "", "url", config.file.parent).get_backend_name()
    window = Window(
        asked.since if names(query, backend, "since") else open_ended.since,
        asked.until if names(query, backend, "until") else open_ended.until,
        is_on_time=is_bounded_by_time(source.settings, backend),
    )
    note_unjudged_lines(source, file, done, appended=False)
    settle_lost_events(source, file, done, has_them_all=True)  # `asked_window` reaches back to them
    former = _scanned(source, asked, former=True).events if has_former_rows(source, window.since) else ()
    replaced = Replacement(source, file, done, window=window, former=former).carry_out()
    note_reading(source, with_controls(source, file, done, None), done)
    return combined([result, replaced])


def _scanned(source: OpenSource, asked: Window, former: bool = False) -> Scan:
    config = source.task.config
    since, until = (moment_of(instant, source.mapping.time_rules.zone) for instant in (asked.since, asked.until))
    request = Request(source.settings, source.mapping.columns, config.chunk_size)
    batches = (read_as_first_release if former else database.read)(request, config.file.parent, since, until)
    return scan(source, EventParser(source.mapping, NAME), batches)


def asked_window(source: OpenSource) -> Window:
    task, last = source.task, source.last_status
    start = day_start(task.interface.start, task.config.zone) if task.interface.start else task.clock
    last_good = last.last_good_read if last else None
    since = min(task.clock - task.config.lookback, task.earliest, last_good or start)
    own = {file.id for file in source.known_files()}
    lost = instant_span(each for each in source.catalog.lost() if each.file_id in own and each.is_in_log)
    return Window(min(since, lost[0] if lost else since) - DAY, task.clock + DAY)
