"""One source while it is read, and what reading a part of it comes to."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from pathlib import Path
from threading import Event
from typing import TypeVar

from recon.archive.archive import Archive, Selection
from recon.archive.catalog import GONE, Catalog, EventSet, FailedFile, FileEntry, FileState, LogFile
from recon.config.database import database_name
from recon.config.source import Source
from recon.model.clock import DAY, FOREVER, now
from recon.model.event import LineCounts
from recon.model.finding import Gap, GapCause, gap_id
from recon.model.message import Message
from recon.model.run import SourceStatus
from recon.model.vocabulary import Side
from recon.read.pruned import PrunedEvents
from recon.read.task import ReadTask
from recon.sources.cells.events import Mapping as FieldMapping
from recon.support.duck import Duck

E = TypeVar("E", bound=FileEntry)


@dataclass(frozen=True, kw_only=True)
class OpenSource:
    task: ReadTask
    side: Side
    settings: Source
    folder: Path  # where the names of its files start: the settings' folder, or a server's mirror
    mapping: FieldMapping
    rules_hash: str
    archive: Archive
    duck: Duck  # a session of its own
    pruned: PrunedEvents
    stop: Event  # set when the run is interrupted

    @property
    def name(self) -> str:
        return self.settings.name or ""

    @property
    def location(self) -> str:
        return database_name(self.settings.url) if self.settings.url else ", ".join(self.settings.path or ())

    @property
    def catalog(self) -> Catalog:
        return self.archive.catalog

    @property
    def last_status(self) -> SourceStatus | None:
        return next(
            (each for each in self.task.last_statuses if (each.side, each.name) == (self.side, self.name)), None
        )

    @cached_property
    def files_read_ahead(self) -> set[int]:
        """The ids of sent files in which an earlier release has taken a time ahead for readable."""
        horizon, sets = now() + DAY, self.event_sets() if self.side is Side.SENT else ()
        in_file = (each for each in sets if each.presence not in GONE)
        return {each.file_id for each in in_file if (each.last_instant or 0) > horizon}

    def known_files(self) -> list[LogFile]:
        return self._own(list(self.catalog.files.values()))

    def failed_files(self) -> list[FailedFile]:
        return [file for file in self._own(list(self.catalog.failed_files.values())) if file.state is FileState.FAILED]

    def _own(self, files: list[E]) -> list[E]:
        """Also those of sources that are no longer configured, where it may be one of them renamed."""
        others = {source.name or "" for source in self.task.interface.sources(self.side)} - {self.name}
        is_query = bool(self.settings.url)
        return [
            file
            for file in files
            if (file.side, file.is_query) == (self.side, is_query) and file.source not in others
            if not is_query or file.source == self.name or self._is_same_query(file)
        ]

    def _is_same_query(self, file: FileEntry) -> bool:
        """Another database's rows say nothing about these, and a `snapshot` would withdraw them."""
        last = {(each.side, each.name, each.location) for each in self.task.last_statuses}
        is_alike = isinstance(file, LogFile) and file.rules_hash == self.rules_hash
        return is_alike and (self.side, file.source, self.location) in last

    def add_file(self, name: str) -> LogFile:
        """A new one in the catalog, as yet unread."""
        of_side = (file for file in list(self.catalog.files.values()) if file.side is self.side)
        siblings = (file for file in of_side if (file.source, file.is_query) == (self.name, bool(self.settings.url)))
        file = LogFile(
            id=next(self.archive.ids[self.side]),
            side=self.side,
            source=self.name,
            first_source=next((file.first_source for file in siblings), None),
            name=name,
            is_query=bool(self.settings.url),
            first_read=self.task.clock,
            last_read=self.task.clock,
            rules_hash=self.rules_hash,
        )
        self.catalog.add_file(file)
        return file

    def adopt_source_of(self, file: LogFile) -> None:
        """It has found a file of a source that is gone, so it is that source under a new name."""
        if file.source == self.name:
            return
        if file.is_query or self.catalog.counted_of(file) or not self.last_status:
            self.catalog.rename_source(self.side, file.source, self.name)
        else:  # files without records are all alike
            self.catalog.reassign_file(file, self.name)

    def new_gap(self, cause: GapCause, subject: object, reason: Message, days: tuple[date, date] | None = None) -> Gap:
        """Not yet in the catalog. `subject` tells it from others of its cause."""
        id_ = gap_id(self.catalog.interface_id, cause, subject)
        first, last = self.task.judged_days(days, self.catalog.gaps.get(id_))
        return Gap(id=id_, cause=cause, side=self.side, source=self.name, first_day=first, last_day=last, reason=reason)

    def event_sets(self) -> list[EventSet]:
        return [
            each for each in self.catalog.counted(self.side) if self.catalog.files[each.file_id].source == self.name
        ]


@dataclass(frozen=True)
class Window:
    """The times that a query was asked for, with a day's margin on both ends."""

    since: int = -FOREVER
    until: int = FOREVER
    is_on_time: bool = False  # the query compares the `time` column itself with `since`

    @property
    def certain(self) -> tuple[int, int]:
        return self.since + DAY, self.until - DAY


@dataclass(frozen=True)
class Rereading:
    """A known file or query has been read again, or further."""

    file_id: int
    before: Sequence[EventSet]  # its last reading until then
    window: Window = Window()


@dataclass(frozen=True)
class Loss:
    """Sent events that a file had, and has no more. They still count."""

    file_id: int
    table: str  # in the source's DuckDB session


@dataclass(frozen=True, kw_only=True)
class ReadResult:
    """What reading a file, a query or several of them came to."""

    files: Sequence[str] = ()
    counts: LineCounts = LineCounts()
    problems: Mapping[Message, int] = field(default_factory=dict)  # why lines are unreadable, and how many
    errors: Sequence[Message] = ()  # each fails the source
    notes: Sequence[Message] = ()
    withdrawn: int = 0  # events taken back
    read_again: Sequence[Selection] = ()  # the old form of events that new settings have changed
    losses: Sequence[Loss] = ()
    rereadings: Sequence[Rereading] = ()
    changed_sets: Sequence[EventSet] = ()  # as in Changes
    changed_events: Sequence[Selection] = ()
    known_until: int | None = None  # as in SourceResult
    writings: Sequence[tuple[int, int]] = ()  # with `max_age`: when each present file was written, and its oldest row


def combined(results: Iterable[ReadResult]) -> ReadResult:
    parts = list(results)
    counts, problems = LineCounts(), Counter[Message]()
    for part in parts:
        counts = counts.plus(part.counts)
        problems.update(part.problems)
    return ReadResult(
        files=[name for part in parts for name in part.files],
        counts=counts,
        problems=problems,
        errors=[error for part in parts for error in part.errors],
        notes=[note for part in parts for note in part.notes],
        withdrawn=sum(part.withdrawn for part in parts),
        read_again=[each for part in parts for each in part.read_again],
        losses=[loss for part in parts for loss in part.losses],
        rereadings=[each for part in parts for each in part.rereadings],
        changed_sets=[each for part in parts for each in part.changed_sets],
        changed_events=[each for part in parts for each in part.changed_events],
        known_until=max((part.known_until for part in parts if part.known_until), default=None),
        writings=[each for part in parts for each in part.writings],
    )
