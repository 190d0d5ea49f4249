"""A log's rows, the counts of its lines, and what its name tells."""

import re
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from pathlib import PurePath
from typing import NamedTuple

from recon.model.keys import group_subject, shown_key
from recon.model.vocabulary import Outcome, Side

COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")
SCHEMES = ("sftp", "s3")


@dataclass(frozen=True, kw_only=True)
class Event:
    """An attempt or a booked row, as it is shown as evidence. In bulk, events are Arrow tables."""

    key: str  # as archived
    member: str  # the same or, if keys are reused, the use that it belongs to
    other_keys: list[str]  # the further keys that its row names
    fields: dict[str, str]  # as logged
    details: dict[str, str]  # likewise
    side: Side
    instant: int
    day: date
    date_alone: bool  # its log gave no time of day, so `instant` is the start of the day
    status: str | None  # as logged
    code: int | None  # the HTTP code, 0 for no answer
    outcome: Outcome
    value: Decimal | None
    currency: str | None
    type: str | None
    document: str | None  # the receiver's own number
    error: str | None
    payload: str | None
    file: str
    line: int | None

    @property
    def shown_keys(self) -> str | None:
        return shown_key(group_subject([self.key, *self.other_keys]))


class LineCounts(NamedTuple):
    """Every line of a log is accounted for."""

    processed: int = 0  # became events
    filtered: int = 0  # are no records, by the settings
    failed: int = 0  # are unreadable

    @property
    def total(self) -> int:
        return self.processed + self.filtered + self.failed

    def plus(self, other: "LineCounts") -> "LineCounts":
        return LineCounts(*(own + more for own, more in zip(self, other, strict=True)))

    def minus(self, other: "LineCounts") -> "LineCounts":
        return LineCounts(*(own - less for own, less in zip(self, other, strict=True)))


def scheme_of(name: str) -> str:
    """Nothing for a file of this machine."""
    found = re.match(r"([a-zA-Z][\w+]+)://", name)
    return found[1] if found else ""


def spelled(name: str) -> str:
    """A URL again, after a Path has made one slash of its two."""
    return re.sub(rf"^({'|'.join(SCHEMES)}):/(?!/)", r"\1://", name)


def compression_of(name: str) -> str:
    """Its ending in lower case, or nothing."""
    ending = PurePath(name).suffix.lower()
    return ending if ending in COMPRESSIONS else ""


def unpacked_name(name: str) -> str:
    return name[: len(name) - len(compression_of(name))]


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def split_at_zip(name: str) -> tuple[str, str]:
    """`in/a.zip` and `b.csv` for `in/a.zip/b.csv`. The second is empty for a name or pattern that leads into no zip."""
    parts = name.split("/")
    depth = next((at for at, part in enumerate(parts, 1) if is_zip(part)), len(parts))
    return "/".join(parts[:depth]), "/".join(parts[depth:])
