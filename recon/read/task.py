"""What the first stage is given, and what it returns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from recon.archive.archive import Selection
from recon.archive.catalog import EventSet
from recon.config.settings import Config, Interface
from recon.model.clock import day_of
from recon.model.finding import Finding, Gap
from recon.model.run import SourceStatus
from recon.model.vocabulary import FindingState, Side, SourceState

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
    source_findings: Sequence[Finding]  # the open and the closed findings about lines, files and gaps
    pruned_before: date | None
    unhashed_before: date | None

    @cached_property
    def closed_findings(self) -> set[str]:
        """The ids, among `source_findings`."""
        return {each.id for each in self.source_findings if each.state is FindingState.CLOSED}

    @property
    def today(self) -> date:
        return day_of(self.clock, self.config.zone)

    def judged_days(self, days: tuple[date, date] | None, earlier: Gap | None) -> tuple[date, date]:
        """The days that a gap takes. One on no judged day takes that of the run that found it."""
        if days:
            first, last = max(days[0], self.interface.start or date.min), min(days[1], self.today)
            if first <= last:
                return first, last
        return (earlier.first_day, earlier.last_day) if earlier else (self.today, self.today)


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

    @property
    def failed_sources(self) -> list[SourceStatus]:
        return [source.status for source in self.sources if source.status.state is SourceState.FAILED]

    def known_until(self, side: Side) -> int | None:
        """None, unless the side has a periodic export."""
        times = (source.known_until for source in self.sources if source.status.side is side)
        return min(filter(None, times), default=None)
