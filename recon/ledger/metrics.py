"""The figures that the alert rules and a monitor look at."""

from datetime import date

import sqlalchemy as sa

from recon.ledger.records import all_records, from_json
from recon.ledger.rows import OWNER
from recon.ledger.tables import days, findings, runs
from recon.model.day import DayDetail
from recon.model.finding import Finding
from recon.model.vocabulary import Exit, FindingState, Kind

_OPEN = findings.c.interface_id == OWNER, findings.c.state == FindingState.OPEN.value
_COUNT = sa.select(sa.func.count()).where(*_OPEN)
_UNREADABLE = *_OPEN, findings.c.kind == Kind.UNREADABLE.value
_UNREADABLE_LINES = sa.select(sa.func.sum(findings.c.lines)).where(*_UNREADABLE)
_HAS_UNREADABLE = sa.select(sa.exists().where(*_UNREADABLE))
_GAPS = (
    sa.select(findings)
    .where(*_OPEN, findings.c.kind == Kind.GAP.value)
    .order_by(findings.c.first_day, findings.c.side.desc(), findings.c.id)
)
_ACTIVE = (
    sa.select(days.c.day, days.c.detail)
    .where(days.c.interface_id == OWNER, days.c.last_hour >= sa.bindparam("since"))
    .order_by(days.c.day)
)


def open_findings(connection: sa.Connection, interface_id: str) -> int:
    return int(connection.execute(_COUNT, {"owner": interface_id}).scalar_one())


def open_unreadable_lines(connection: sa.Connection, interface_id: str) -> int:
    return int(connection.scalar(_UNREADABLE_LINES, {"owner": interface_id}) or 0)


def open_gaps(connection: sa.Connection, interface_id: str) -> list[Finding]:
    return all_records(connection, Finding, _GAPS, owner=interface_id)


def has_open_unreadable(connection: sa.Connection, interface_id: str) -> bool:
    return bool(connection.scalar(_HAS_UNREADABLE, {"owner": interface_id}))


def details_active_since(connection: sa.Connection, interface_id: str, since: int) -> dict[date, DayDetail]:
    """Of the days with traffic from the instant `since`. An old day is among them if its message was retried."""
    rows = connection.execute(_ACTIVE, {"owner": interface_id, "since": since})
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
