"""Which files were read, and when."""

import sqlalchemy as sa

from recon.ledger.records import all_records
from recon.ledger.rows import OWNER
from recon.ledger.tables import files, readings
from recon.model.trail import TracedReading

_NAMES = sa.select(files.c.id, files.c.name).where(files.c.interface_id == OWNER)


def file_names(connection: sa.Connection, interface_id: str) -> dict[int | None, str]:
    """The last known name of each file, by its id."""
    return {file.id: file.name for file in connection.execute(_NAMES, {"owner": interface_id})}


def since(connection: sa.Connection, interface_id: str, start: int) -> list[TracedReading]:
    """The oldest first."""
    query = sa.select(readings, files.c.side, files.c.is_query).join(files, files.c.id == readings.c.file_id)
    query = query.where(readings.c.interface_id == interface_id, readings.c.clock >= start)
    return all_records(connection, TracedReading, query.order_by(readings.c.id))
