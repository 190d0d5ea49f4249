"""Why each message is in the queue, and since when."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recon.config.settings import Config, Interface
from recon.model.clock import day_end
from recon.retry.rules import cause_of, problem
from recon.support.arrays import each_distinct


def with_causes(config: Config, interface: Interface, rows: pa.Table) -> pa.Table:
    """Adds to the rows of the queue what follows from the retry rules."""
    further = {
        "error_type": each_distinct(rows["error"].combine_chunks(), _error_type, pa.string()),
        "cause": _causes(interface, rows),
        "entered_at": _entry_times(config, interface, rows),
    }
    messages = rows.drop_columns(["failed_at", "date_alone"])
    for name, column in further.items():
        messages = messages.append_column(name, column)
    return messages


def _error_type(error: str) -> str | None:
    details = problem(error)
    return details.type if details else None


def _causes(interface: Interface, rows: pa.Table) -> pa.Array:
    """The rule is asked once for each distinct answer."""
    answers = rows.select(["receiver_outcome", "outcome", "code", "maybe_applied"])
    numbers = np.zeros(len(rows), np.int64)
    for column in answers.columns:
        encoded = pc.dictionary_encode(column.combine_chunks(), null_encoding="encode")
        numbers = numbers * len(encoded.dictionary) + encoded.indices.to_numpy()
    _, firsts, places = np.unique(numbers, return_index=True, return_inverse=True)
    causes = [cause_of(interface.retry, **answer).value for answer in answers.take(firsts).to_pylist()]
    return pa.array(causes, pa.string()).take(places)


def _entry_times(config: Config, interface: Interface, rows: pa.Table) -> pa.ChunkedArray:
    """When each failed or, if it did not, became overdue."""
    work = config.work_time(interface)
    day_ends = each_distinct(rows["day"].combine_chunks(), lambda day: day_end(day, config.zone), pa.int64())
    sent_at = pc.if_else(rows["date_alone"].fill_null(False), day_ends, rows["first_at"])
    due_at = pc.coalesce(rows["due_at"], sent_at).combine_chunks()
    overdue_at = each_distinct(due_at, lambda instant: work.after(instant, interface.grace), pa.int64())
    return pc.coalesce(rows["failed_at"], overdue_at)
