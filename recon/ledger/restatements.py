"""The changes that runs have made to the figures of final days."""

from collections.abc import Collection
from datetime import date

import sqlalchemy as sa

from recon.ledger.records import all_records
from recon.ledger.tables import restatements
from recon.model.day import Restatement


def made_since(connection: sa.Connection, interface_ids: Collection[str], since: int) -> list[Restatement]:
    """In the order in which they were made."""
    chosen = restatements.c.interface_id.in_(interface_ids), restatements.c.clock > since
    return all_records(connection, Restatement, sa.select(restatements).where(*chosen).order_by(restatements.c.id))


def of_days(connection: sa.Connection, interface_id: str, first: date, last: date) -> list[Restatement]:
    query = sa.select(restatements).where(*_within(interface_id, first, last))
    return all_records(connection, Restatement, query.order_by(restatements.c.day, restatements.c.id))


def restated_days(connection: sa.Connection, interface_id: str, first: date, last: date) -> set[date]:
    query = sa.select(restatements.c.day).distinct().where(*_within(interface_id, first, last))
    return {date.fromisoformat(day) for day in connection.scalars(query)}


def _within(interface_id: str, first: date, last: date) -> tuple[sa.ColumnElement[bool], ...]:
    return restatements.c.interface_id == interface_id, restatements.c.day.between(str(first), str(last))
