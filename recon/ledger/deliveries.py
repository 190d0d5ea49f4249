"""What each channel has been told."""

from collections.abc import Sequence

import sqlalchemy as sa

from recon.ledger.records import as_stored, each_record
from recon.ledger.rows import upsert
from recon.ledger.tables import channels, deliveries
from recon.model.alert import Receipt


def receipts_of(connection: sa.Connection, channel_id: str) -> set[Receipt]:
    return set(each_record(connection, Receipt, sa.select(deliveries).where(deliveries.c.channel_id == channel_id)))


def add_receipts(connection: sa.Connection, channel_id: str, receipts: Sequence[Receipt], at: int) -> None:
    upsert(connection, deliveries, [as_stored(receipt) | {"channel_id": channel_id, "at": at} for receipt in receipts])


def start_of(connection: sa.Connection, channel_id: str) -> int | None:
    """A channel is told nothing of alerts that were resolved before this instant. A new channel has none yet."""
    since: int | None = connection.scalar(sa.select(channels.c.since).where(channels.c.id == channel_id))
    return since


def add_channel(connection: sa.Connection, channel_id: str, since: int) -> None:
    upsert(connection, channels, [{"id": channel_id, "since": since}])
