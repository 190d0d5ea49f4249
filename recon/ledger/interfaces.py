"""How far each interface has been judged."""

import sqlalchemy as sa

from recon.ledger.records import all_records, as_stored, first_record
from recon.ledger.rows import upsert
from recon.ledger.tables import interfaces
from recon.model.run import InterfaceState


def state_of(connection: sa.Connection, interface_id: str) -> InterfaceState | None:
    """Nothing before its first run."""
    return first_record(connection, InterfaceState, sa.select(interfaces).where(interfaces.c.id == interface_id))


def all_states(connection: sa.Connection) -> list[InterfaceState]:
    """Also of those that are no longer configured."""
    return all_records(connection, InterfaceState, sa.select(interfaces))


def save(connection: sa.Connection, state: InterfaceState) -> None:
    upsert(connection, interfaces, [as_stored(state)])
