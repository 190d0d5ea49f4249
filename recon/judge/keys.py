"""Enters key findings and the queue in the ledger."""

from collections.abc import Iterator
from datetime import date
from functools import cache
from typing import Any

import pyarrow as pa
import sqlalchemy as sa

from recon.config.settings import Interface
from recon.ledger import findings as ledger_findings
from recon.ledger.findings import CLOSED, Columns, Moment
from recon.ledger.rows import on_days, upsert_columns
from recon.ledger.tables import findings, queue
from recon.match.matching import Matched
from recon.model.clock import day_end
from recon.model.vocabulary import Kind
from recon.retry.answers import problem
from recon.retry.rules import cause_of
from recon.support.duck import Duck, identifier, literal
from recon.workspace import Workspace


def record_findings(
    workspace: Workspace, interface: Interface, moment: Moment, days: set[date], matched: Matched, held: pa.Table
) -> None:
    spared = _still_closed(workspace, interface, matched, held)
    judged = on_days(findings.c.day, days) & (findings.c.kind != Kind.UNREADABLE.value) & ~findings.c.pruned
    found = _as_stored(workspace.duck, matched.findings, interface.id, "kind")
    ledger_findings.record(workspace.ledger, interface.id, moment, found, judged, spared)


def _still_closed(workspace: Workspace, interface: Interface, matched: Matched, held: pa.Table) -> set[str]:
    """A decision outlasts a time without verdict: before a message is missing, or while a bad line holds its key."""
    own = findings.c.interface_id == interface.id, findings.c.state == CLOSED
    closed = workspace.ledger.execute(sa.select(findings.c.id, findings.c.kind, findings.c.key).where(*own)).all()
    waiting, undecided = (set(table["key"].to_pylist() if closed else ()) for table in (matched.queue, held))
    return {each for each, kind, key in closed if key in undecided or (kind == Kind.MISSING and key in waiting)}


def record_queue(workspace: Workspace, interface: Interface, days: set[date], matched: Matched) -> None:
    config, ledger = workspace.config, workspace.ledger
    ledger.execute(queue.delete().where(queue.c.interface_id == interface.id, on_days(queue.c.day, days)))
    work, cause = config.work_time(interface), cache(lambda *answer: cause_of(interface.retry, *answer).value)

    def entered(failed_at: int | None, date_alone: bool, first_at: int, day: str) -> int:
        sent = day_end(date.fromisoformat(day), config.zone) if date_alone else first_at
        return failed_at or work.after(sent, interface.grace)

    for columns in _as_stored(workspace.duck, matched.queue, interface.id, literal(Kind.MISSING)):
        answers = (columns[name] for name in ("receiver_outcome", "outcome", "code", "maybe_applied"))
        times = columns.pop("failed_at"), columns.pop("date_alone"), columns["first_at"], columns["day"]
        derived: Columns = {
            "interface_id": [interface.id] * len(columns["id"]),
            "error_type": [(details := error and problem(error)) and details.type for error in columns["error"]],
            "cause": list(map(cause, *answers)),
            "entered_at": list(map(entered, *times)),
        }
        upsert_columns(ledger, queue, columns | derived)


def _as_stored(duck: Duck, rows: pa.Table, interface_id: str, kind: str) -> Iterator[Columns]:
    """`finding_id` and `decimal_text` for whole columns. In the order of the ids, the ledger's index grows fastest."""
    if not len(rows):
        return
    columns = [f"left(sha256(concat_ws(chr(0), {literal(interface_id)}, {kind}, key)), 16) as id"]
    for field in rows.schema:
        name = text = identifier(field.name)
        if pa.types.is_decimal(field.type):
            text = f"regexp_replace({name}::varchar, '0{{1,6}}$', '')"
        elif pa.types.is_date(field.type):
            text = f"{name}::varchar"
        columns.append(f"{text} as {name}")
    duck.register("results", rows)
    for batch in duck.batches(f"select {', '.join(columns)} from results order by id"):
        yield {name: _listed(batch[name]) for name in batch.column_names}


def _listed(column: pa.Array) -> list[Any]:
    if column.null_count == len(column):
        return [None] * len(column)
    quick = pa.types.is_string(column.type) or not column.null_count
    return list(column.to_numpy(zero_copy_only=False).tolist() if quick else column.to_pylist())
