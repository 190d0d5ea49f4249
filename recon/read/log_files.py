"""Reads the files of one source, each only as far as it is new. history/table.py says what becomes of which."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from recon.archive.catalog import FileEntry, FileState, LogFile, Presence
from recon.errors import SourceError
from recon.model.clock import DAY, duration_text, rfc3339, whole_seconds
from recon.model.lines import LineCounts
from recon.read.formats.batch import Request
from recon.read.formats.table import read_file
from recon.read.history.damage import settle_lost_events
from recon.read.history.failed_files import note_failure, settle_failures
from recon.read.history.replacement import Replacement
from recon.read.history.sighting import Sighting, sight, signature
from recon.read.history.table import (
    ByteFacts,
    Fate,
    Recognised,
    RecordFacts,
    by_bytes,
    by_records,
    is_untouched,
    origins_of,
)
from recon.read.parse.events import SAMPLES_PER_FILE, EventParser
from recon.read.places.content import Content
from recon.read.places.local import matching_files
from recon.read.scan import Scan, event_sets_of, note_reading, scan
from recon.read.source import OpenSource, ReadResult, combined
from recon.read.unjudged import note_unjudged_lines

_ALMOST_A_YEAR = 300 * DAY
_NEEDS_NO_READING = (Fate.WITHDRAWN, Fate.MOVED, Fate.COPY)


class LogFiles:
    def __init__(self, source: OpenSource) -> None:
        self._source, self._catalog = source, source.catalog
        self._folder = source.task.config.file.parent
        # As the last run left them:
        self._known = sorted(source.known_files(), key=lambda file: (file.last_read, file.id))
        self._by_place = {name: file for file in self._known for name in file.places}
        self._by_name = {file.name: file for file in self._known} | self._by_place
        # What this run has found so far:
        self._unclaimed = {file.id: file for file in self._known if file.state is FileState.COUNTED}
        self._by_content: dict[str, int] = {}

    def read(self) -> ReadResult:
        source = self._source
        failed = source.failed_files()
        self._catalog.put(*(replace(file, places={}) for file in self._known if file.places))
        self._catalog.put(*(replace(file, places={}) for file in failed))
        names = matching_files(source.settings, self._folder)
        results = [ReadResult(files=names)]
        if not names:
            results.append(ReadResult(errors=[f"no file matches `path` {source.location} (in {self._folder})"]))
        recognisable = [file for file in (*self._known, *failed) if file.state is not FileState.READMITTED]
        sightings, written = [], {}
        for name in names:
            try:
                stat = (self._folder / name).stat()
                written[name] = stat.st_mtime_ns // 1000
                if name in self._by_place and is_untouched(source, self._by_place[name], name, stat):
                    results.append(self._place(self._by_place[name].id, name, stat))
                else:
                    sightings.append(self._sight(name, recognisable))
            except OSError as error:
                results.append(self._unopened(name, error))
        origins = origins_of(source, sightings, self._unclaimed)
        for file_id in origins.values():
            del self._unclaimed[file_id]
        # Files that are known by their bytes go first, so that none is taken for another's edit.
        for sighting in sorted(sightings, key=lambda sighting: sighting.name not in origins):
            results.append(self._take(sighting, origins.get(sighting.name)))
        placed = {name: file for file in source.known_files() for name in file.places}
        read = [(sighting, placed[sighting.name]) for sighting in sightings if sighting.name in placed]
        return combined([*results, settle_failures(source, set(names), read), _age(source, written)])

    def _sight(self, name: str, known: Sequence[FileEntry]) -> Sighting:
        with Content(self._folder / name) as content:
            return sight(content, name, known)

    def _unopened(self, name: str, error: OSError) -> ReadResult:
        if not isinstance(error, FileNotFoundError):
            note_failure(self._source, name, str(error.strerror))
        return ReadResult(errors=[f"{name}: {error.strerror}"])

    def _take(self, sighting: Sighting, origin_id: int | None) -> ReadResult:
        files = self._catalog.files
        begun = [files[each] for each in sorted(sighting.prefixes) if each in files]
        facts = ByteFacts(
            self._source,
            sighting,
            origin=files[origin_id] if origin_id else None,
            twin=files[self._by_content[sighting.sha256]] if sighting.sha256 in self._by_content else None,
            withdrawn=[file for file in begun if file.state is FileState.WITHDRAWN],
        )
        known = by_bytes(facts)
        if known and known.fate in _NEEDS_NO_READING:
            return self._place(known.file.id, sighting.name, sighting.stat)
        try:
            done = self._scan(facts, known)
        except SourceError as error:
            return self._failure(sighting, str(error), None)
        result = (
            ReadResult() if done.refused else self._enter(sighting, known or self._by_records(sighting, done), done)
        )
        return combined([result, self._failure(sighting, done.error, done)]) if done.error else result

    def _failure(self, sighting: Sighting, failure: str, done: Scan | None) -> ReadResult:
        note_failure(self._source, sighting.name, failure, sighting, done)
        result = ReadResult(counts=done.counts, problems=done.problems) if done else ReadResult()
        return replace(result, errors=[f"{sighting.name}: {failure}"])

    def _scan(self, facts: ByteFacts, known: Recognised | None) -> Scan:
        source, sighting, origin = self._source, facts.sighting, facts.origin
        mapping = source.mapping
        if origin and sighting.equals(origin) and source.task.clock - origin.last_read > _ALMOST_A_YEAR:
            mapping = replace(mapping, clock=origin.last_read)  # times without a year keep the one they got
        before: LineCounts | None
        if known and known.fate is Fate.GROWN:
            file = known.file
            after_line, before = file.resume_at or 0, file.counts.minus(file.tail_counts)
            parser = EventParser(mapping, sighting.name, SAMPLES_PER_FILE - before.failed, Counter(file.problems))
        else:
            ends = (file.resume_at + any(file.tail_counts) for file in facts.withdrawn if file.resume_at)
            after_line = max(ends, default=0)
            before = LineCounts() if after_line else None
            parser = EventParser(mapping, sighting.name)
        request = Request(source.settings, mapping.columns, source.task.config.chunk_size, after_line)
        with self._reopened(sighting) as content:
            return scan(source, parser, read_file(content, request), before)

    def _reopened(self, sighting: Sighting) -> Content:
        try:
            content = Content(self._folder / sighting.name, sighting.stat)
        except OSError as error:
            raise SourceError(error.strerror) from None
        if progress := self._source.task.progress:
            content.on_read = progress(sighting.name, sighting.stat.st_size)
        return content

    def _by_records(self, sighting: Sighting, done: Scan) -> Recognised | None:
        named = self._by_name.get(sighting.name)
        namesake = self._unclaimed.get(named.id) if named else None
        return by_records(RecordFacts(self._source, done, list(self._unclaimed.values()), namesake))

    def _enter(self, sighting: Sighting, known: Recognised | None, done: Scan) -> ReadResult:
        """Makes the scan's events count."""
        source, fate = self._source, known.fate if known else None
        file = self._catalog.files[known.file.id] if known else source.new_file(sighting.name)
        self._catalog.put(file)
        self._unclaimed.pop(file.id, None)
        if not (known and sighting.equals(file)):
            note_unjudged_lines(source, file, done, appended=fate is Fate.GROWN)
        settle_lost_events(source, file, done, has_them_all=fate is Fate.READ_AGAIN)
        if fate is Fate.GROWN:
            results, first_record = [self._extend(file, done)], file.first_record or done.first_record
        else:
            replacement = Replacement(source, file, done, same_bytes=fate is Fate.READ_AGAIN)
            results, first_record = [replacement.carry_out()], done.first_record
        file = replace(file, name=sighting.name, sha256=sighting.sha256, size=sighting.size, first_record=first_record)
        note_reading(source, file, done, writable=os.access(self._folder / sighting.name, os.W_OK))
        if not done.error:
            results.append(self._place(file.id, sighting.name, sighting.stat))
        return combined(results)

    def _extend(self, file: LogFile, done: Scan) -> ReadResult:
        earlier = self._catalog.of_file(file, Presence.CURRENT)
        last_line = self._catalog.of_file(file, Presence.LAST_LINE)
        new = event_sets_of(done, file, self._source, earlier[0].reading if earlier else None)
        self._catalog.drop(last_line)
        self._catalog.put(*new)
        return ReadResult(changed_sets=[*last_line, *new])

    def _place(self, file_id: int, name: str, stat: os.stat_result) -> ReadResult:
        """Notes that a present file is this known one."""
        self._source.adopt_source_of(self._catalog.files[file_id])
        file = self._catalog.files[file_id]
        places = file.places | {name: signature(stat)}
        self._catalog.put(replace(file, name=file.name if file.places else name, places=places))
        self._unclaimed.pop(file_id, None)
        self._by_content[file.sha256] = file_id
        if file.state is FileState.WITHDRAWN:
            return ReadResult()
        return ReadResult(counts=file.counts, problems=file.problems if file.counts.failed else {})


def _age(source: OpenSource, written: dict[str, int]) -> ReadResult:
    """`written` has the time at which each present file was."""
    max_age, clock = source.settings.max_age, source.task.clock
    if max_age is None or not written:
        return ReadResult()
    withdrawn = {name for file in source.known_files() if file.state is FileState.WITHDRAWN for name in file.places}
    times = [at for name, at in written.items() if name not in withdrawn]
    if not times:
        return ReadResult(errors=[f"every file of {source.location} is withdrawn, so none meets `max_age`"])
    newest = min(max(times), clock)
    if clock - newest <= max_age:
        return ReadResult(known_until=newest, writings=times)
    when = rfc3339(whole_seconds(newest), source.task.config.zone)
    error = (
        f"the newest file of {source.location} was written at {when}, "
        f"longer ago than `max_age` ({duration_text(max_age)})"
    )
    return ReadResult(known_until=newest, writings=times, errors=[error])
