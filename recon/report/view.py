"""Everything that the report shows, read from the ledger."""

from datetime import date

import sqlalchemy as sa

from recon.config.settings import Config, Interface
from recon.ledger import tables
from recon.ledger.findings import OPEN
from recon.ledger.rows import fetch, fetch_one
from recon.model.clock import ONE_DAY, day_of
from recon.model.selection import Filter
from recon.model.vocabulary import DayStatus, Row
from recon.report.changes import changes
from recon.report.day_views import DayView, calendar
from recon.report.language import Language
from recon.report.records import Records
from recon.report.todo import BLIND, Task, Todo
from recon.retry.queue import queued
from recon.workspace import Workspace

_WORST_FIRST = [None, *DayStatus]  # ends with idle and ok, which the page may fold away
_MOST_ALERTS = 100


def scope_of(run: Row) -> Filter:
    """A rerun of a range reports on that range. Any other run reports on everything."""
    first, last = (run[name] and date.fromisoformat(run[name]) for name in ("first_day", "last_day"))
    return Filter(run["interface"] if first or last else None, first_day=first, last_day=last)


def view(workspace: Workspace, run: Row, language: Language) -> Row:
    config, ledger, scope = workspace.config, workspace.ledger, scope_of(run)
    interfaces, today = config.named(scope.interface), day_of(run["clock"], config.zone)
    last = min(scope.last_day or today, today)
    focus = max(min(last, today - ONE_DAY), scope.first_day or date.min)
    days = calendar(ledger, config, interfaces, focus, last)
    states = [_state(ledger, interface) for interface in interfaces]
    sources = [row for interface in interfaces for row in _rows_of(ledger, tables.sources, interface)]
    alerts = _alerts(ledger, interfaces, scope, language)
    tasks = Todo(ledger, config, language, scope, focus).tasks(states, sources, alerts)
    records = Records(workspace, interfaces, scope, run["clock"])
    rows = sorted(days.on(focus), key=lambda day: _WORST_FIRST.index(day.row and day.row["status"]))
    return {
        "run": run,
        "config": config,
        "scope": scope,
        "focus": focus,
        "verdict": _verdict(tasks, rows),
        "tasks": tasks,
        "sources": sorted(
            sources, key=lambda row: (interfaces.index(row["interface"]), row["side"] != "sent", row["name"])
        ),
        "states": sorted(states, key=lambda state: (not state["queued"], state["oldest"] or 0)),
        "rows": rows,
        "calendar": days,
        "kinds": records.kinds(),
        "queue": records.queue(),
        "booked_anyway": records.booked_anyway(scope.first_day or focus, last),
        "alerts": alerts[:_MOST_ALERTS],
        "alert_count": len(alerts),
        "unassigned": _unassigned(config, interfaces),
        "changes": changes(ledger, interfaces, run["clock"]),
    }


def _verdict(tasks: list[Task], rows: list[DayView]) -> str:
    if tasks:
        return "incomplete" if tasks[0].rank == BLIND else "difference"
    statuses = {day.row["status"] for day in rows if day.row}
    return "idle" if statuses <= {DayStatus.IDLE} else "pending" if DayStatus.PENDING in statuses else "ok"


def _unassigned(config: Config, interfaces: list[Interface]) -> dict[str, list[str]]:
    """The interfaces that lack an owner, a deputy or a deadline, by what they lack."""
    lacking: dict[str, list[str]] = {}
    for interface in interfaces:
        if gaps := ", ".join(name for name, value in config.duty(interface) if value is None):
            lacking.setdefault(gaps, []).append(interface.label)
    return lacking


def _rows_of(
    ledger: sa.Connection, table: sa.Table, interface: Interface, *conditions: sa.ColumnElement[bool]
) -> list[Row]:
    rows = fetch(ledger, sa.select(table).where(table.c.interface_id == interface.id, *conditions))
    return [row | {"interface": interface} for row in rows]


def _state(ledger: sa.Connection, interface: Interface) -> Row:
    stored = fetch_one(ledger, sa.select(tables.interfaces).where(tables.interfaces.c.id == interface.id))
    count, oldest = ledger.execute(queued(interface, sa.func.count(), sa.func.min(tables.queue.c.first_at))).one()
    pending = ledger.scalar(
        sa.select(sa.func.sum(tables.days.c.pending)).where(tables.days.c.interface_id == interface.id)
    )
    return (stored or {}) | {"interface": interface, "queued": count, "oldest": oldest, "pending": int(pending or 0)}


def _alerts(ledger: sa.Connection, interfaces: list[Interface], scope: Filter, language: Language) -> list[Row]:
    table = tables.alerts
    conditions = [table.c.state == OPEN]
    if scope.first_day or scope.last_day:
        conditions.append(table.c.subject.between(str(scope.first_day or date.min), str(scope.last_day or date.max)))
    alerts = [alert for interface in interfaces for alert in _rows_of(ledger, table, interface, *conditions)]
    for alert in alerts:
        values = alert["wording"]["values"]
        alert["text"] = language.say(alert["wording"]["text"], **values)
        alert["error_type"] = values.get("error_type")
    return sorted(alerts, key=lambda alert: (alert["raised_at"], alert["rule"], alert["subject"]), reverse=True)
