"""Something that a responsible person is told."""

from dataclasses import dataclass
from enum import StrEnum

from recon.model.incident import Pattern
from recon.model.message import Message
from recon.model.vocabulary import AlertRule, AlertState, Kind


@dataclass(frozen=True, kw_only=True)
class Alert:
    id: str
    interface_id: str
    rule: AlertRule
    subject: str  # tells a rule's alerts apart: a day, an error type, `lines`, or nothing
    state: AlertState = AlertState.OPEN
    summary: str  # the wording in English
    wording: Message
    owner: str | None = None
    deputy: str | None = None  # is told when it is `due` and not acknowledged
    raised_at: int
    due: int | None = None
    resolved_at: int | None = None
    acknowledged_by: str | None = None
    acknowledged_at: int | None = None


class News(StrEnum):
    """What a channel is told, each once: three steps in the life of an alert, and a day's summary."""

    RAISED = "raised"
    OVERDUE = "overdue"
    RESOLVED = "resolved"
    SUMMARY = "summary"


@dataclass(frozen=True)
class Receipt:
    """Stands for something that has gone out to a channel."""

    subject: str  # an alert's id, or a summary's day and owner; then "to ADDRESS", if it stands for one mail
    step: News


@dataclass(frozen=True, kw_only=True)
class Outline:
    """All that a channel may learn of an incident. Its summary and picture quote cells and keys, and so stay out."""

    id: str
    kind: Kind
    records: int
    pattern: Pattern
    columns: tuple[str, ...]
    ongoing: bool


@dataclass(frozen=True)
class Notice:
    """One step in the life of one alert."""

    alert: Alert
    interface_label: str
    step: News
    incidents: tuple[Outline, ...] = ()  # that it tells of, the main one first

    @property
    def recipient(self) -> str | None:
        if self.step is News.OVERDUE and self.alert.deputy:
            return self.alert.deputy
        return self.alert.owner

    @property
    def receipt(self) -> Receipt:
        return Receipt(self.alert.id, self.step)
