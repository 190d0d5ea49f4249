"""Tells a monitor that the job itself is alive. A failure here never fails the run."""

import sqlalchemy as sa

from recon.config.fields import expanded
from recon.config.settings import Config
from recon.errors import UsageError
from recon.ledger import tables
from recon.ledger.findings import OPEN
from recon.ledger.runs import UNRANGED
from recon.model.clock import ONE_DAY, SECOND, day_of, now
from recon.model.vocabulary import DayStatus, Exit
from recon.retry.queue import queued
from recon.support.files import published
from recon.support.safe_text import first_line, remember_secret

START, SUCCESS, FAILURE = "/start", "", "/fail"


def ping(config: Config, event: str) -> list[str]:
    """A note if it failed."""
    if not config.heartbeat_url:
        return []
    import httpx

    try:
        address, mark, query = expanded(config.heartbeat_url, "heartbeat_url").partition("?")
        remember_secret(address)
        answer = httpx.get(address.rstrip("/") + event + mark + query, timeout=10)
    except (httpx.HTTPError, httpx.InvalidURL, UsageError) as error:
        return [f"note: the heartbeat failed: {first_line(error)}"]
    return [] if answer.is_success else [f"note: the heartbeat was answered with {answer.status_code}"]


def write_metrics(config: Config, ledger: sa.Connection, status: Exit, clock: int) -> list[str]:
    """A note if it failed."""
    if not config.metrics_file:
        return []
    from prometheus_client import CollectorRegistry, Gauge, generate_latest

    registry = CollectorRegistry()

    def gauge(name: str, meaning: str, *labels: str) -> Gauge:
        return Gauge(f"recon_{name}", meaning, labels, registry=registry)

    runs, findings, days = tables.runs, tables.findings, tables.days
    good = sa.select(sa.func.max(runs.c.finished)).where(
        runs.c.command == "run", runs.c.exit_status <= Exit.FINDINGS.value, *UNRANGED, runs.c.interface.is_(None)
    )
    gauge("last_run_timestamp_seconds", "When the last run ended").set(now() // SECOND)
    gauge("last_run_exit_status", "The last run's exit status").set(status)
    gauge("last_success_timestamp_seconds", "When a run last checked everything").set(
        (ledger.scalar(good) or 0) // SECOND
    )
    yesterday = (day_of(clock, config.zone) - ONE_DAY).isoformat()
    names = ("open_findings", "queue_length", "difference", "incomplete_days", "last_booking_timestamp_seconds")
    meanings = (
        "Open findings",
        "Messages in the queue",
        "Yesterday's sent minus booked",
        "Incomplete days",
        "Newest booking",
    )
    gauges = [gauge(name, meaning, "interface", "direction") for name, meaning in zip(names, meanings, strict=True)]
    for interface in config.interface:
        count, own_days = sa.select(sa.func.count()), days.c.interface_id == interface.id
        queries = (
            count.where(findings.c.interface_id == interface.id, findings.c.state == OPEN),
            queued(interface, sa.func.count()),
            sa.select(days.c.difference).where(own_days, days.c.day == yesterday),
            count.where(own_days, days.c.status == DayStatus.INCOMPLETE.value),
            sa.select(tables.interfaces.c.last_booked // SECOND).where(tables.interfaces.c.id == interface.id),
        )
        for each, query in zip(gauges, queries, strict=True):
            each.labels(interface.name, interface.direction).set(ledger.scalar(query) or 0)
    try:
        with published(config.resolve(config.metrics_file)) as draft:
            draft.write_bytes(generate_latest(registry))
            draft.chmod(0o644)  # the exporter runs as another user
    except OSError as error:
        return [f"note: `metrics_file` cannot be written: {error}"]
    return []
