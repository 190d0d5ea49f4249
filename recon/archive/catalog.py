"""What the archive holds for one interface: log files, their readings, the events that each gave, and gaps."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from datetime import date
from enum import StrEnum
from itertools import count

from recon.model.event import LineCounts, compression_of
from recon.model.finding import Gap, GapCause
from recon.model.keys import stable_id
from recon.model.vocabulary import Side

# What the archive holds for one interface: log files, their readings, the events that each gave, and gaps.

_IDS_PER_RUN = 2**24


class FileState(StrEnum):
    COUNTED = "counted"
    WITHDRAWN = "withdrawn"  # a person took its events back, and runs skip its content
    READMITTED = "readmitted"  # withdrawn and then let in again: its content is a new file
    FAILED = "failed"  # it was never read to its end
    MENDED = "mended"  # it had failed, and has been read since
    DISMISSED = "dismissed"  # it had failed, and a person withdrew it


class Presence(StrEnum):
    """Whether events are still in their log."""

    CURRENT = "current"  # in the file's last reading
    LAST_LINE = "tail"  # the same, from a last entry, or a line without line end: it may be half written
    VANISHED = "kept"  # no longer in the file, and still counted
    WITHDRAWN = "withdrawn"  # no longer counted
    PRUNED = "pruned"  # only their days and hashes are left: see read/unjudged.py


COUNTED = (Presence.CURRENT, Presence.LAST_LINE, Presence.VANISHED)


@dataclass(frozen=True, kw_only=True)
class FileEntry:
    """One file through all its names and edits, or one query."""

    id: int
    state: FileState
    side: Side
    source: str  # the source's name, or ''
    first_source: str | None = None  # its name before it was renamed, which stays in the ids of findings
    name: str  # the last known one
    is_query: bool = False
    places: Mapping[str, str] = field(default_factory=dict)  # its names now, each with the signature that it has there
    first_read: int
    last_read: int
    sha256: str = ""  # of the unpacked content
    size: int = 0
    first_record: str = ""  # a hash, to find the file again when its bytes have changed

    @property
    def source_in_ids(self) -> str:
        return self.source if self.first_source is None else self.first_source


@dataclass(frozen=True, kw_only=True)
class LogFile(FileEntry):
    """It has given events."""

    state: FileState = FileState.COUNTED
    rules_hash: str  # of the settings under which it was last read
    whole: bool = False  # whether that reading got to its end
    resume_at: int | None = None  # the line after which to go on once it has grown, where that is possible
    counts: LineCounts = LineCounts()
    tail_counts: LineCounts = LineCounts()  # the share of a last line without line end
    tail_sha256: str = ""  # of that line, whose text may be secret
    tail_size: int = 0
    problems: Mapping[str, int] = field(default_factory=dict)  # why lines are unreadable, and how many


@dataclass(frozen=True, kw_only=True)
class FailedFile(FileEntry):
    """It could not be read to its end. What was read before the failure has a LogFile of its own."""

    state: FileState = FileState.FAILED
    failure: str = ""
    last_instant: int = 0  # the newest time that could be read or, without one, when it was written
    first_instant: int = 0  # the oldest time that could be read
    written: int = 0  # as the file system had it at the last failure
    # To report it again without reading it:
    rules_hash: str = ""
    counts: LineCounts = LineCounts()
    problems: Mapping[str, int] = field(default_factory=dict)

    @property
    def is_empty(self) -> bool:
        return bool(self.sha256) and not self.size and not compression_of(self.name)

    @property
    def finding_id(self) -> str:
        return stable_id("lost file", self.id)


@dataclass(frozen=True, kw_only=True)
class Reading:
    """Evidence that a file or query was read."""

    id: int
    file_id: int
    run: int
    clock: int
    name: str
    sha256: str
    size: int
    rules_hash: str
    writable: bool  # by the user that recon runs as


@dataclass(frozen=True, kw_only=True)
class WrittenEvents:
    """Events in a Parquet file. They count once a file owns them, as an EventSet in the catalog."""

    id: int  # the column `portion` of its rows
    segment: str
    presence: Presence
    rows: int = 0
    bad_rows: int = 0  # unreadable lines
    dated_rows: int = 0  # with a date alone
    correlated_rows: int = 0  # requests and answers
    first_instant: int | None = None
    last_instant: int | None = None
    first_day: date | None = None
    last_day: date | None = None
    per_day: Mapping[date, int] = field(default_factory=dict)  # rows; empty in sets of the first release

    def touches(self, first: date, last: date) -> bool:
        return bool(self.first_day and self.last_day and self.first_day <= last and first <= self.last_day)

    def owned_by(self, file_id: int, reading: int, rules_hash: str) -> "EventSet":
        own = {each.name: getattr(self, each.name) for each in fields(WrittenEvents)}
        return EventSet(file_id=file_id, reading=reading, rules_hash=rules_hash, **own)


@dataclass(frozen=True, kw_only=True)
class EventSet(WrittenEvents):
    """Events of one reading that stand or fall together."""

    file_id: int
    reading: int  # shared by the sets of a file that only grew: equal rows among them are separate events
    rules_hash: str


@dataclass(frozen=True, kw_only=True)
class Segment:
    """One Parquet file. Compaction puts many sets of events into one."""

    id: str  # its path in the archive
    size: int
    changed: int  # its ctime when it was last found whole
    sha256: str
    event_sets: tuple[int, ...]  # all that it holds, also those replaced since
    lost: bool = False  # it is damaged or missing, so its events do not count until it is back


@dataclass
class Catalog:
    """The one thing that reading changes. The ledger stores it in the run's transaction.

    The two sides are read at the same time, so each method copies a table before it goes through it.
    """

    interface_id: str
    files: dict[int, LogFile] = field(default_factory=dict)
    failed_files: dict[int, FailedFile] = field(default_factory=dict)
    event_sets: dict[int, EventSet] = field(default_factory=dict)
    segments: dict[str, Segment] = field(default_factory=dict)
    gaps: dict[str, Gap] = field(default_factory=dict)
    new_readings: list[Reading] = field(default_factory=list)
    # What the ledger holds, to save only what differs. Whoever writes its tables in another way must clear this.
    in_ledger: "Catalog | None" = field(default=None, compare=False, repr=False)

    def snapshot(self) -> "Catalog":
        """It shares the entries: they are replaced, never changed."""
        return Catalog(
            self.interface_id,
            files=dict(self.files),
            failed_files=dict(self.failed_files),
            event_sets=dict(self.event_sets),
            segments=dict(self.segments),
            gaps=dict(self.gaps),
        )

    def counted(self, side: Side | None = None) -> list[EventSet]:
        return [
            each
            for each in list(self.event_sets.values())
            if each.presence in COUNTED and not self.is_lost(each) and side in (None, self.files[each.file_id].side)
        ]

    def lost(self) -> list[EventSet]:
        """Those that would count, if their archive file were whole."""
        return [each for each in list(self.event_sets.values()) if each.presence in COUNTED and self.is_lost(each)]

    def is_lost(self, event_set: EventSet) -> bool:
        return self.segments[event_set.segment].lost

    def of_file(self, file: LogFile, *presences: Presence) -> list[EventSet]:
        return [
            each
            for each in list(self.event_sets.values())
            if each.file_id == file.id and each.presence in presences and not self.is_lost(each)
        ]

    def last_reading(self, file: LogFile) -> list[EventSet]:
        return self.of_file(file, Presence.CURRENT, Presence.LAST_LINE)

    def counted_of(self, file: LogFile) -> list[EventSet]:
        return self.of_file(file, *COUNTED)

    def name_of(self, file_id: int | None) -> str | None:
        entry = self.files.get(file_id or 0) or self.failed_files.get(file_id or 0)
        return entry.name if entry else None

    def put(self, *entries: LogFile | FailedFile | EventSet | Gap) -> None:
        """Adds them, or replaces those with their ids."""
        for entry in entries:
            if isinstance(entry, LogFile):
                self.files[entry.id] = entry
            elif isinstance(entry, FailedFile):
                self.failed_files[entry.id] = entry
            elif isinstance(entry, Gap):
                self.gaps[entry.id] = entry
            else:
                self.event_sets[entry.id] = entry

    def drop(self, event_sets: Iterable[EventSet]) -> None:
        for each in event_sets:
            del self.event_sets[each.id]

    def gaps_of(self, cause: GapCause) -> list[Gap]:
        return [gap for gap in list(self.gaps.values()) if gap.cause is cause]

    def fill(self, gap: Gap) -> None:
        """What it lacked has arrived, so its finding heals."""
        del self.gaps[gap.id]

    def forget_unused_segments(self) -> None:
        used = {each.segment for each in self.event_sets.values()}
        self.segments = {path: segment for path, segment in self.segments.items() if path in used}


def day_span(event_sets: Iterable[WrittenEvents]) -> tuple[date, date] | None:
    days = [day for each in event_sets for day in (each.first_day, each.last_day) if day]
    return (min(days), max(days)) if days else None


def instant_span(event_sets: Iterable[WrittenEvents]) -> tuple[int, int] | None:
    instants = [instant for each in event_sets for instant in (each.first_instant, each.last_instant) if instant]
    return (min(instants), max(instants)) if instants else None


Ids = Mapping[Side, Iterator[int]]


def id_sequences(run: int) -> Ids:
    """Ids that no other run gives out, known before anything is committed.

    The sides are read at the same time. With one sequence, chance would decide the ids of some findings.
    """
    return {side: count(run * _IDS_PER_RUN + place, len(Side)) for place, side in enumerate(Side)}


def run_of(id_: int) -> int:
    """The one that gave it out."""
    return id_ // _IDS_PER_RUN


# What a new name does to the catalog: it is passed on, and what was read under both names is joined.


def rename_source(catalog: Catalog, side: Side, former: str, name: str) -> None:
    files = [*catalog.files.values()]
    own = [each for each in files if (each.side, each.source) == (side, former)]
    catalog.put(*(replace(each, source=name, first_source=each.source_in_ids) for each in own))
    failed = [*catalog.failed_files.values()]
    catalog.put(*(replace(each, source=name) for each in failed if (each.side, each.source) == (side, former)))
    gaps = [*catalog.gaps.values()]
    catalog.put(*(replace(each, source=name) for each in gaps if (each.side, each.source) == (side, former)))


def join_files(catalog: Catalog, newer: set[int]) -> dict[int, int]:
    """The `newer` files were read without knowledge of the others. Each that repeats an older one becomes part of it.

    Returns the older file's id for each of those. The older reading stays the one that the log is compared with, so
    that growth and edits are seen as if the newer had not happened.
    """
    older = {file.id: file for file in catalog.files.values() if file.id not in newer}
    same: dict[int, int] = {}
    for is_same in (_has_same_bytes, _begins_alike):
        for file in [file for file in catalog.files.values() if file.id in newer and file.state is FileState.COUNTED]:
            fitting = [each for each in older.values() if _has_same_source(each, file) and is_same(each, file)]
            if fitting:
                earlier = max(fitting, key=lambda each: (each.name == file.name, each.last_read))
                same[file.id] = older.pop(earlier.id).id
                _fold(catalog, file, earlier)
    _drop_repeated_gaps(catalog)
    return same


def _has_same_source(one: LogFile, other: LogFile) -> bool:
    return (one.side, one.source, one.is_query) == (other.side, other.source, other.is_query)


def _has_same_bytes(earlier: LogFile, file: LogFile) -> bool:
    return not file.is_query and earlier.state is not FileState.READMITTED and earlier.sha256 == file.sha256


def _begins_alike(earlier: LogFile, file: LogFile) -> bool:
    alike = file.is_query or (bool(file.first_record) and earlier.first_record == file.first_record)
    return alike and earlier.state is FileState.COUNTED


def _fold(catalog: Catalog, file: LogFile, earlier: LogFile) -> None:
    """Equal events of two readings of one file count once."""
    is_repeat = _has_same_bytes(earlier, file) and not any(each.file_id == earlier.id for each in catalog.lost())
    if is_repeat:
        catalog.drop(catalog.last_reading(file))
    for each in [each for each in catalog.event_sets.values() if each.file_id == file.id]:
        presence = Presence.VANISHED if each.presence is Presence.CURRENT else each.presence
        catalog.put(replace(each, file_id=earlier.id, presence=presence))
    catalog.put(*[replace(gap, file_id=earlier.id) for gap in catalog.gaps.values() if gap.file_id == file.id])
    del catalog.files[file.id]


def _drop_repeated_gaps(catalog: Catalog) -> None:
    """The first in the catalog stays, which is the older history's."""
    seen = set()
    for gap in catalog.gaps_of(GapCause.EMPTY_DAY):
        if (gap.side, gap.source, gap.first_day) in seen:
            catalog.fill(gap)
        seen.add((gap.side, gap.source, gap.first_day))
