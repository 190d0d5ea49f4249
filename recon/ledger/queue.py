"""The messages that were sent and are not booked."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import sqlalchemy as sa

from recon.ledger.filters import with_key, within_times
from recon.ledger.records import all_records, each_record
from recon.ledger.rows import OWNER, Query
from recon.ledger.tables import QUEUE_ORDER, findings, queue
from recon.model.message import WHOLE_QUEUE, MessageFilter, MessageGroup, QueuedMessage
from recon.model.vocabulary import FindingState


@dataclass(frozen=True, kw_only=True)
class TimedGroup(MessageGroup):
    entry_times: str  # when each message entered the queue, with commas between them: there may be a million


def queued(interface_id: str | sa.BindParameter[str], *columns: Any, by_id: bool = False) -> Query:
    """Selects from an interface's queue, less what a person has closed. For the ledger's own modules."""
    is_closed = findings.c.state == FindingState.CLOSED.value
    closed = sa.select(findings.c.id).where(findings.c.interface_id == interface_id, is_closed)
    still_due = ~closed.exists() | queue.c.id.not_in(closed)  # the first spares reading a million ids
    owner = queue.c.interface_id + "" if by_id else queue.c.interface_id  # or SQLite would go through the whole queue
    return sa.select(*columns).select_from(queue).where(owner == interface_id, still_due)


def messages_of(
    connection: sa.Connection, interface_id: str, wanted: MessageFilter = WHOLE_QUEUE
) -> Iterator[QueuedMessage]:
    """The oldest first."""
    query = _oldest_first(by_id=wanted.ids is not None).where(*_conditions(wanted)).limit(wanted.limit)
    return each_record(connection, QueuedMessage, query, owner=interface_id)


@cache
def _oldest_first(by_id: bool) -> Query:
    return queued(OWNER, queue, by_id=by_id).order_by(queue.c.first_at, queue.c.id)


def length_of(connection: sa.Connection, interface_id: str) -> int:
    return int(connection.execute(queued(interface_id, sa.func.count())).scalar_one())


def groups_of(connection: sa.Connection, interface_id: str) -> list[MessageGroup]:
    """A few rows a day, however long the queue is."""
    return all_records(connection, MessageGroup, _grouped(timed=False), owner=interface_id)


def timed_groups_of(connection: sa.Connection, interface_id: str) -> list[TimedGroup]:
    return all_records(connection, TimedGroup, _grouped(timed=True), owner=interface_id)


@cache
def _grouped(timed: bool) -> Query:
    query = queued(
        OWNER,
        *QUEUE_ORDER,
        sa.func.count().label("messages"),
        sa.func.min(queue.c.first_at).label("first_at"),
        sa.func.min(queue.c.entered_at).label("entered_at"),
    )
    if timed:
        times = sa.func.aggregate_strings(sa.cast(queue.c.entered_at, sa.Text), ",")
        query = query.add_columns(times.label("entry_times"))
    return query.group_by(*QUEUE_ORDER).order_by(*QUEUE_ORDER)


def _conditions(wanted: MessageFilter) -> Iterator[sa.ColumnElement[bool]]:
    if wanted.ids is not None:
        yield queue.c.id.in_(list(wanted.ids))
    if wanted.first_day:
        yield queue.c.day >= wanted.first_day.isoformat()
    if wanted.last_day:
        yield queue.c.day <= wanted.last_day.isoformat()
    yield from within_times(queue.c.first_at, wanted.since, wanted.until)
    if wanted.causes is not None:
        yield queue.c.cause.in_([cause.value for cause in wanted.causes])
    if wanted.shown_key is not None:
        yield from with_key(queue.c.key, wanted.shown_key, wanted.keys or ())
    elif wanted.keys is not None:
        yield queue.c.key.in_(list(wanted.keys))
