"""Enters key findings and the queue in the ledger."""

from collections.abc import Iterator
from datetime import date
from functools import cache, partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy as sa

from recon.clock import day_end
from recon.config.settings import Config, Interface
from recon.ledger import findings as ledger_findings
from recon.ledger.findings import Moment, finding_id
from recon.ledger.rows import chunks, upsert_plain
from recon.ledger.tables import findings, queue
from recon.model import Kind, decimal_text
from recon.normalise.columns import each_distinct
from recon.retry.answers import problem
from recon.retry.rules import cause_of

_BATCH = 50_000
_ONLY_FOR_DERIVING = ("failed_at", "date_alone", "idempotency_key", "written_key")


def on_days(column: sa.Column[Any], days: set[date]) -> sa.ColumnElement[bool]:
    """As runs of consecutive days, since a first run may cover thousands."""
    ordinals = sorted(day.toordinal() for day in days)
    firsts = [day for day in ordinals if date.fromordinal(day - 1) not in days]
    lasts = [day for day in ordinals if date.fromordinal(day + 1) not in days]
    if len(firsts) > 100:
        return column.in_([day.isoformat() for day in days])
    spans = zip(map(date.fromordinal, firsts), map(date.fromordinal, lasts), strict=True)
    return sa.or_(sa.false(), *(column.between(first.isoformat(), last.isoformat()) for first, last in spans))


def record_findings(
    connection: sa.Connection, interface: Interface, moment: Moment, days: set[date], found: pa.Table, queued: pa.Table
) -> None:
    def rows() -> Iterator[tuple[Any, ...]]:
        for batch in found.to_batches(_BATCH):
            columns = _plain(batch)
            ids = map(partial(finding_id, interface.id), columns["kind"], columns["key"])
            yield from zip(ids, *columns.values(), strict=True)

    # A message that a person took out of the queue before it was missing stays closed while it is unbooked.
    closed = ledger_findings.closed_ids(connection, interface.id, Kind.MISSING)
    waiting = {finding_id(interface.id, Kind.MISSING, key) for key in queued["key"].to_pylist()} if closed else set()
    judged = on_days(findings.c.day, days) & (findings.c.kind != Kind.UNREADABLE.value) & ~findings.c.pruned
    names = ["id", *found.column_names]
    ledger_findings.record(connection, interface.id, moment, names, rows(), judged, (closed & waiting).__contains__)


def record_queue(
    connection: sa.Connection, config: Config, interface: Interface, days: set[date], found: pa.Table
) -> None:
    connection.execute(queue.delete().where(queue.c.interface_id == interface.id, on_days(queue.c.day, days)))
    work, cause = config.work_time(interface), cache(partial(cause_of, policy=interface.retry))

    def entered(failed_at: int | None, first_at: int, date_alone: bool, day: str) -> int:
        return failed_at or work.after(
            day_end(date.fromisoformat(day), config.zone) if date_alone else first_at, interface.grace
        )

    for batch in found.to_batches(_BATCH):
        columns = _plain(batch)
        derived = {
            "id": [finding_id(interface.id, Kind.MISSING, key) for key in columns["key"]],
            "interface_id": [interface.id] * len(batch),
            "wire_key": pc.coalesce(batch["idempotency_key"], batch["written_key"]).to_pylist(),
            "error_type": [details.type if (details := problem(error)) else None for error in columns["error"]],
            "cause": map(
                str, map(cause, *(columns[name] for name in ("receiver_outcome", "outcome", "code", "maybe_applied")))
            ),
            "entered_at": map(entered, *(columns[name] for name in ("failed_at", "first_at", "date_alone", "day"))),
        }
        stored = derived | {name: values for name, values in columns.items() if name not in _ONLY_FOR_DERIVING}
        for chunk in chunks(zip(*stored.values(), strict=True)):
            upsert_plain(connection, queue, list(stored), chunk)


def _plain(batch: pa.RecordBatch) -> dict[str, list[Any]]:
    """Columns as the ledger stores them: days and values as text."""
    columns = {}
    for name, column in zip(batch.column_names, batch.columns, strict=True):
        if column.null_count == len(column):
            columns[name] = [None] * len(column)
            continue
        if pa.types.is_decimal(column.type):
            column = each_distinct(column, decimal_text, pa.string())
        elif pa.types.is_date(column.type):
            column = column.cast(pa.string())
        quick = pa.types.is_string(column.type) or not column.null_count
        columns[name] = column.to_numpy(zero_copy_only=False).tolist() if quick else column.to_pylist()
    return columns
