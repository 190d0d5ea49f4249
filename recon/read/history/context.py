"""What reading a source needs, and what it reports."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event

import pyarrow as pa

from recon.archive.catalog import LogFile, Portion
from recon.archive.store import Store
from recon.config.settings import Config, Interface
from recon.config.source import Source
from recon.model.vocabulary import Side, SourceState
from recon.read.parse.records import Counts, Mapping
from recon.support.duck import Duck

# Told a file's name and size; returns what to call with each count of bytes read.
Progress = Callable[[str, int], Callable[[int], None]]


@dataclass
class Intake:
    """One interface's reading in one run."""

    config: Config
    interface: Interface
    store: Store
    run: int
    clock: int
    earliest: int  # the range asked for begins here, or later
    reread: bool
    progress: Progress | None = None
    unpruned: Callable[[pa.Table], pa.Table] = lambda events: events
    last_good_reads: dict[tuple[str, str], int | None] = field(default_factory=dict)
    closed_lines: set[str] = field(default_factory=set)  # the ids of closed `unreadable` findings
    interrupted: Event = field(default_factory=Event)
    # Whose keys must be matched again:
    changed_portions: list[Portion] = field(default_factory=list)
    changed_keys: list[Path] = field(default_factory=list)


def description(config: Config, interface: Interface, source: Source) -> str:
    return source.description(config.timezone, interface.on_bad_line)


@dataclass
class SourceResult:
    side: Side
    name: str
    location: str
    errors: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    counts: Counts = field(default_factory=Counts)
    problems: Counter[str] = field(default_factory=Counter)
    files: list[str] = field(default_factory=list)
    span: tuple[int, int] | None = None  # its first and last time
    vouched: int | None = None  # a periodic export knows nothing after this
    withdrawn: int = 0

    @property
    def state(self) -> SourceState:
        if self.errors:
            return SourceState.FAILED
        return SourceState.PARTIAL if self.counts.failed else SourceState.SUCCEEDED


class SourceIntake:
    """One source's reading in one run."""

    def __init__(self, intake: Intake, side: Side, source: Source, duck: Duck) -> None:
        self.intake, self.side, self.source, self.duck = intake, side, source, duck
        self.store, self.catalog = intake.store, intake.store.catalog
        self.name = source.name or ""
        self.description = description(intake.config, intake.interface, source)
        self.mapping = Mapping(source, side, intake.config.zone, intake.clock)
        self.result = SourceResult(side, self.name, ", ".join(source.path or ["query"]))
        self.losses: list[tuple[LogFile, Path]] = []  # events that a file had, and has no more
        newest = max(self.known_files(), key=lambda file: (file.last_read, file.id), default=None)
        self.redescribed = newest is not None and newest.description != self.description

    def known_files(self) -> list[LogFile]:
        return [file for file in self.own_files() if file.description]

    def own_files(self) -> list[LogFile]:
        """Its own, and those of sources that are no longer configured, since it may be one of them renamed."""
        others = {source.name or "" for source in self.intake.interface.sources(self.side)} - {self.name}
        return [
            file
            for file in list(self.catalog.files.values())
            if file.side == self.side and file.source not in others and file.is_query == bool(self.source.url)
        ]

    def new_file(self, name: str) -> LogFile:
        clock = self.intake.clock
        file = LogFile(next(self.store.ids), self.side, self.name, name, bool(self.source.url), clock, clock)
        self.catalog.files[file.id] = file
        return file

    def adopt(self, file: LogFile) -> None:
        former = file.source
        for other in self.known_files() if former != self.name else ():
            if other.source == former:
                other.source = self.name

    def portions(self) -> list[Portion]:
        return [p for p in self.catalog.live(self.side) if self.catalog.files[p.file_id].source == self.name]
