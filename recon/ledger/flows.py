"""The days of flows, and what flows add to findings and daily rows."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from datetime import date

import sqlalchemy as sa

from recon.ledger.findings import IS_UNSEEN, STANDING
from recon.ledger.records import all_records, as_stored
from recon.ledger.rows import on_days, upsert
from recon.ledger.tables import days, findings, flow_days, restatements
from recon.model.day import DayRow, Restatement
from recon.model.finding import Finding
from recon.model.flow import FlowDay
from recon.model.run import Moment
from recon.model.vocabulary import FindingState, Kind

_IS_STUCK = findings.c.kind == Kind.STUCK.value


def days_of(connection: sa.Connection, flow_id: str, first: date = date.min, last: date = date.max) -> list[FlowDay]:
    chosen = flow_days.c.flow_id == flow_id, flow_days.c.day.between(first.isoformat(), last.isoformat())
    return all_records(connection, FlowDay, sa.select(flow_days).where(*chosen).order_by(flow_days.c.day))


def save_days(connection: sa.Connection, rows: Iterable[FlowDay]) -> None:
    upsert(connection, flow_days, [as_stored(row) for row in rows])


def keep_only(connection: sa.Connection, flow_ids: Collection[str]) -> None:
    """The days of any other flow would fall behind its interfaces."""
    connection.execute(flow_days.delete().where(flow_days.c.flow_id.not_in(flow_ids)))


def stuck_findings(connection: sa.Connection, interface_id: str, chosen: Collection[date]) -> list[Finding]:
    """The open and the closed ones of these days. Less those whose events are pruned."""
    own = findings.c.interface_id == interface_id, STANDING, _IS_STUCK, ~findings.c.pruned
    return all_records(connection, Finding, sa.select(findings).where(*own, on_days(findings.c.day, chosen)))


def days_with_open_stuck(connection: sa.Connection, interface_id: str) -> set[date]:
    own = findings.c.interface_id == interface_id, findings.c.state == FindingState.OPEN.value, _IS_STUCK
    return set(map(date.fromisoformat, connection.scalars(sa.select(findings.c.day).distinct().where(*own))))


def key_findings(connection: sa.Connection, interface_id: str, chosen: Collection[date]) -> list[Finding]:
    own = findings.c.interface_id == interface_id, ~IS_UNSEEN, on_days(findings.c.day, chosen)
    return all_records(connection, Finding, sa.select(findings).where(*own))


def set_origins(connection: sa.Connection, origins: Mapping[str, str]) -> None:
    """By the id of the finding."""
    if origins:
        update = findings.update().where(findings.c.id == sa.bindparam("which")).values(origin=sa.bindparam("key_"))
        connection.execute(update, [{"which": id_, "key_": origin} for id_, origin in origins.items()])


def count_stuck(
    connection: sa.Connection, interface_id: str, rows: Iterable[DayRow], final: Collection[date], moment: Moment
) -> None:
    """Brings `stuck` in these rows up to date. The days in `final` keep their old figures as a restatement."""
    query = sa.select(findings.c.day, sa.func.count()).where(
        findings.c.interface_id == interface_id, STANDING, _IS_STUCK
    )
    counts = {date.fromisoformat(day): count for day, count in connection.execute(query.group_by(findings.c.day))}
    for row in rows:
        new = replace(row, stuck=counts.get(row.day, 0))
        if new != row:
            upsert(connection, days, [as_stored(new)])
        if new != row and row.day in final:
            when = {"run": moment.run or 0, "clock": moment.clock}
            restated = Restatement(interface_id=interface_id, day=row.day, was=row.figures, now=new.figures, **when)
            connection.execute(restatements.insert(), [as_stored(restated)])
