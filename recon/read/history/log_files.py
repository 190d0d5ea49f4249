"""Reads the files of one source, each only as far as it is new."""

import os
from collections import Counter
from dataclasses import replace

from recon.archive.catalog import LogFile, Standing
from recon.errors import SourceError
from recon.model.clock import DAY, duration_text, rfc3339, whole_seconds
from recon.read.formats.batch import Request
from recon.read.formats.content import Content
from recon.read.formats.formats import matching_files, read_file
from recon.read.history.context import SourceIntake
from recon.read.history.failed_files import FailedFiles
from recon.read.history.identity import Sighting, holds_all_of, is_edit_of, sight, signature
from recon.read.history.reading import Pass, read_pass, record
from recon.read.history.review import Review
from recon.read.parse.records import SAMPLES_PER_FILE, Counts, Normaliser
from recon.support.safe_text import counted

_ALMOST_A_YEAR = 300 * DAY


class LogFiles:
    def __init__(self, source: SourceIntake) -> None:
        self._source, self._result, self._intake = source, source.result, source.intake
        self._folder = self._intake.config.file.parent
        self._known = source.known_files()
        self._by_place = {name: (file, mark) for file in self._known for name, mark in file.places.items()}
        self._by_name = {file.name: file for file in sorted(self._known, key=lambda file: (file.last_read, file.id))}
        self._failed = FailedFiles(source)
        self._claimed: set[int] = set()
        self._by_content: dict[str, LogFile] = {}
        self._written: dict[str, int] = {}

    def read(self) -> None:
        for file in self._known:
            file.places = {}
        self._result.files = matching_files(self._source.source, self._folder)
        if not self._result.files:
            self._result.errors.append(f"no file matches `path` {self._result.location} (in {self._folder})")
        sightings = [sighting for name in self._result.files if (sighting := self._look_at(name))]
        origins = self._trace_origins(sightings)
        # Files that are known by their bytes go first, so that none is taken for another's edit.
        for sighting in sorted(sightings, key=lambda sighting: sighting.name not in origins):
            self._take(sighting, origins.get(sighting.name))
        placed = {name: file for file in self._source.known_files() for name in file.places}
        self._failed.settle([(each, placed[each.name]) for each in sightings if each.name in placed])
        self._check_age()

    def _look_at(self, name: str) -> Sighting | None:
        """Nothing, if the file is as it was or cannot be opened."""
        try:
            stat = (self._folder / name).stat()
            self._written[name] = stat.st_mtime_ns // 1000
            file, mark = self._by_place.get(name, (None, None))
            if file and mark == signature(stat) and self._is_settled(file):
                self._place(file, name, stat)
                return None
            with Content(self._folder / name) as content:
                return sight(content, name, self._known + self._failed.entries)
        except OSError as error:
            self._result.errors.append(f"{name}: {error.strerror}")
            if not isinstance(error, FileNotFoundError):
                self._failed.note(name, str(error.strerror))
            return None

    def _is_settled(self, file: LogFile) -> bool:
        return file.withdrawn or (file.description == self._source.description and not self._intake.reread)

    def _trace_origins(self, sightings: list[Sighting]) -> dict[str, LogFile]:
        """Each known file goes to the one present file that fits it best."""
        pairs = [
            (sighting, file)
            for sighting in sightings
            for file in sighting.begins_with
            if not file.withdrawn and any(file.counts) and self._may_be(file, sighting)
        ]
        pairs.sort(key=lambda pair: (pair[0].size != pair[1].size, -pair[1].size, pair[0].name != pair[1].name))
        origins: dict[str, LogFile] = {}
        for sighting, file in pairs:
            if sighting.name not in origins and file.id not in self._claimed:
                origins[sighting.name] = file
                self._claimed.add(file.id)
        return origins

    def _may_be(self, file: LogFile, sighting: Sighting) -> bool:
        """Where events depend on `_file`, the same bytes under another name are other events."""
        renamed = file.name != sighting.name and file.description == self._source.description
        return not (renamed and self._source.mapping.uses_file_name)

    def _take(self, sighting: Sighting, origin: LogFile | None) -> None:
        withdrawn = [file for file in sighting.begins_with if file.withdrawn]
        same = [file for file in withdrawn if file.size == sighting.size]
        if origin and origin.size == sighting.size and not sighting.broken and self._is_whole(origin):
            same.append(origin)
        if (twin := self._by_content.get(sighting.sha256)) and not origin and self._may_be(twin, sighting):
            same += [] if sighting.broken else [twin]
        if same:
            self._place(same[0], sighting.name, sighting.stat)
            return
        skip = max((file.resume_at + any(file.tail_counts) for file in withdrawn if file.resume_at), default=0)
        try:
            done = self._read(sighting, origin, skip)
            failure = done.error
        except SourceError as error:
            done, failure = None, str(error)
        if failure:
            self._result.errors.append(f"{sighting.name}: {failure}")
            self._failed.note(sighting.name, failure, sighting, done)

    def _is_whole(self, file: LogFile) -> bool:
        return self._is_settled(file) and file.whole

    def _read(self, sighting: Sighting, origin: LogFile | None, skip: int) -> Pass:
        source = self._source
        resumed = origin if origin and origin.resume_at and self._is_whole(origin) else None
        request = Request(source.source, source.mapping.columns, self._intake.config.chunk_size, skip)
        mapping, before = source.mapping, Counts()
        if origin and origin.size == sighting.size and self._intake.clock - origin.last_read > _ALMOST_A_YEAR:
            mapping = replace(mapping, clock=origin.last_read)  # times without a year keep the one they got
        normaliser = Normaliser(mapping, request, sighting.name)
        if resumed:
            request.after_line = resumed.resume_at or 0
            before = Counts(*(all_ - tail for all_, tail in zip(resumed.counts, resumed.tail_counts, strict=True)))
            normaliser.samples, normaliser.problems = SAMPLES_PER_FILE - before.failed, Counter(resumed.problems)
        with self._reopened(sighting) as content:
            done = read_pass(source, normaliser, read_file(content, request), before)
        if not done.refused:
            file = origin or self._earlier_self(sighting, done) or source.new_file(sighting.name)
            if done.pruned and (resumed or not file.description):
                self._result.notes.append(
                    f"{sighting.name} brings {counted(done.pruned, 'event')} for pruned days, which cannot be checked"
                )
            if resumed:
                self._extend(file, done)
            else:
                Review(source, file, done, grown=origin is not None, window=None).carry_out()
                file.first_record = done.first_record
            file.name, file.sha256, file.size = sighting.name, sighting.sha256, sighting.size
            file.resume_at, file.whole = request.resume_at, not done.error
            record(source, file, done, writable=os.access(self._folder / sighting.name, os.W_OK))
            self._claimed.add(file.id)
            if not done.error:
                self._place(file, sighting.name, sighting.stat)
                return done
        self._result.counts += done.counts
        self._result.problems += done.problems
        return done

    def _reopened(self, sighting: Sighting) -> Content:
        try:
            content = Content(self._folder / sighting.name, sighting.stat)
        except OSError as error:
            raise SourceError(error.strerror) from None
        if self._intake.progress:
            content.on_read = self._intake.progress(sighting.name, sighting.stat.st_size)
        return content

    def _earlier_self(self, sighting: Sighting, done: Pass) -> LogFile | None:
        free = [file for file in self._known if file.id not in self._claimed and not file.withdrawn]
        named = self._by_place.get(sighting.name, (self._by_name.get(sighting.name),))[0]
        for file in sorted(free, key=lambda file: file is not named):
            if holds_all_of(self._source, file, done):
                return file
        return named if named and named in free and is_edit_of(self._source, named, done) else None

    def _extend(self, file: LogFile, done: Pass) -> None:
        catalog = self._source.catalog
        earlier, tail = catalog.of_file(file, Standing.CURRENT), catalog.of_file(file, Standing.TAIL)
        for portion in done.portions if earlier else ():
            portion.reading = earlier[0].reading
        catalog.drop(tail)
        file.first_record = file.first_record or done.first_record
        self._intake.changed_portions += [*tail, *done.portions]

    def _place(self, file: LogFile, name: str, stat: os.stat_result) -> None:
        """Notes that a present file is this known one."""
        self._source.adopt(file)
        file.name = file.name if file.places else name
        file.places[name] = signature(stat)
        self._claimed.add(file.id)
        self._by_content[file.sha256] = file
        if not file.withdrawn:
            self._result.counts += Counts(*file.counts)
            self._result.problems += Counter(file.problems if file.counts[2] else {})

    def _check_age(self) -> None:
        max_age, clock = self._source.source.max_age, self._intake.clock
        if max_age is None or not self._written:
            return
        withdrawn = {name for file in self._known if file.withdrawn for name in file.places}
        if not (times := [at for name, at in self._written.items() if name not in withdrawn]):
            self._result.errors.append(f"every file of {self._result.location} is withdrawn, so none meets `max_age`")
            return
        self._result.vouched = newest = min(max(times), clock)
        if clock - newest > max_age:
            written = rfc3339(whole_seconds(newest), self._intake.config.zone)
            self._result.errors.append(
                f"the newest file of {self._result.location} was written at {written}, "
                f"longer ago than `max_age` ({duration_text(max_age)})"
            )
