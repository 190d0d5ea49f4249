"""Tells a monitor that the job itself is alive. A failure here never fails the run."""

import re
from dataclasses import dataclass
from datetime import date

import sqlalchemy as sa

from recon.config.fields import expanded
from recon.config.settings import Config, Interface
from recon.errors import UsageError
from recon.ledger import alerts, days, interfaces, queue
from recon.model.clock import ONE_DAY, SECOND, day_of, now
from recon.model.vocabulary import DayStatus, Exit
from recon.support.files import published
from recon.support.text import first_line, remember_secret

START, SUCCESS, FAILURE = "/start", "", "/fail"
_IGNORED = re.compile(r"OK \((not found|rate limited)\)")  # Healthchecks says so with status 200


@dataclass(frozen=True)
class _Measurement:
    name: str
    meaning: str
    value: int


def ping(config: Config, event: str) -> list[str]:
    """A note if it failed."""
    if not config.heartbeat_url:
        return []
    import httpx

    from recon.support.http import http_client

    try:
        address, mark, query = expanded(config.heartbeat_url, "heartbeat_url").partition("?")
        remember_secret(address)
        with http_client([address], timeout=10) as client:
            answer = client.get(address.rstrip("/") + event + mark + query)
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError, UsageError) as error:
        return [f"note: the heartbeat failed: {first_line(error)}"]
    if ignored := _IGNORED.match(answer.text):
        return [f"note: the monitor ignored the heartbeat: {ignored[1]}. Check `heartbeat_url`"]
    return [] if answer.is_success else [f"note: the heartbeat was answered with {answer.status_code}"]


def write_metrics(config: Config, ledger: sa.Connection, status: Exit, clock: int) -> list[str]:
    """A note if it failed."""
    if not config.metrics_file:
        return []
    text = _metrics_text(config, ledger, status, day_of(clock, config.zone) - ONE_DAY)
    try:
        with published(config.resolve(config.metrics_file)) as draft:
            draft.write_bytes(text)
            draft.chmod(0o644)  # the exporter runs as another user
    except OSError as error:
        return [f"note: `metrics_file` cannot be written: {error}"]
    return []


def _metrics_text(config: Config, ledger: sa.Connection, status: Exit, yesterday: date) -> bytes:
    from prometheus_client import CollectorRegistry, Gauge, generate_latest

    registry = CollectorRegistry()
    for each in _of_job(ledger, status):
        Gauge(f"recon_{each.name}", each.meaning, registry=registry).set(each.value)
    gauges: dict[str, Gauge] = {}
    for interface in config.interface:
        for each in _of_interface(ledger, interface, yesterday):
            if each.name not in gauges:
                labels = "interface", "direction"
                gauges[each.name] = Gauge(f"recon_{each.name}", each.meaning, labels, registry=registry)
            gauges[each.name].labels(interface.name, interface.direction).set(each.value)
    return generate_latest(registry)


def _of_job(ledger: sa.Connection, status: Exit) -> list[_Measurement]:
    last_success = alerts.last_complete_run_end(ledger) or 0
    return [
        _Measurement("last_run_timestamp_seconds", "When the last run ended", now() // SECOND),
        _Measurement("last_run_exit_status", "The last run's exit status", status),
        _Measurement("last_success_timestamp_seconds", "When a run last checked everything", last_success // SECOND),
    ]


def _of_interface(ledger: sa.Connection, interface: Interface, yesterday: date) -> list[_Measurement]:
    rows = days.rows_of(ledger, interface.id)
    difference = next((row.difference for row in rows if row.day == yesterday), 0)
    incomplete = sum(row.status is DayStatus.INCOMPLETE for row in rows)
    state = interfaces.state_of(ledger, interface.id)
    last_booked = state.last_booked if state else None
    return [
        _Measurement("open_findings", "Open findings", alerts.open_findings(ledger, interface.id)),
        _Measurement("queue_length", "Messages in the queue", queue.length_of(ledger, interface.id)),
        _Measurement("difference", "Yesterday's sent minus booked", difference),
        _Measurement("incomplete_days", "Incomplete days", incomplete),
        _Measurement("last_booking_timestamp_seconds", "Newest booking", (last_booked or 0) // SECOND),
    ]
