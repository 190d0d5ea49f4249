"""The messages that were sent and are not booked, and what `recon resend` has done about them."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import sqlalchemy as sa

from recon.ledger.filters import in_incident, with_key, within_times
from recon.ledger.rows import OWNER, Query, all_records, as_stored, chunks, each_record
from recon.ledger.tables import QUEUE_ORDER, disproofs, findings, polls, queue, resends
from recon.model.keys import logged_key, state_subject
from recon.model.queue import WHOLE_QUEUE, MessageFilter, MessageGroup, Poll, QueuedMessage, ResentAttempt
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


def groups_of(connection: sa.Connection, interface_id: str, wanted: MessageFilter = WHOLE_QUEUE) -> list[MessageGroup]:
    """A few rows a day, however long the queue is."""
    query = _grouped(timed=False).where(*_conditions(wanted))
    return all_records(connection, MessageGroup, query, owner=interface_id)


def timed_groups_of(connection: sa.Connection, interface_id: str) -> list[TimedGroup]:
    return all_records(connection, TimedGroup, _grouped(timed=True), owner=interface_id)


@cache
def _grouped(timed: bool) -> Query:
    query = queued(
        OWNER,
        *QUEUE_ORDER,
        sa.func.count().label("messages"),
        sa.func.min(queue.c.first_at).label("first_at"),
        sa.func.min(sa.func.coalesce(queue.c.due_at, queue.c.first_at)).label("due_at"),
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
    if wanted.incident is not None:
        yield sa.exists().where(findings.c.id == queue.c.id, *in_incident(wanted.incident))
    if wanted.causes is not None:
        yield queue.c.cause.in_([cause.value for cause in wanted.causes])
    if wanted.shown_key is not None:
        yield from with_key(queue.c.key, wanted.shown_key, wanted.keys or ())
    elif wanted.keys is not None:
        yield queue.c.key.in_(list(wanted.keys))


# What `recon resend` has sent and asked, and what speaks against sending.

_ATTEMPTS = sa.select(resends).where(resends.c.interface_id == OWNER).order_by(resends.c.id)
_POLLS = sa.select(polls).where(polls.c.message_id.in_(queued(OWNER, queue.c.id))).order_by(polls.c.id)
_DISPROVES = disproofs.c.interface_id == OWNER, ~disproofs.c.lifted
_BOOKED_TWICE = sa.select(sa.func.min(disproofs.c.key)).where(*_DISPROVES)


def resent_attempts(connection: sa.Connection, interface_id: str) -> list[ResentAttempt]:
    """The oldest first."""
    return all_records(connection, ResentAttempt, _ATTEMPTS, owner=interface_id)


def begin_attempt(connection: sa.Connection, message: QueuedMessage, run: int, at: int) -> int:
    """Stores an attempt as unanswered, which is true should recon die while making it. Returns its id."""
    attempt = resends.insert().values(
        interface_id=message.interface_id,
        key=state_subject(message.key, message.first_at) if message.state_key else message.key,
        method=message.method,
        run=run,
        at=at,
        code=0,
        error="recon stopped before the answer was recorded",
    )
    return int(connection.execute(attempt.returning(resends.c.id)).scalar_one())


def finish_attempt(
    connection: sa.Connection, attempt_id: int, code: int, retry_after: str | None, error: str | None
) -> None:
    attempt = resends.update().where(resends.c.id == attempt_id)
    connection.execute(attempt.values(code=code, retry_after=retry_after, error=error))


def add_poll(connection: sa.Connection, poll: Poll) -> None:
    connection.execute(polls.insert(), as_stored(poll))


def last_polls(connection: sa.Connection, interface_id: str) -> dict[str, Poll]:
    """By the id of the queued message."""
    return {poll.message_id: poll for poll in each_record(connection, Poll, _POLLS, owner=interface_id)}


def repeat_booked_twice(connection: sa.Connection, interface_id: str) -> str | None:
    """A key that was sent more than once and booked twice. It disproves that repeats are safe, until that is lifted."""
    key: str | None = connection.scalar(_BOOKED_TWICE, {"owner": interface_id})
    return key


def add_disproofs(connection: sa.Connection, interface_id: str, found: Collection[tuple[str, int]]) -> None:
    """Each is a subject and the time of its last booking too many. One that was lifted stays so."""
    if not found:
        return
    own = sa.select(disproofs.c.key, disproofs.c.booked_at).where(disproofs.c.interface_id == interface_id)
    new = sorted(set(found).difference(map(tuple, connection.execute(own))))
    rows = [{"interface_id": interface_id, "key": key, "booked_at": at, "lifted": False} for key, at in new]
    if rows:
        connection.execute(disproofs.insert(), rows)


def lift_disproofs(connection: sa.Connection, interface_id: str) -> list[str]:
    """Returns their subjects."""
    lift = disproofs.update().where(*_DISPROVES).values(lifted=True).returning(disproofs.c.key)
    return sorted(set(connection.scalars(lift, {"owner": interface_id})))


def attempts_by_beginning(connection: sa.Connection, interface_id: str, since: int) -> dict[tuple[str, int], int]:
    """By the key as logged and the first attempt. Closed messages are among them."""
    query = sa.select(*queue.c["key", "first_at", "attempts"])
    rows = connection.execute(query.where(queue.c.interface_id == interface_id, queue.c.first_at >= since))
    return {(logged_key(key), first_at): attempts for key, first_at, attempts in rows}


def set_called_off(connection: sa.Connection, interface_id: str, ids: Collection[str]) -> None:
    """The interface's other messages are not."""
    marked = queue.c.interface_id == interface_id, queue.c.called_off
    connection.execute(queue.update().where(*marked).values(called_off=False))
    for chunk in chunks(ids):
        connection.execute(queue.update().where(queue.c.id.in_(chunk)).values(called_off=True))
