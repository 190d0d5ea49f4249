"""Each source's state after its last reading."""

from collections.abc import Sequence

import sqlalchemy as sa

from recon.ledger.records import all_records, as_stored
from recon.ledger.rows import OWNER
from recon.ledger.tables import sources
from recon.model.run import SourceStatus

_STATUSES = sa.select(sources).where(sources.c.interface_id == OWNER).order_by(sources.c.side.desc(), sources.c.name)
_DELETE, _INSERT = sources.delete().where(sources.c.interface_id == OWNER), sources.insert()


def replace(connection: sa.Connection, interface_id: str, statuses: Sequence[SourceStatus]) -> None:
    connection.execute(_DELETE, {"owner": interface_id})
    connection.execute(_INSERT, as_stored(statuses))


def statuses(connection: sa.Connection, interface_id: str) -> list[SourceStatus]:
    """The sent side first."""
    return all_records(connection, SourceStatus, _STATUSES, owner=interface_id)
