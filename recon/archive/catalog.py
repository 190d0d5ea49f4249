"""What the archive holds for one interface: log files, their readings, the events that each gave, and gaps.

The records are frozen, and only `Catalog` changes its tables. Each change has a name there:

| Of           | Change                                                                            |
|--------------|-----------------------------------------------------------------------------------|
| A file       | add_file, record_reading, place_file, clear_places, drop_half_line, split_file    |
|              | withdraw_file, withdraw_copy, readmit                                             |
| A failure    | record_failure, place_failed_file, mend, dismiss, readmit                         |
| An event set | add_events, replace_events, mark_vanished, move_events, record_days               |
| A segment    | add_segment, record_check, set_lost, forget_unused_segments                       |
| A gap        | open_gap, fill_gap                                                                |
| A history    | reassign_file, rename_source, join_files, take_in                                 |
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from datetime import date
from enum import StrEnum
from itertools import count
from types import MappingProxyType

from recon.model.control import Controls
from recon.model.event import LineCounts, compression_of
from recon.model.field_runs import FieldRuns
from recon.model.finding import Gap, GapCause
from recon.model.keys import stable_id
from recon.model.message import NO_WORDS, Message
from recon.model.vocabulary import Side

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
    LEFT = "left"  # the same, though the file should have them: see read/departures.py
    SETTLED = "settled"  # the same, for a harmless reason
    WITHDRAWN = "withdrawn"  # no longer counted
    PRUNED = "pruned"  # only their days and hashes are left: see read/pruned.py


GONE = (Presence.VANISHED, Presence.LEFT, Presence.SETTLED)
COUNTED = (Presence.CURRENT, Presence.LAST_LINE, *GONE)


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
    problems: Mapping[Message, int] = field(default_factory=dict)  # why lines are unreadable, and how many
    field_runs: FieldRuns = field(default_factory=dict)  # also of lines that have rolled out of it
    controls: Controls = field(default_factory=Controls)


@dataclass(frozen=True, kw_only=True)
class FailedFile(FileEntry):
    """It could not be read to its end. What was read before the failure has a LogFile of its own."""

    state: FileState = FileState.FAILED
    failure: Message = NO_WORDS
    last_instant: int = 0  # the newest time that could be read or, without one, when it was written
    first_instant: int = 0  # the oldest time that could be read
    written: int = 0  # as the file system had it at the last failure
    # To report it again without reading it:
    rules_hash: str = ""
    counts: LineCounts = LineCounts()
    problems: Mapping[Message, int] = field(default_factory=dict)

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
    per_day: Mapping[date, int] = field(default_factory=dict)  # rows; see read/first_release.py for sets without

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

    @property
    def is_in_log(self) -> bool:
        """Whether its file had it when that was last read."""
        return self.presence in (Presence.CURRENT, Presence.LAST_LINE)


@dataclass(frozen=True, kw_only=True)
class Segment:
    """One Parquet file. Compaction puts many sets of events into one."""

    id: str  # its path in the archive
    size: int
    changed: int  # its ctime when it was last found whole
    sha256: str
    event_sets: tuple[int, ...]  # all that it holds, also those replaced since
    lost: bool = False  # it is damaged or missing, so its events do not count until it is back


Entry = LogFile | FailedFile | EventSet | Segment | Gap


class Catalog:
    """The one thing that reading changes. The ledger stores it in the run's transaction.

    The two sides are read at the same time, so whoever goes through a table meanwhile copies it first.
    """

    def __init__(self, interface_id: str, entries: Iterable[Entry] = ()) -> None:
        self.interface_id = interface_id
        self._files: dict[int, LogFile] = {}
        self._failed_files: dict[int, FailedFile] = {}
        self._event_sets: dict[int, EventSet] = {}
        self._segments: dict[str, Segment] = {}
        self._gaps: dict[str, Gap] = {}
        self._new_readings: list[Reading] = []
        self._put(*entries)
        self.files: Mapping[int, LogFile] = MappingProxyType(self._files)
        self.failed_files: Mapping[int, FailedFile] = MappingProxyType(self._failed_files)
        self.event_sets: Mapping[int, EventSet] = MappingProxyType(self._event_sets)
        self.segments: Mapping[str, Segment] = MappingProxyType(self._segments)
        self.gaps: Mapping[str, Gap] = MappingProxyType(self._gaps)

    @property
    def new_readings(self) -> Sequence[Reading]:
        """Those since it was loaded."""
        return tuple(self._new_readings)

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

    def gaps_of(self, cause: GapCause) -> list[Gap]:
        return [gap for gap in list(self.gaps.values()) if gap.cause is cause]

    # Changes to a file

    def add_file(self, file: LogFile) -> None:
        """A new one, before its events."""
        self._put(file)

    def record_reading(self, file: LogFile, reading_id: int, run: int, *, writable: bool) -> None:
        """`file` is as this reading has found it."""
        self._put(file)
        reading = Reading(
            id=reading_id,
            file_id=file.id,
            run=run,
            clock=file.last_read,
            name=file.name,
            sha256=file.sha256,
            size=file.size,
            rules_hash=file.rules_hash,
            writable=writable,
        )
        self._new_readings.append(reading)

    def clear_places(self, files: Iterable[LogFile | FailedFile]) -> None:
        """Before their source is listed. One that is not placed again is gone."""
        self._put(*(replace(file, places={}) for file in files if file.places))

    def place_file(self, file_id: int, name: str, signature: str) -> None:
        """It is present under this name. The first of several becomes its own."""
        file = self.files[file_id]
        self._put(replace(file, name=file.name if file.places else name, places={**file.places, name: signature}))

    def drop_half_line(self, file: LogFile) -> list[EventSet]:
        """Its last line was half written, and another file has the whole one. Returns what no longer counts."""
        half = self.of_file(file, Presence.LAST_LINE)
        self._drop(half)
        self._put(replace(file, counts=file.counts.minus(file.tail_counts), tail_counts=LineCounts(), tail_size=0))
        return half

    def split_file(self, file_id: int, new_id: int, places: Mapping[str, str]) -> LogFile:
        """The identical file at these places becomes one of its own. Returns that, as yet without events."""
        file = self.files[file_id]
        staying = {name: seen for name, seen in file.places.items() if name not in places}
        split = replace(file, id=new_id, name=min(places, default=file.name), places=places)
        self._put(replace(file, name=min(staying, default=file.name), places=staying), split)
        return split

    def withdraw_file(self, file: LogFile) -> list[EventSet]:
        """A person takes its events back, lost ones too. Returns them."""
        taken = [each for each in self.event_sets.values() if each.file_id == file.id and each.presence in COUNTED]
        self._put(*(replace(each, presence=Presence.WITHDRAWN) for each in taken))
        self._put(replace(file, state=FileState.WITHDRAWN))
        return taken

    def withdraw_copy(self, file: LogFile, new_id: int, name: str, places: Mapping[str, str]) -> LogFile:
        """A person says that the identical file at these places is a copy. Returns it; the events stay with `file`."""
        copy = replace(self.split_file(file.id, new_id, places), name=name, state=FileState.WITHDRAWN)
        self._put(copy)
        return copy

    def readmit(self, file: LogFile | FailedFile) -> None:
        """A person undoes a withdrawal, so the next run reads the file again."""
        state = FileState.FAILED if isinstance(file, FailedFile) else FileState.READMITTED
        self._put(replace(file, state=state, places={}))

    # Changes to a file that failed

    def record_failure(self, file: FailedFile) -> None:
        """Its first or a later one."""
        self._put(file)

    def place_failed_file(self, file_id: int, name: str, signature: str, clock: int) -> None:
        """It is still present, and was not opened."""
        file = self.failed_files[file_id]
        self._put(replace(file, name=name, places={**file.places, name: signature}, last_read=clock))

    def mend(self, file: FailedFile) -> None:
        """What it held has been read, or it held nothing."""
        self._put(replace(file, state=FileState.MENDED))

    def dismiss(self, file: FailedFile) -> None:
        """A person withdraws it."""
        self._put(replace(file, state=FileState.DISMISSED))

    # Changes to events

    def add_events(self, event_sets: Iterable[EventSet]) -> None:
        self._put(*event_sets)

    def replace_events(self, old: Iterable[EventSet], new: Iterable[EventSet]) -> None:
        """The old sets are forgotten. What is to be kept of them, counted or not, must be among the new."""
        self._drop(old)
        self._put(*new)

    def mark_vanished(self, event_sets: Iterable[EventSet]) -> None:
        """Their file no longer has them. They still count."""
        self._put(*(replace(each, presence=Presence.VANISHED) for each in event_sets))

    def move_events(self, event_sets: Iterable[EventSet], segment: str) -> None:
        self._put(*(replace(each, segment=segment) for each in event_sets))

    def record_days(self, event_set: EventSet, per_day: Mapping[date, int]) -> None:
        self._put(replace(event_set, per_day=per_day))

    # Changes to a segment

    def add_segment(self, segment: Segment) -> None:
        self._put(segment)

    def record_check(self, name: str, whole_at: int | None) -> None:
        """`whole_at` is its ctime, if its checksum was right. Otherwise it is checked again next time."""
        self._put(replace(self.segments[name], changed=whole_at or 0))

    def set_lost(self, name: str, is_lost: bool) -> None:
        """The logs that still have a lost segment's events will be read again."""
        segment = self.segments[name]
        if segment.lost != is_lost:
            self._put(replace(segment, lost=is_lost))
        for each in filter(None, map(self.event_sets.get, segment.event_sets if is_lost else ())):
            if each.segment == name and each.is_in_log:
                file = self.files[each.file_id]
                self._put(replace(file, whole=False, places=dict.fromkeys(file.places, "")))

    def forget_unused_segments(self) -> None:
        for name in self.segments.keys() - {each.segment for each in self.event_sets.values()}:
            del self._segments[name]

    # Changes to a gap

    def open_gap(self, gap: Gap) -> None:
        """Or restates the one with its id. Whether a person has closed it is known to its finding alone."""
        self._put(gap)

    def fill_gap(self, gap: Gap) -> None:
        """What it lacked has arrived, so its finding heals."""
        del self._gaps[gap.id]

    # Changes by a new name

    def reassign_file(self, file: LogFile, source: str) -> None:
        """This file alone goes to another source."""
        self._put(replace(file, source=source))

    def rename_source(self, side: Side, former: str, name: str) -> None:
        for file in list(self.files.values()):
            if (file.side, file.source) == (side, former):
                self._put(replace(file, source=name, first_source=file.source_in_ids))
        others: list[FailedFile | Gap] = [*self.failed_files.values(), *self.gaps.values()]
        self._put(*(replace(each, source=name) for each in others if (each.side, each.source) == (side, former)))

    def take_in(self, newer: "Catalog") -> dict[int, int]:
        """Adds what the interface has read under another name. Returns what `join_files` does."""
        self._put(*newer.files.values(), *newer.failed_files.values(), *newer.gaps.values())
        self._put(*newer.event_sets.values(), *newer.segments.values())
        return self.join_files(set(newer.files))

    def join_files(self, newer: set[int]) -> dict[int, int]:
        """The `newer` files were read without knowledge of the others. Each that repeats an older one joins it.

        Returns the older file's id for each of those. The older reading stays the one that the log is compared with,
        so that growth and edits are seen as if the newer had not happened.
        """
        older = {file.id: file for file in self.files.values() if file.id not in newer}
        same: dict[int, int] = {}
        for is_same in (_has_same_bytes, _begins_alike):
            for file in [file for file in self.files.values() if file.id in newer and file.state is FileState.COUNTED]:
                fitting = [each for each in older.values() if _has_same_source(each, file) and is_same(each, file)]
                if fitting:
                    earlier = max(fitting, key=lambda each: (each.name == file.name, each.last_read))
                    same[file.id] = older.pop(earlier.id).id
                    self._fold(file, earlier)
        self._drop_repeated_gaps()
        return same

    def _fold(self, file: LogFile, earlier: LogFile) -> None:
        """Equal events of two readings of one file count once."""
        is_repeat = _has_same_bytes(earlier, file) and not any(each.file_id == earlier.id for each in self.lost())
        if is_repeat:
            self._drop(self.last_reading(file))
        for each in [each for each in self.event_sets.values() if each.file_id == file.id]:
            presence = Presence.VANISHED if each.presence is Presence.CURRENT else each.presence
            self._put(replace(each, file_id=earlier.id, presence=presence))
        self._put(*(replace(gap, file_id=earlier.id) for gap in self.gaps.values() if gap.file_id == file.id))
        del self._files[file.id]

    def _drop_repeated_gaps(self) -> None:
        """The first in the catalog stays, which is the older history's."""
        seen = set()
        for gap in self.gaps_of(GapCause.EMPTY_DAY):
            if (gap.side, gap.source, gap.first_day) in seen:
                self.fill_gap(gap)
            seen.add((gap.side, gap.source, gap.first_day))

    def _put(self, *entries: Entry) -> None:
        for entry in entries:
            match entry:
                case LogFile():
                    self._files[entry.id] = entry
                case FailedFile():
                    self._failed_files[entry.id] = entry
                case EventSet():
                    self._event_sets[entry.id] = entry
                case Segment():
                    self._segments[entry.id] = entry
                case Gap():
                    self._gaps[entry.id] = entry

    def _drop(self, event_sets: Iterable[EventSet]) -> None:
        for each in event_sets:
            del self._event_sets[each.id]


def _has_same_source(one: LogFile, other: LogFile) -> bool:
    return (one.side, one.source, one.is_query) == (other.side, other.source, other.is_query)


def _has_same_bytes(earlier: LogFile, file: LogFile) -> bool:
    return not file.is_query and earlier.state is not FileState.READMITTED and earlier.sha256 == file.sha256


def _begins_alike(earlier: LogFile, file: LogFile) -> bool:
    alike = file.is_query or (bool(file.first_record) and earlier.first_record == file.first_record)
    return alike and earlier.state is FileState.COUNTED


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
