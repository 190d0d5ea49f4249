"""What the first stage is given, and what it returns."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import date

from recon.archive.archive import Selection
from recon.archive.catalog import EventSet
from recon.config.settings import Config, Interface
from recon.model.run import SourceStatus
from recon.model.vocabulary import Side, SourceState

# Told a file's name and size; returns what to call with each count of bytes read.
Progress = Callable[[str, int], Callable[[int], None]]


@dataclass(frozen=True, kw_only=True)
class ReadTask:
    """One interface in one run."""

    config: Config
    interface: Interface
    run: int
    clock: int
    earliest: int  # the range asked for begins here, or later
    reread: bool
    progress: Progress | None
    # From the ledger:
    last_statuses: Sequence[SourceStatus]
    closed_findings: Collection[str]  # the ids of those about lines and files
    pruned_before: date | None


@dataclass(frozen=True)
class SourceResult:
    status: SourceStatus
    failures: int  # how many errors it had; its status keeps only the first
    known_until: int | None = None  # when a periodic export was written: it knows nothing later
    withdrawn: int = 0  # how many events this reading took back


@dataclass(frozen=True)
class Changes:
    """What reading did to the archive."""

    sources: Sequence[SourceResult]
    changed_sets: Sequence[EventSet] = ()  # came or went whole
    changed_events: Sequence[Selection] = ()  # came or went singly
    archive_is_whole: bool = True

    @property
    def failed_sources(self) -> list[SourceStatus]:
        return [source.status for source in self.sources if source.status.state is SourceState.FAILED]

    def known_until(self, side: Side) -> int | None:
        """Nothing, unless the side has a periodic export."""
        times = (source.known_until for source in self.sources if source.status.side is side)
        return min(filter(None, times), default=None)
