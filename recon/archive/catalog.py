"""What the archive holds for one interface: log files, their readings, and the events that each gave."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from itertools import count

from recon.model.ids import stable_id

_IDS_PER_RUN = 2**24


class Standing(StrEnum):
    CURRENT = "current"  # in the file's last reading
    TAIL = "tail"  # its last line, which had no line end and may have been half written
    KEPT = "kept"  # since vanished from the file, and still counted
    WITHDRAWN = "withdrawn"  # no longer counted


@dataclass
class LogFile:
    """One file through all its names and edits, or one query."""

    id: int
    side: str
    source: str  # the source's name, or ''
    name: str  # the last known one
    is_query: bool
    first_read: int
    last_read: int
    description: str = ""  # Source.description at the last reading
    places: dict[str, str] = field(default_factory=dict)  # where it is now, each with the signature that it had there
    sha256: str = ""  # of the unpacked content
    size: int = 0
    whole: bool = False  # whether the last reading got through it
    resume_at: int | None = None  # Request.resume_at
    first_record: str = ""  # a hash, to find the file again when its bytes have changed
    counts: list[int] = field(default_factory=lambda: [0, 0, 0])  # processed, filtered, failed
    tail_counts: list[int] = field(default_factory=lambda: [0, 0, 0])  # the tail's share of those
    problems: dict[str, int] = field(default_factory=dict)  # why lines failed
    withdrawn: bool = False
    # Only in the entries of intake.failed_files, which were never read:
    failure: str = ""
    last_instant: int | None = None

    @property
    def finding_id(self) -> str:
        return stable_id("lost file", str(self.id))


@dataclass
class Reading:
    """Evidence that a file or query was read."""

    id: int
    file_id: int
    run: int
    clock: int
    name: str
    sha256: str
    size: int
    description: str
    writable: bool  # by the user that recon runs as


@dataclass
class Portion:
    """Events that stand or fall together."""

    id: int
    file_id: int
    reading: int  # shared by the portions of a file that only grew: equal rows among them are separate events
    description: str
    standing: str
    segment: str = ""
    rows: int = 0
    bad_rows: int = 0
    dated_rows: int = 0  # with a date alone
    first_instant: int | None = None
    last_instant: int | None = None
    first_day: date | None = None
    last_day: date | None = None

    def touches(self, first: date, last: date) -> bool:
        return bool(self.first_day and self.last_day and self.first_day <= last and first <= self.last_day)


@dataclass
class Segment:
    """One Parquet file. Compaction puts many portions into one."""

    id: str  # its path in the archive
    size: int
    changed: int  # its ctime when it was last found whole
    sha256: str
    portions: list[int]  # all that it holds, also those replaced since


@dataclass
class Catalog:
    interface_id: str
    files: dict[int, LogFile] = field(default_factory=dict)
    portions: dict[int, Portion] = field(default_factory=dict)
    segments: dict[str, Segment] = field(default_factory=dict)
    new_readings: list[Reading] = field(default_factory=list)

    def live(self, side: str | None = None) -> list[Portion]:
        return [
            portion
            for portion in list(self.portions.values())  # a copy: the other side may be reading meanwhile
            if portion.standing != Standing.WITHDRAWN and side in (None, self.files[portion.file_id].side)
        ]

    def of_file(self, file: LogFile, *standings: Standing) -> list[Portion]:
        return [p for p in list(self.portions.values()) if p.file_id == file.id and p.standing in standings]

    def add(self, portions: Iterable[Portion]) -> None:
        self.portions |= {portion.id: portion for portion in portions}

    def drop(self, portions: Iterable[Portion]) -> None:
        for portion in portions:
            del self.portions[portion.id]

    def forget_unused_segments(self) -> None:
        used = {portion.segment for portion in self.portions.values()}
        self.segments = {path: segment for path, segment in self.segments.items() if path in used}


def day_span(portions: Iterable[Portion]) -> tuple[date, date] | None:
    days = [day for portion in portions for day in (portion.first_day, portion.last_day) if day]
    return (min(days), max(days)) if days else None


def instant_span(portions: Iterable[Portion]) -> tuple[int, int] | None:
    instants = [instant for portion in portions for instant in (portion.first_instant, portion.last_instant) if instant]
    return (min(instants), max(instants)) if instants else None


def id_sequence(run: int) -> "count[int]":
    """Ids that no other run gives out, known before anything is committed."""
    return count(run * _IDS_PER_RUN)
