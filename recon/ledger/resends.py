"""What `recon resend` has sent and asked, and what the findings say against sending."""

from collections.abc import Collection

import sqlalchemy as sa

from recon.ledger.queue import queued
from recon.ledger.records import all_records, as_stored, each_record
from recon.ledger.rows import OWNER
from recon.ledger.tables import findings, polls, queue, resends
from recon.model.keys import state_subject
from recon.model.message import Poll, QueuedMessage, ResentAttempt
from recon.model.vocabulary import FindingState, Kind

_ATTEMPTS = sa.select(resends).where(resends.c.interface_id == OWNER).order_by(resends.c.id)
_POLLS = sa.select(polls).where(polls.c.message_id.in_(queued(OWNER, queue.c.id))).order_by(polls.c.id)
_BOOKED_TWICE = sa.select(sa.func.min(findings.c.key)).where(
    findings.c.interface_id == OWNER,
    findings.c.state == FindingState.OPEN.value,
    findings.c.kind == Kind.DUPLICATE.value,
    findings.c.attempts > 1,
)


def attempts_of(connection: sa.Connection, interface_id: str) -> list[ResentAttempt]:
    """The oldest first."""
    return all_records(connection, ResentAttempt, _ATTEMPTS, owner=interface_id)


def newest_id(connection: sa.Connection, interface_id: str, until: int) -> int:
    """Of the attempts made by the instant `until`. Ids count from 1, so 0 is before them all."""
    query = sa.select(sa.func.max(resends.c.id)).where(resends.c.interface_id == interface_id, resends.c.at <= until)
    return connection.scalar(query) or 0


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
    """A key that was sent more than once and is an open duplicate. It disproves that repeats are safe."""
    key: str | None = connection.scalar(_BOOKED_TWICE, {"owner": interface_id})
    return key


def called_off_outside(connection: sa.Connection, interface_ids: Collection[str]) -> set[tuple[str, int]]:
    """The key and first attempt of each message that a person has closed in any other interface than these."""
    query = sa.select(findings.c.key, findings.c.first_at).where(
        findings.c.interface_id.not_in(list(interface_ids)),
        findings.c.state == FindingState.CLOSED.value,
        findings.c.kind.in_([Kind.MISSING.value, Kind.OUTDATED.value]),
    )
    return {(key, first_at) for key, first_at in connection.execute(query)}
