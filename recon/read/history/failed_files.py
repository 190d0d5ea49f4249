"""A file that failed keeps its source failed after it is gone. Otherwise rotation would turn its days green."""

from recon.archive.catalog import LogFile, Portion, Standing, instant_span
from recon.model.clock import DAY
from recon.read.history.context import SourceIntake
from recon.read.history.identity import Sighting
from recon.read.history.reading import Pass


class FailedFiles:
    """Each has an entry of its own in the catalog, without events, until it has been read to its end."""

    def __init__(self, source: SourceIntake) -> None:
        self._source = source
        self.entries = [file for file in source.own_files() if file.failure]
        for entry in self.entries:
            entry.places = {}

    def note(self, name: str, failure: str, sighting: Sighting | None = None, done: Pass | None = None) -> None:
        if sighting and not sighting.size and not sighting.broken:
            return  # an empty file hides nothing
        free, portions = [entry for entry in self.entries if not entry.places], done.portions if done else []
        earlier = [entry for entry in free if sighting and entry in sighting.begins_with]
        earlier += [entry for entry in free if self._is_replaced(entry, name, portions)]
        earlier += [entry for entry in free if entry.name == name and not (sighting and entry.size)]  # unopened
        entry = earlier[0] if earlier else self._source.new_file(name)
        entry.name, entry.failure, entry.places, entry.source = name, failure, {name: ""}, self._source.name
        if sighting:
            entry.sha256, entry.size = sighting.sha256, sighting.size
        if done and (span := instant_span(portions)):
            entry.first_record, entry.last_instant = done.first_record, span[1]
        elif not entry.last_instant:  # it can hold nothing from after it was written
            clock = self._source.intake.clock
            entry.last_instant = min(sighting.stat.st_mtime_ns // 1000, clock) if sighting else clock

    def settle(self, read: list[tuple[Sighting, LogFile]]) -> None:
        """`read` are the files that changed since the last run and were read to their end."""
        source = self._source
        for entry in [entry for entry in self.entries if not entry.places]:
            if self._is_left_out(entry) or any(self._is_mended(entry, *pair) for pair in read):
                entry.failure, entry.size = "", 0
            elif entry.finding_id not in source.intake.closed_lines:
                source.result.errors.append(
                    f"{entry.name} is gone, and was never read to its end ({entry.failure})."
                    f" Put it back, or give it up: recon close {entry.finding_id} --reason ..."
                )

    def _is_left_out(self, entry: LogFile) -> bool:
        """Someone has narrowed `path`, so it was no log."""
        source = self._source
        return entry.name not in source.result.files and source.intake.config.resolve(entry.name).exists()

    def _is_mended(self, entry: LogFile, sighting: Sighting, file: LogFile) -> bool:
        if entry in sighting.begins_with:
            return True
        portions = self._source.catalog.of_file(file, Standing.CURRENT, Standing.TAIL)
        reaches_as_far = (instant_span(portions) or (0, 0))[1] >= (entry.last_instant or 0)
        same_start = bool(entry.first_record) and entry.first_record == file.first_record
        return (same_start and reaches_as_far) or self._is_replaced(entry, sighting.name, portions)

    def _is_replaced(self, entry: LogFile, name: str, portions: list[Portion]) -> bool:
        """Other content under the same name, unless it begins after the old one ended, as a rotated log does."""
        if entry.name != name:
            return False
        span = instant_span(portions)
        # Against the time of writing, a date alone must be over: the next export begins on that very day.
        margin = DAY if not entry.first_record and any(portion.dated_rows for portion in portions) else 0
        return self._source.source.snapshot or bool(span and span[0] + margin <= (entry.last_instant or 0))
