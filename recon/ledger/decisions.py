"""What people have decided. Nothing here is ever changed or removed."""

from collections.abc import Iterable

import sqlalchemy as sa

from recon.ledger.records import all_records, as_stored
from recon.ledger.rows import chunks
from recon.ledger.tables import decisions
from recon.model.decision import Decision, DecisionKind


def add(connection: sa.Connection, made: Iterable[Decision]) -> None:
    for chunk in chunks(made):
        connection.execute(decisions.insert(), as_stored(chunk))


def confirmations_of(connection: sa.Connection, interface_id: str) -> list[Decision]:
    confirmations = sa.select(decisions).where(decisions.c.action == DecisionKind.CONFIRM.value)
    return all_records(connection, Decision, confirmations.where(decisions.c.interface_id == interface_id))
