"""What `recon prune` asks of the ledger, and changes in it."""

from collections.abc import Iterable

import sqlalchemy as sa

from recon.ledger.queue import queued
from recon.ledger.rows import chunks
from recon.ledger.tables import findings, queue, resends
from recon.model.vocabulary import FindingState, Kind


def needed_keys(connection: sa.Connection, interface_id: str) -> list[str]:
    """Those with an open finding, or in the queue."""
    is_open = findings.c.interface_id == interface_id, findings.c.state == FindingState.OPEN.value
    keys = connection.scalars(sa.union(sa.select(findings.c.key).where(*is_open), queued(interface_id, queue.c.key)))
    return [key for key in keys if key]


def stored_keys(connection: sa.Connection, interface_id: str) -> list[str]:
    """Every key that `forget` could concern."""
    queries = (
        sa.select(table.c.key).where(table.c.interface_id == interface_id) for table in (findings, queue, resends)
    )
    return [key for key in connection.scalars(sa.union(*queries)) if key]


def forget(connection: sa.Connection, interface_id: str, keys: Iterable[str]) -> None:
    """Their findings stay, marked as pruned."""
    for chunk in chunks(keys):
        for table in (queue, resends):
            connection.execute(table.delete().where(table.c.interface_id == interface_id, table.c.key.in_(chunk)))
        about_keys = findings.c.key.in_(chunk), findings.c.kind != Kind.UNREADABLE.value
        connection.execute(
            findings.update().where(findings.c.interface_id == interface_id, *about_keys).values(pruned=True)
        )
