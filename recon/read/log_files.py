"""Reads the files of one source, each only as far as it is new. file_changes.py says what becomes of which."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from recon.archive.catalog import FileEntry, FileState, LogFile, Presence
from recon.model.clock import DAY, day_end
from recon.model.event import LineCounts
from recon.model.field_runs import joined, overwritten
from recon.model.finding import Gap
from recon.model.message import MICROSECOND, Message, as_datetime
from recon.model.reasons import SourceError, about, system_reason
from recon.read.failures import (
    dismissed_files,
    is_dismissed,
    is_unchanged,
    note_failure,
    place_failed,
    settle_failures,
)
from recon.read.file_changes import (
    ByteFacts,
    FileChange,
    Recognised,
    RecordFacts,
    by_bytes,
    by_records,
    is_untouched,
    origins_of,
    withdrawn_as,
)
from recon.read.file_names import has_rotations
from recon.read.fingerprint import FileFingerprint, signature
from recon.read.identical_files import count_closed_identical_files, note_identical_files
from recon.read.lost_events import settle_lost_events
from recon.read.proofs import with_controls
from recon.read.replacement import Replacement
from recon.read.rotations import (
    fill_missed_rotations,
    missed_rotations,
    note_missed_rotations,
    replace_half_lines,
)
from recon.read.scan import Scan, event_sets_of, first_look, note_reading, scan
from recon.read.small_files import scan_small_files
from recon.read.source import OpenSource, ReadResult, Rereading, combined
from recon.read.unjudged import note_unjudged_lines
from recon.sources.cells.events import SAMPLES_PER_FILE, EventParser
from recon.sources.formats.batch import Batch, Request
from recon.sources.formats.registry import read_file
from recon.sources.places.content import Content
from recon.sources.places.local import matching_files
from recon.sources.places.zips import Stat, stat_of, stored_file

_ALMOST_A_YEAR = 300 * DAY
_NEEDS_NO_READING = (FileChange.MOVED, FileChange.COPY)


def read_log_files(source: OpenSource) -> ReadResult:
    results = [count_closed_identical_files(source), _LogFiles(source).read()]
    note_identical_files(source)
    return combined(results)


class _LogFiles:
    def __init__(self, source: OpenSource) -> None:
        self._source, self._catalog = source, source.catalog
        self._folder = source.folder
        # As the last run left them:
        self._known = sorted(source.known_files(), key=lambda file: (file.last_read, file.id))
        self._by_place = {name: file for file in self._known for name in file.places}
        self._by_name = {file.name: file for file in self._known} | self._by_place
        self._dismissed = dismissed_files(source)
        self._failed_by_place = {
            name: entry for entry in (*self._dismissed, *source.failed_files()) for name in entry.places
        }
        # What this run has found so far:
        self._unplaced = {file.id: file for file in self._known if file.state is FileState.COUNTED}
        self._by_content: dict[str, int] = {}
        self._scanned: dict[str, Scan] = {}  # by name: small files, read ahead of their turn

    def read(self) -> ReadResult:
        source = self._source
        failed = [*source.failed_files(), *self._dismissed]
        self._catalog.clear_places([*self._known, *failed])
        names = matching_files(source.settings, self._folder)
        results = [ReadResult(files=names)]
        if not names and not source.task.interface.is_retired(source.task.today):
            absent = Message("no file matches `path` {glob}", glob=source.location)
            if not source.settings.scheme:
                absent = Message("{why} (in {folder})", why=absent, folder=str(self._folder))
            results.append(ReadResult(errors=[absent]))
        recognisable = [file for file in (*self._known, *failed) if file.state is not FileState.READMITTED]
        sought: list[FileEntry | Gap] = [*recognisable, *missed_rotations(source)]
        changed, written = {}, {}
        for name in names:
            try:
                stat = stat_of(self._folder / name)
                written[name] = stat.st_mtime_ns // 1000
                if known := self._unchanged(name, stat):
                    results.append(known)
                else:
                    changed[name] = first_look(source, name, sought)
            except OSError as error:
                results.append(self._unopened(name, error))
        fingerprints = []
        for fingerprint in changed.values():
            if skipped := self._skipped(fingerprint):
                results.append(skipped)
            else:
                fingerprints.append(fingerprint)
        origins = origins_of(source, fingerprints, self._unplaced)
        for file_id in origins.values():
            del self._unplaced[file_id]
        unknown = {each.sha256: each for each in reversed(fingerprints) if each.name not in origins}
        new = [each for sha256, each in reversed(unknown.items()) if sha256 not in self._by_content]
        self._scanned = scan_small_files(source, new, self._batches)
        # Files that are known by their bytes go first, so that none is taken for another's edit.
        for fingerprint in sorted(fingerprints, key=lambda fingerprint: fingerprint.name not in origins):
            results.append(self._take(fingerprint, origins.get(fingerprint.name)))
        placed = {name: file for file in source.known_files() for name in file.places}
        read = [(fingerprint, placed[name]) for name, fingerprint in changed.items() if name in placed]
        note_missed_rotations(source, self._known, names, changed)
        fill_missed_rotations(source, [fingerprint for fingerprint, _ in read])
        return combined([*results, settle_failures(source, read), _age(source, written)])

    def _unchanged(self, name: str, stat: Stat) -> ReadResult | None:
        """None, if it must be opened."""
        file, entry = self._by_place.get(name), self._failed_by_place.get(name)
        if file and is_untouched(self._source, file, name, stat):
            return self._place(file.id, name, stat)
        if not (entry and is_unchanged(self._source, entry, name, stat)):
            return None
        for part in self._known:  # what was read before the failure
            if part.sha256 == entry.sha256:
                self._unplaced.pop(part.id, None)
        return place_failed(self._source, entry, name, stat)

    def _skipped(self, fingerprint: FileFingerprint) -> ReadResult | None:
        """None, unless a person has withdrawn it."""
        if entry := next((each for each in self._dismissed if is_dismissed(each, fingerprint)), None):
            return place_failed(self._source, entry, fingerprint.name, fingerprint.stat)
        file = withdrawn_as(self._source, fingerprint)
        return self._place(file.id, fingerprint.name, fingerprint.stat) if file else None

    def _unopened(self, name: str, error: OSError) -> ReadResult:
        if not isinstance(error, FileNotFoundError):
            note_failure(self._source, name, system_reason(error))
        return ReadResult(errors=[about(name, system_reason(error))])

    def _take(self, fingerprint: FileFingerprint, origin_id: int | None) -> ReadResult:
        files = self._catalog.files
        facts = ByteFacts(
            self._source,
            fingerprint,
            origin=files[origin_id] if origin_id else None,
            identical=files[self._by_content[fingerprint.sha256]] if fingerprint.sha256 in self._by_content else None,
        )
        known = by_bytes(facts)
        if known and known.change in _NEEDS_NO_READING:
            return self._place(known.file.id, fingerprint.name, fingerprint.stat)
        try:
            done = self._scan(facts, known)
            if known and known.change is FileChange.GROWN and done.ends_like_a_total:
                known = Recognised(FileChange.READ_AGAIN, known.file)
                done = self._scan(facts, known)
        except SourceError as error:
            return self._failure(fingerprint, error.message, None)
        results = []
        if not done.refused:
            if known is None:
                results.append(replace_half_lines(self._source, self._known, fingerprint, done))
            results.append(self._enter(fingerprint, known or self._by_records(fingerprint, done), done))
        if done.error:
            results.append(self._failure(fingerprint, done.error, done))
        return combined(results)

    def _failure(self, fingerprint: FileFingerprint, failure: Message, done: Scan | None) -> ReadResult:
        note_failure(self._source, fingerprint.name, failure, fingerprint, done)
        result = ReadResult(counts=done.counts, problems=done.problems) if done else ReadResult()
        return replace(result, errors=[about(fingerprint.name, failure)])

    def _scan(self, facts: ByteFacts, known: Recognised | None) -> Scan:
        source, fingerprint, origin = self._source, facts.fingerprint, facts.origin
        if done := self._scanned.pop(fingerprint.name, None):
            return done
        mapping = source.mapping
        if origin and fingerprint.equals(origin) and source.task.clock - origin.last_read > _ALMOST_A_YEAR:
            mapping = replace(mapping, clock=origin.last_read)  # times without a year keep the one they got
        before: LineCounts | None
        if known and known.change is FileChange.GROWN:
            file = known.file
            after_line, before = file.resume_at or 0, file.counts.minus(file.tail_counts)
            parser = EventParser(mapping, fingerprint.name, SAMPLES_PER_FILE - before.failed, Counter(file.problems))
        else:
            after_line, before = 0, None
            parser = EventParser(mapping, fingerprint.name)
        if self._is_quiet_day(fingerprint):
            return scan(source, parser, iter(()), LineCounts())
        with self._reopened(fingerprint) as content:
            return scan(source, parser, read_file(content, self._request(after_line)), before)

    def _batches(self, fingerprint: FileFingerprint) -> Iterator[Batch]:
        with self._reopened(fingerprint) as content:
            yield from read_file(content, self._request(0))

    def _request(self, after_line: int) -> Request:
        source = self._source
        return Request(source.settings, source.mapping.columns, source.task.config.chunk_size, after_line, self._folder)

    def _is_quiet_day(self, fingerprint: FileFingerprint) -> bool:
        """No bytes are no complete snapshot, which would take back all that the file had."""
        is_empty = not fingerprint.size and not fingerprint.broken
        return is_empty and not self._source.settings.snapshot and has_rotations(fingerprint.name, self._folder)

    def _reopened(self, fingerprint: FileFingerprint) -> Content:
        try:
            content = Content(self._folder / fingerprint.name, fingerprint.stat)
        except OSError as error:
            raise SourceError(system_reason(error)) from None
        if progress := self._source.task.progress:
            content.on_read = progress(fingerprint.name, fingerprint.stat.st_size)
        return content

    def _by_records(self, fingerprint: FileFingerprint, done: Scan) -> Recognised | None:
        named = self._by_name.get(fingerprint.name)
        namesake = self._unplaced.get(named.id) if named else None
        return by_records(RecordFacts(self._source, done, list(self._unplaced.values()), namesake))

    def _enter(self, fingerprint: FileFingerprint, known: Recognised | None, done: Scan) -> ReadResult:
        """Makes the scan's events count."""
        source, change = self._source, known.change if known else None
        file = self._catalog.files[known.file.id] if known else source.add_file(fingerprint.name)
        file = with_controls(source, file, done, change, fingerprint.size)
        self._unplaced.pop(file.id, None)
        if not (known and fingerprint.equals(file)):
            note_unjudged_lines(source, file, done, appended=change is FileChange.GROWN)
        if known:
            settle_lost_events(source, file, done, has_them_all=change is FileChange.READ_AGAIN)
        if not known:
            results, first_record = [self._add(file, done)], done.first_record
        elif change is FileChange.GROWN:
            results, first_record = [self._extend(file, done)], file.first_record or done.first_record
        else:
            replacement = Replacement(source, file, done, same_bytes=change is FileChange.READ_AGAIN)
            results, first_record = [replacement.carry_out()], done.first_record
        file = replace(
            file, name=fingerprint.name, sha256=fingerprint.sha256, size=fingerprint.size, first_record=first_record
        )
        with_earlier = joined if change is FileChange.GROWN else overwritten
        file = replace(file, field_runs=with_earlier(file.field_runs, done.field_runs))
        if any(done.tail_counts):
            file = replace(file, tail_sha256=fingerprint.tail_sha256, tail_size=fingerprint.tail_size)
        else:
            file = replace(file, tail_sha256="", tail_size=0)
        writable = not source.settings.scheme and os.access(stored_file(self._folder / fingerprint.name), os.W_OK)
        note_reading(source, file, done, writable=writable)
        if not done.error:
            results.append(self._place(file.id, fingerprint.name, fingerprint.stat))
        return combined(results)

    def _add(self, file: LogFile, done: Scan) -> ReadResult:
        new = event_sets_of(done, file, self._source)
        self._catalog.add_events(new)
        return ReadResult(changed_sets=new)

    def _extend(self, file: LogFile, done: Scan) -> ReadResult:
        earlier = self._catalog.of_file(file, Presence.CURRENT)
        last_line = self._catalog.of_file(file, Presence.LAST_LINE)
        new = event_sets_of(done, file, self._source, earlier[0].reading if earlier else None)
        self._catalog.replace_events(last_line, new)
        return ReadResult(changed_sets=[*last_line, *new], rereadings=[Rereading(file.id, [*earlier, *last_line])])

    def _place(self, file_id: int, name: str, stat: Stat) -> ReadResult:
        """Notes that a present file is this known one."""
        self._source.adopt_source_of(self._catalog.files[file_id])
        self._catalog.place_file(file_id, name, signature(stat))
        file = self._catalog.files[file_id]
        self._unplaced.pop(file_id, None)
        if file.state is FileState.WITHDRAWN:
            return ReadResult()
        if file.size:
            self._by_content[file.sha256] = file_id
        return ReadResult(counts=file.counts, problems=file.problems if file.counts.failed else {})


def _oldest_rows(source: OpenSource) -> dict[str, int]:
    """By the name of each present file that has any."""
    oldest: dict[int, int] = {}
    for each in source.event_sets():
        if each.is_in_log and each.first_instant:
            oldest[each.file_id] = min(each.first_instant, oldest.get(each.file_id, each.first_instant))
    return {name: at for file_id, at in oldest.items() for name in source.catalog.files[file_id].places}


def _age(source: OpenSource, written: dict[str, int]) -> ReadResult:
    """`written` has the time at which each present file was."""
    max_age, clock = source.settings.max_age, source.task.clock
    if max_age is None or not written:
        return ReadResult()
    withdrawn = {name for file in source.known_files() if file.state is FileState.WITHDRAWN for name in file.places}
    withdrawn |= {name for entry in dismissed_files(source) for name in entry.places}
    oldest = _oldest_rows(source)
    times = [(at, oldest.get(name, at)) for name, at in written.items() if name not in withdrawn]
    if not times:
        return ReadResult(
            errors=[Message("every file of {glob} is withdrawn, so none meets `max_age`", glob=source.location)]
        )
    newest = min(max(times)[0], clock)
    interface = source.task.interface
    work = source.task.config.work_time(interface)
    if newest >= work.whole_days_before(clock, max_age):
        return ReadResult(known_until=newest, writings=times)
    if interface.end and newest >= work.whole_days_before(day_end(interface.end, work.zone), max_age):
        return ReadResult(writings=times)  # it was the last export, so no key waits for another
    when = as_datetime(newest).astimezone(source.task.config.zone)
    error = Message(
        "the newest file of {glob} was written at {at}, longer ago than `max_age` ({span})",
        glob=source.location,
        at=when,
        span=max_age * MICROSECOND,
    )
    return ReadResult(known_until=newest, writings=times, errors=[error])
