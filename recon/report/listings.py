"""What is stored, as rows with the public field names."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, tzinfo
from functools import cache, lru_cache, partial

from sqlalchemy import Connection

from recon.config.actions import Duty
from recon.config.fields import unknown
from recon.config.settings import Config
from recon.errors import UsageError
from recon.ledger import alerts, catalog, days, interfaces, runs, search
from recon.ledger.runs import current_state
from recon.model.alert import Alert
from recon.model.clock import rfc3339, whole_seconds
from recon.model.day import DayDetail, DayRow, Figures, figures_of, last_booked_of, split_by_currency, split_by_type
from recon.model.event import Event
from recon.model.finding import Difference, Finding
from recon.model.keys import shown_key
from recon.model.listed import Listed
from recon.model.message import English
from recon.model.queue import AdvisedMessage, MessageFilter
from recon.model.run import Filter, Run, SourceStatus
from recon.model.values import decimal_text
from recon.model.vocabulary import BESIDE_VERDICT, MIXED, AlertRule, AlertState, FindingState, Kind
from recon.report.fields import FIELDS
from recon.report.incidents import IncidentView, incident_views
from recon.retry.queue import advised_messages
from recon.support.text import redacted, redacted_message

# People count on the order of columns, so the other verdicts come after the status.
_BEFORE_STATUS = (
    *("missing", "duplicate", "unexpected", "reversed"),
    *("value_mismatch", "key_conflict", "no_key", "pending"),
)
_AFTER_STATUS = ("field_mismatch", "outdated", "stuck", "vanished", "not_cancelled", "late")


class Listings:
    def __init__(self, config: Config, ledger: Connection) -> None:
        self._config = config
        self._ledger = ledger
        self._times = Times(config.zone)
        self._configured = {each.id: each for each in config.interface}
        self._rows = {
            each.id: InterfaceRows(each.name, each.direction, each.redact, self._times) for each in config.interface
        }
        # An interface that is no longer configured is still listed.
        for state in interfaces.all_states(ledger):
            self._rows.setdefault(state.id, InterfaceRows(state.name, state.direction, (), self._times))

    def chosen(self, wanted: Filter) -> list[str]:
        """The ids of the interfaces that a filter names, configured ones first."""
        _require_known("interface", wanted.interface, [each.interface for each in self._rows.values()])
        _require_known("direction", wanted.direction, [each.direction for each in self._rows.values()])
        if wanted.incident is not None and not search.has_incident(self._ledger, wanted.incident):
            raise UsageError(f"no incident has the id {wanted.incident}. `recon incidents` lists them")
        return [
            interface_id
            for interface_id, each in self._rows.items()
            if wanted.interface in (None, each.interface) and wanted.direction in (None, each.direction)
        ]

    def days(self, wanted: Filter, by: str | None = None) -> Iterator[Listed]:
        """`by` splits each row: by `type` or by `currency`."""
        span = wanted.first_day or date.min, wanted.last_day or date.max
        for interface_id in self.chosen(wanted):
            rows = self._rows[interface_id]
            details = days.details_of(self._ledger, interface_id, *span) if by else {}
            for row in days.rows_of(self._ledger, interface_id, *span):
                if not _fits(wanted.state, row.status):
                    continue
                if by:
                    beside = {kind: self._found_by(row, kind, by) for kind in BESIDE_VERDICT}
                    yield from _split(rows, row, details[row.day], by, beside)
                else:
                    yield rows.day(row, row, row.last_success)

    def findings(self, wanted: Filter) -> Iterator[Listed]:
        for interface_id in self.chosen(wanted):
            rows = self._rows[interface_id]
            files = catalog.file_names(self._ledger, interface_id)
            spellings = self._spellings(interface_id, wanted.key) if wanted.key is not None else ()
            for finding in search.oldest_first(self._ledger, interface_id, wanted, spellings):
                yield rows.finding(finding, files.get(finding.file_id))

    def incidents(self, wanted: Filter) -> Iterator[Listed]:
        for interface_id in self.chosen(wanted):
            found = incident_views(self._ledger, self._config, interface_id, replace(wanted, kind=None))
            yield from (self._rows[interface_id].incident(each) for each in found if _fits(wanted.kind, each.kind))

    def flows(self, wanted: Filter) -> Iterator[Listed]:
        chosen = self.chosen(wanted)
        if wanted.flow is not None:
            _require_known("flow", wanted.flow, [flow.name for flow in self._config.flow])
        span = wanted.first_day or date.min, wanted.last_day or date.max
        for flow in (flow for flow in self._config.flow if wanted.flow in (None, flow.name)):
            for row in days.flow_days_of(self._ledger, self._config.flow_id(flow), *span):
                for step, sent, booked in zip(self._config.steps(flow), row.sent, row.booked, strict=False):
                    if step.id in chosen:
                        yield {
                            "flow": flow.name,
                            "day": str(row.day),
                            "step": step.label,
                            "sent": sent,
                            "booked": booked,
                        }

    def sources(self, wanted: Filter) -> Iterator[Listed]:
        for interface_id in self.chosen(wanted):
            for source in catalog.source_statuses(self._ledger, interface_id):
                if _fits(wanted.state, source.state):
                    yield self._rows[interface_id].source(source)

    def queue(self, wanted: Filter) -> Iterator[Listed]:
        """Only of configured interfaces, since the advice follows from their settings."""
        for interface_id in self.chosen(wanted):
            if interface_id not in self._configured:
                continue
            interface = self._configured[interface_id]
            duty = cache(partial(self._config.duty, interface))
            spellings = self._spellings(interface_id, wanted.key) if wanted.key is not None else None
            messages = MessageFilter(
                first_day=wanted.first_day,
                last_day=wanted.last_day,
                keys=spellings,
                shown_key=wanted.key,
                incident=wanted.incident,
            )
            for advised in advised_messages(self._ledger, interface, messages):
                if _fits(wanted.kind, advised.step.action):
                    yield self._rows[interface_id].message(advised, duty(advised.message.error_type))

    def alerts(self, wanted: Filter) -> Iterator[Listed]:
        state = None if wanted.state in (None, "all") else AlertState(str(wanted.state))
        rule = AlertRule(wanted.kind) if wanted.kind else None
        for interface_id in self.chosen(wanted):
            yield from map(self._rows[interface_id].alert, alerts.alerts_of(self._ledger, interface_id, state, rule))

    def runs(self, wanted: Filter) -> Iterator[Listed]:
        for run in reversed(runs.latest(self._ledger, wanted.limit)):
            yield listed_run(run, self._times)

    def _found_by(self, row: DayRow, kind: Kind, by: str) -> list[str | None]:
        """The type or currency of each such finding. A day's totals know only the keys' own verdicts."""
        wanted = Filter(first_day=row.day, last_day=row.day, kind=kind)
        found = search.oldest_first(self._ledger, row.interface_id, wanted) if getattr(row, kind) else ()
        return [getattr(each, by) for each in found if each.state is not FindingState.HEALED]

    def _spellings(self, interface_id: str, key: str) -> Collection[str]:
        from recon.sources.cells.keys import spellings

        return spellings(key, self._configured[interface_id]) if interface_id in self._configured else ()


class Times:
    """Instants as text in the business zone."""

    def __init__(self, zone: tzinfo) -> None:
        # Many findings share an instant.
        self.exact = lru_cache(1024)(partial(rfc3339, zone=zone))
        self.to_the_second = lru_cache(1024)(self._to_the_second)

    def _to_the_second(self, instant: int | None) -> str | None:
        return None if instant is None else self.exact(whole_seconds(instant))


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
            "reason": finding.reason and English(redacted_message(finding.reason, self.redact)),
            "text": redacted(finding.text, self.redact),
            "closed_by": finding.closed_by,
            "closed_at": self.times.to_the_second(finding.closed_at),
            "closed_reason": finding.closed_reason,
            "reopen_on": finding.reopen_on and finding.reopen_on.isoformat(),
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
            "incident": finding.incident_id,
        }

    def incident(self, incident: IncidentView) -> Listed:
        tally, responsible = incident.tally, incident.responsible[0]
        currency, value = (MIXED, None) if len(tally.money) > 1 else next(iter(tally.money.items()), (None, None))
        return {
            "id": incident.id,
            "interface": self.interface,
            "direction": self.direction,
            "kind": str(incident.kind),
            "pattern": str(incident.pattern),
            "columns": list(incident.columns),
            "findings": incident.findings,
            "value": decimal_text(value),
            "currency": currency,
            "first_time": self.times.exact(tally.first_at),
            "last_time": self.times.exact(tally.last_at),
            "ongoing": incident.ongoing,
            "summary": English(incident.summary),
            "owner": responsible.owner,
            "due": self.times.to_the_second(responsible.due),
            "state": str(incident.state),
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
            "error": redacted("; ".join(map(str, source.errors)) or None, self.redact),
            "proved_by": ", ".join(source.proved_by) or None,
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
            "advice": str(advised.step.advice),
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
            "details": event.details,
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
    counts = {verdict: getattr(figures, verdict) for verdict in (*_BEFORE_STATUS, *_AFTER_STATUS)}
    return counts | {"tolerated_value": decimal_text(figures.tolerated_value)}


def day_fields(by: str | None) -> tuple[str, ...]:
    return (*FIELDS["days"][:3], "type", *FIELDS["days"][3:]) if by == "type" else FIELDS["days"]


def _require_known(what: str, name: str | None, known: list[str]) -> None:
    if name is not None and name not in known:
        raise UsageError(unknown(what, name, dict.fromkeys(known)))


def _fits(wanted: str | None, actual: str) -> bool:
    return wanted in (None, "all", actual)


def _split(
    rows: InterfaceRows, row: DayRow, detail: DayDetail, by: str, beside: dict[Kind, list[str | None]]
) -> Iterator[Listed]:
    groups = split_by_type(detail.totals) if by == "type" else split_by_currency(detail.totals)
    fields = day_fields(by)
    first = next(iter(groups), None)
    counts = Counter((kind, each if each in groups else first) for kind, own in beside.items() for each in own)
    # A day without records keeps its one row.
    for group, totals in (groups or {None: []}).items():
        figures = figures_of(totals, row.sent_value is not None, row.booked_value is not None)
        part = rows.day(row, figures, last_booked_of(totals)) | {by: group}
        part |= {kind.value: counts[kind, group] for kind in beside}
        yield {field: part[field] for field in fields}
