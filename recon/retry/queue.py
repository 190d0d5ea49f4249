"""The stored queue, with what to do about each message."""

from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa

from recon.config.settings import Interface
from recon.ledger.findings import CLOSED, OPEN
from recon.ledger.rows import Query, fetch, stream
from recon.ledger.tables import decisions, findings, interfaces, polls, queue
from recon.model.vocabulary import Kind, Row
from recon.retry.rules import Circumstances, next_step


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
            yield message | next_step(message, self.known)._asdict()
