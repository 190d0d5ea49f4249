"""What `recon prune` asks of the ledger, and changes in it."""

from collections.abc import Iterable

import sqlalchemy as sa

from recon.ledger.queue import queued
from recon.ledger.rows import chunks
from recon.ledger.tables import decisions, findings, queue, resends
from recon.model.decision import DecisionKind
from recon.model.vocabulary import FindingState, Kind


def needed_keys(connection: sa.Connection, interface_id: str) -> list[str]:
    """The subjects with an open finding, in the queue, or ever paired by hand."""
    is_open = findings.c.interface_id == interface_id, findings.c.state == FindingState.OPEN.value
    is_pair = decisions.c.interface_id == interface_id, decisions.c.action == DecisionKind.PAIR.value
    queries = sa.select(findings.c.key).where(*is_open), sa.select(decisions.c.subject).where(*is_pair)
    return [key for key in connection.scalars(sa.union(*queries, queued(interface_id, queue.c.key))) if key]


def stored_keys(connection: sa.Connection, interface_id: str) -> list[str]:
    """Every subject that `forget` could concern."""
    queries = (sa.select(table.c.key).where(table.c.interface_id == interface_id) for table in (findings, queue))
    return [key for key in connection.scalars(sa.union(*queries)) if key]


def forget(connection: sa.Connection, interface_id: str, subjects: Iterable[str], resend_ids: Iterable[int]) -> None:
    """Their findings stay, marked as pruned."""
    for ids in chunks(resend_ids):
        connection.execute(resends.delete().where(resends.c.id.in_(ids)))
    for chunk in chunks(subjects):
        connection.execute(queue.delete().where(queue.c.interface_id == interface_id, queue.c.key.in_(chunk)))
        about_keys = findings.c.key.in_(chunk), findings.c.kind != Kind.UNREADABLE.value
        connection.execute(
            findings.update().where(findings.c.interface_id == interface_id, *about_keys).values(pruned=True)
        )
