"""Completes the rows of sql/results/queue.sql to queued messages, and stores them."""

from collections.abc import Collection
from datetime import date
from functools import cache

import pyarrow as pa
import sqlalchemy as sa

from recon.config.settings import Config, Interface
from recon.ledger import results
from recon.model.clock import day_end
from recon.model.ids import finding_id
from recon.model.vocabulary import Kind
from recon.read.parse.columns import each_distinct
from recon.retry.answers import problem
from recon.retry.rules import cause_of


def store_queue(
    ledger: sa.Connection, config: Config, interface: Interface, rows: pa.Table, days: Collection[date]
) -> None:
    interface_id = interface.id
    if "kind" not in rows.column_names:  # only a state can be outdated
        rows = rows.append_column("kind", pa.repeat(Kind.MISSING.value, len(rows)))
    subjects = zip(rows["kind"].to_numpy(), rows["key"].to_numpy(), strict=True)
    further = {
        "id": pa.array([finding_id(interface_id, kind, key) for kind, key in subjects], pa.string()),
        "error_type": each_distinct(rows["error"].combine_chunks(), _error_type, pa.string()),
        "cause": _causes(interface, rows),
        "entered_at": _entry_times(config, interface, rows),
    }
    messages = rows.drop_columns(["kind", "failed_at", "date_alone"])
    for name, column in further.items():
        messages = messages.append_column(name, column)
    results.replace_queue(ledger, interface_id, messages, days)


def _error_type(error: str) -> str | None:
    details = problem(error)
    return details.type if details else None


def _causes(interface: Interface, rows: pa.Table) -> pa.Array:
    cause = cache(lambda *answer: cause_of(interface.retry, *answer).value)
    answers = (rows[name].to_pylist() for name in ("receiver_outcome", "outcome", "code", "maybe_applied"))
    return pa.array(map(cause, *answers), pa.string())


def _entry_times(config: Config, interface: Interface, rows: pa.Table) -> pa.Array:
    work, zone = config.work_time(interface), config.zone

    def entered(failed_at: int | None, date_alone: bool, first_at: int, day: date) -> int:
        return failed_at or work.after(day_end(day, zone) if date_alone else first_at, interface.grace)

    times = (rows[name].to_pylist() for name in ("failed_at", "date_alone", "first_at"))
    return pa.array(map(entered, *times, rows["day"].to_numpy().tolist()), pa.int64())
