"""The stored queue, with what to do about each message."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import sqlalchemy as sa

from recon.config.settings import Interface
from recon.ledger import decisions as ledger_decisions
from recon.ledger import interfaces as ledger_interfaces
from recon.ledger import queue as ledger_queue
from recon.ledger import resends
from recon.ledger.findings import CLOSED, OPEN
from recon.ledger.records import from_json
from recon.ledger.rows import Query, fetch, stream
from recon.ledger.tables import decisions, findings, interfaces, polls, queue
from recon.model.message import WHOLE_QUEUE, AdvisedMessage, MessageFilter, Poll, QueuedMessage, Step
from recon.model.vocabulary import Kind, Row
from recon.retry.rules import Circumstances, next_step


def circumstances(ledger: sa.Connection, interface: Interface, clock: int) -> Circumstances:
    disproved = resends.repeat_booked_twice(ledger, interface.id) is not None
    return Circumstances(interface.retry, clock, disproved)


def advised_messages(
    ledger: sa.Connection, interface: Interface, wanted: MessageFilter = WHOLE_QUEUE, clock: int | None = None
) -> Iterator[AdvisedMessage]:
    """The oldest first. Without a `clock`, the advice is as of the last run that saw every source."""
    state = ledger_interfaces.state_of(ledger, interface.id)
    if state is None or state.complete_clock is None:
        return  # only such a run fills the queue
    known = circumstances(ledger, interface, clock or state.complete_clock)
    last_polls = resends.last_polls(ledger, interface.id)
    confirmations = ledger_decisions.confirmations_of(ledger, interface.id)
    confirmed_attempts = {(each.subject, each.attempts, each.last_at) for each in confirmations}
    for message in ledger_queue.messages_of(ledger, interface.id, wanted):
        last_poll = last_polls.get(message.id)
        # A later attempt voids a confirmation.
        confirmed = (message.id, message.attempts, message.last_at) in confirmed_attempts
        yield AdvisedMessage(message, next_step(message, known, confirmed, last_poll), last_poll, confirmed)


def queued(interface: Interface, *columns: Any) -> Query:
    """Selects from the interface's queue, less what a person has closed."""
    closed = sa.select(findings.c.id).where(findings.c.interface_id == interface.id, findings.c.state == CLOSED)
    return sa.select(*columns).select_from(queue).where(queue.c.interface_id == interface.id, queue.c.id.not_in(closed))


def disproof(connection: sa.Connection, interface: Interface) -> str | None:
    """A key that was sent more than once and is an open duplicate."""
    conditions = findings.c.state == OPEN, findings.c.kind == Kind.DUPLICATE.value, findings.c.attempts > 1
    query = sa.select(sa.func.min(findings.c.key)).where(findings.c.interface_id == interface.id, *conditions)
    key: str | None = connection.scalar(query)
    return key


class Queue:
    """Without a `clock`, it is as of the last run that saw every source."""

    def __init__(self, connection: sa.Connection, interface: Interface, clock: int | None = None) -> None:
        self._connection, self._interface = connection, interface
        clock = clock or connection.scalar(sa.select(interfaces.c.sighted_clock).where(interfaces.c.id == interface.id))
        self.disproof = disproof(connection, interface)
        self.known = Circumstances(interface.retry, clock or 0, self.disproof is not None)
        confirmations = sa.select(decisions.c.subject, decisions.c.attempts, decisions.c.last_at)
        self._confirmed = set(map(tuple, connection.execute(confirmations.where(decisions.c.action == "confirm"))))
        asked = sa.select(polls).where(polls.c.message_id.in_(queued(interface, queue.c.id))).order_by(polls.c.id)
        self._polls = {poll["message_id"]: poll for poll in fetch(connection, asked)}

    def messages(self, *conditions: sa.ColumnElement[bool], limit: int | None = None) -> Iterator[Row]:
        """Oldest first."""
        query = queued(self._interface, queue).where(*conditions).order_by(queue.c.first_at, queue.c.id).limit(limit)
        for message in stream(self._connection, query):
            poll = self._polls.get(message["id"], {})
            message["polled_at"], message["poll"] = poll.get("at"), poll.get("result")
            # A later attempt voids a confirmation.
            message["confirmed"] = (message["id"], message["attempts"], message["last_at"]) in self._confirmed
            yield message | asdict(self.step(message, self.known))

    def step(self, row: Row, known: Circumstances) -> Step:
        poll = self._polls.get(row["id"])
        message = from_json(QueuedMessage, {name: cell for name, cell in row.items() if cell is not None})
        return next_step(message, known, row["confirmed"], from_json(Poll, poll) if poll else None)
