"""Each source's state after its last reading."""

from collections.abc import Sequence

import sqlalchemy as sa

from recon.ledger.records import all_records
from recon.ledger.rows import fetch, upsert
from recon.ledger.tables import sources
from recon.model.run import SourceStatus
from recon.model.vocabulary import Row


def last_good_reads(connection: sa.Connection, interface_id: str) -> dict[tuple[str, str], int | None]:
    rows = fetch(connection, sa.select(sources).where(sources.c.interface_id == interface_id))
    return {(row["side"], row["name"]): row["last_good_read"] for row in rows}


def replace(connection: sa.Connection, interface_id: str, rows: Sequence[Row]) -> None:
    connection.execute(sources.delete().where(sources.c.interface_id == interface_id))
    upsert(connection, sources, [row | {"interface_id": interface_id} for row in rows])


def statuses(connection: sa.Connection, interface_id: str) -> list[SourceStatus]:
    """The sent side first."""
    query = sa.select(sources).where(sources.c.interface_id == interface_id)
    return all_records(connection, SourceStatus, query.order_by(sources.c.side.desc(), sources.c.name))
