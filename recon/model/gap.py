"""Something that recon knows it has not seen."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from recon.model.finding import Finding
from recon.model.ids import finding_id
from recon.model.vocabulary import Kind, Side


class GapCause(StrEnum):
    EMPTY_DAY = "empty_day"  # a silent day, or a missed export
    MISSED_ROTATION = "missed_rotation"
    PRUNED_DAYS = "pruned_days"
    BEFORE_START = "before_start"
    TWIN_FILES = "twin_files"
    LOST_ARCHIVE_FILE = "lost_archive_file"
    SET_ASIDE = "set_aside"  # archive files that a restored ledger did not know. Only a person ends it


@dataclass(frozen=True, kw_only=True)
class Gap:
    """It stays in the catalog, open or closed, until what it lacks arrives."""

    id: str  # that of its finding
    cause: GapCause
    side: Side
    source: str
    first_day: date
    last_day: date
    reason: str  # which file or database, the likely cause, and what to do
    file_id: int | None = None
    lines: int | None = None  # how many it lacks, if that is known. A closed gap opens again when this changes
    # What would fill it:
    sha256: str = ""  # a file with this content and size
    size: int = 0
    needed_start: date | None = None  # a `start` no later than this

    def as_finding(self, interface_id: str) -> Finding:
        return Finding(
            id=self.id,
            interface_id=interface_id,
            kind=Kind.GAP,
            day=self.first_day if self.first_day == self.last_day else None,
            first_day=self.first_day,
            last_day=self.last_day,
            side=self.side,
            file_id=self.file_id,
            lines=self.lines,
            reason=self.reason,
        )


def gap_id(interface_id: str, cause: GapCause, subject: object) -> str:
    return finding_id(interface_id, Kind.GAP, f"{cause} {subject}")
