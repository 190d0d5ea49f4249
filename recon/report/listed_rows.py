"""How each record looks in a listing. The fields and their order are public: see listings.FIELDS."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, tzinfo
from functools import lru_cache, partial

from recon.config.actions import Duty
from recon.ledger.runs import current_state
from recon.model.alert import Alert
from recon.model.clock import rfc3339, whole_seconds
from recon.model.day import DayRow, Figures
from recon.model.event import Event
from recon.model.finding import Difference, Finding
from recon.model.keys import shown_key
from recon.model.listed import Listed
from recon.model.message import AdvisedMessage
from recon.model.run import Run, SourceStatus
from recon.model.values import decimal_text
from recon.model.vocabulary import COUNTED_VERDICTS
from recon.support.safe_text import redacted

# People count on the order of columns, so the other verdicts come after the status.
_BEFORE_STATUS = (
    *("missing", "duplicate", "unexpected", "reversed"),
    *("value_mismatch", "key_conflict", "no_key", "pending"),
)


class Times:
    """Instants as text in the business zone."""

    def __init__(self, zone: tzinfo) -> None:
        # Many findings share an instant.
        self.exact = lru_cache(1024)(partial(rfc3339, zone=zone))
        self.to_the_second = lru_cache(1024)(self._to_the_second)

    def _to_the_second(self, instant: int | None) -> str | None:
        return None if instant is None else self.exact(whole_seconds(instant))


@lru_cache(1024)
def day_text(day: date | None) -> str | None:
    return day.isoformat() if day else None


def listed_figures(figures: Figures) -> Listed:
    return _sums(figures) | _verdicts(figures)


def listed_run(run: Run, times: Times) -> Listed:
    return {
        "id": run.id,
        "command": run.command,
        "state": str(current_state(run)),
        "exit_status": None if run.exit_status is None else int(run.exit_status),
        "clock": times.to_the_second(run.clock),
        "started": times.to_the_second(run.started),
        "finished": times.to_the_second(run.finished),
        "interface": run.interface,
        "from": day_text(run.first_day),
        "to": day_text(run.last_day),
        "user": run.user,
        "report": run.report,
    }


@dataclass(frozen=True)
class InterfaceRows:
    """Makes the rows of one interface."""

    interface: str  # its name
    direction: str
    redact: Sequence[str]
    times: Times

    def day(self, row: DayRow, figures: Figures, last_success: int | None) -> Listed:
        """`figures` and `last_success` are those of the whole row, or of a part of it."""
        return {
            "interface": self.interface,
            "direction": self.direction,
            "day": row.day.isoformat(),
            **_sums(figures),
            "last_success": self.times.exact(last_success),
            **{verdict: getattr(figures, verdict) for verdict in _BEFORE_STATUS},
            "status": str(row.status),
            **_verdicts(figures),
        }

    def finding(self, finding: Finding, file: str | None) -> Listed:
        return {
            "id": finding.id,
            "interface": self.interface,
            "direction": self.direction,
            "day": day_text(finding.day),
            "kind": str(finding.kind),
            "key": finding.shown_key,
            "state": str(finding.state),
            "attempts": finding.attempts,
            "bookings": finding.bookings,
            "sent_value": decimal_text(finding.sent_value),
            "booked_value": decimal_text(finding.booked_value),
            "currency": finding.currency,
            "type": finding.type,
            "first_seen": self.times.to_the_second(finding.first_seen),
            "file": file,
            "line": finding.line,
            "reason": redacted(finding.reason, self.redact),
            "text": redacted(finding.text, self.redact),
            "closed_by": finding.closed_by,
            "closed_at": self.times.to_the_second(finding.closed_at),
            "closed_reason": finding.closed_reason,
            "side": str(finding.side) if finding.side else None,
            "first_day": day_text(finding.first_day),
            "last_day": day_text(finding.last_day),
            "differences": [self._difference(each) for each in finding.differing_fields],
            "twin": finding.twin,
            "origin": shown_key(finding.origin),
            "assignee": finding.assignee,
            "comments": [
                {"by": each.by, "at": self.times.to_the_second(each.at), "text": each.text} for each in finding.comments
            ],
        }

    def _difference(self, difference: Difference) -> Listed:
        return {
            "field": difference.field,
            "sent": redacted(difference.sent, self.redact),
            "booked": redacted(difference.booked, self.redact),
        }

    def source(self, source: SourceStatus) -> Listed:
        return {
            "interface": self.interface,
            "direction": self.direction,
            "side": str(source.side),
            "name": source.name or None,
            "state": str(source.state),
            "files": source.file_count,
            "total_lines": source.total_lines,
            "processed_lines": source.processed_lines,
            "filtered_lines": source.filtered_lines,
            "failed_lines": source.failed_lines,
            "first_time": self.times.exact(source.first_time),
            "last_time": self.times.exact(source.last_time),
            "error": redacted("; ".join(source.errors) or None, self.redact),
        }

    def message(self, advised: AdvisedMessage, duty: Duty) -> Listed:
        message = advised.message
        return {
            "id": message.id,
            "interface": self.interface,
            "direction": self.direction,
            "day": message.day.isoformat(),
            "key": shown_key(message.key),
            "value": decimal_text(message.value),
            "attempts": message.attempts,
            "first_attempt": self.times.exact(message.first_at),
            "last_attempt": self.times.exact(message.last_at),
            "status": message.status,
            "receiver_status": message.receiver_status,
            "error": redacted(message.error, self.redact),
            "error_type": redacted(message.error_type, self.redact),
            "cause": str(message.cause),
            "action": str(advised.step.action),
            "not_before": self.times.exact(advised.step.not_before),
            "advice": advised.step.advice,
            "poll": advised.last_poll.result if advised.last_poll else None,
            "owner": duty.owner,
            "deputy": duty.deputy,
            "due": None if duty.deadline is None else self.times.to_the_second(message.entered_at + duty.deadline),
            "payload": redacted(message.payload, self.redact),
        }

    def alert(self, alert: Alert) -> Listed:
        return {
            "id": alert.id,
            "interface": self.interface,
            "direction": self.direction,
            "rule": str(alert.rule),
            "state": str(alert.state),
            "summary": alert.summary,
            "owner": alert.owner,
            "deputy": alert.deputy,
            "due": self.times.to_the_second(alert.due),
            "raised_at": self.times.to_the_second(alert.raised_at),
            "resolved_at": self.times.to_the_second(alert.resolved_at),
            "acknowledged_by": alert.acknowledged_by,
            "acknowledged_at": self.times.to_the_second(alert.acknowledged_at),
        }

    def event(self, event: Event) -> Listed:
        return {
            "interface": self.interface,
            "direction": self.direction,
            "key": shown_key(event.key),
            "side": str(event.side),
            "time": self.times.exact(event.instant),
            "status": event.status,
            "outcome": str(event.outcome),
            "value": decimal_text(event.value),
            "currency": event.currency,
            "type": event.type,
            "document": event.document,
            "file": event.file,
            "line": event.line,
            "error": event.error,
            "payload": event.payload,
            "other_keys": [shown_key(key) for key in event.other_keys],
            "fields": event.fields,
        }


def _sums(figures: Figures) -> Listed:
    return {
        "sent": figures.sent,
        "booked": figures.booked,
        "difference": figures.difference,
        "attempts": figures.attempts,
        "sent_value": decimal_text(figures.sent_value),
        "booked_value": decimal_text(figures.booked_value),
        "value_difference": decimal_text(figures.value_difference),
        "currency": figures.currency,
    }


def _verdicts(figures: Figures) -> Listed:
    return {verdict: getattr(figures, verdict) for verdict in COUNTED_VERDICTS}
