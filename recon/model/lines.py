"""Every line of a log is accounted for."""

from typing import NamedTuple


class LineCounts(NamedTuple):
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
