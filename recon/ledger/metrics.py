"""The figures that the alert rules and a monitor look at."""

from datetime import date

import sqlalchemy as sa

from recon.ledger.records import all_records, from_json
from recon.ledger.tables import days, findings, runs
from recon.model.day import DayDetail
from recon.model.finding import Finding
from recon.model.vocabulary import Exit, FindingState, Kind


def open_findings(connection: sa.Connection, interface_id: str) -> int:
    return int(connection.execute(sa.select(sa.func.count()).where(*_open(interface_id))).scalar_one())


def open_unreadable_lines(connection: sa.Connection, interface_id: str) -> int:
    lines = sa.select(sa.func.sum(findings.c.lines)).where(findings.c.kind == Kind.UNREADABLE.value)
    return int(connection.scalar(lines.where(*_open(interface_id))) or 0)


def open_gaps(connection: sa.Connection, interface_id: str) -> list[Finding]:
    query = sa.select(findings).where(findings.c.kind == Kind.GAP.value, *_open(interface_id))
    return all_records(connection, Finding, query.order_by(findings.c.first_day, findings.c.side.desc(), findings.c.id))


def has_open_unreadable(connection: sa.Connection, interface_id: str) -> bool:
    unreadable = sa.exists().where(findings.c.kind == Kind.UNREADABLE.value, *_open(interface_id))
    return bool(connection.scalar(sa.select(unreadable)))


def details_active_since(connection: sa.Connection, interface_id: str, since: int) -> dict[date, DayDetail]:
    """Of the days with traffic from the instant `since`. An old day is among them if its message was retried."""
    query = sa.select(days.c.day, days.c.detail).where(days.c.interface_id == interface_id, days.c.last_hour >= since)
    rows = connection.execute(query.order_by(days.c.day))
    return {date.fromisoformat(day): from_json(DayDetail, detail) for day, detail in rows}


def last_complete_run_end(connection: sa.Connection) -> int | None:
    """When a run last ended that had checked every day of every interface."""
    query = sa.select(sa.func.max(runs.c.finished)).where(
        runs.c.command == "run",
        runs.c.exit_status <= Exit.FINDINGS.value,
        runs.c.first_day.is_(None),
        runs.c.last_day.is_(None),
        runs.c.interface.is_(None),
    )
    finished: int | None = connection.scalar(query)
    return finished


def _open(interface_id: str) -> tuple[sa.ColumnElement[bool], ...]:
    return findings.c.interface_id == interface_id, findings.c.state == FindingState.OPEN.value
