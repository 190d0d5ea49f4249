"""Loads and saves the archive's catalog, and each source's state after its last reading."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

import sqlalchemy as sa

from recon.archive.catalog import COUNTED, Catalog, Entry, EventSet, FailedFile, FileState, LogFile, Segment
from recon.ledger.rows import OWNER, Query, all_records, as_stored, chunks, upsert
from recon.ledger.tables import event_sets, files, gaps, readings, segments, sources
from recon.model.decision import TracedReading
from recon.model.finding import Gap
from recon.model.run import SourceStatus
from recon.model.vocabulary import SourceState

_HAS_FAILED = files.c.state.in_([FileState.FAILED.value, FileState.MENDED.value, FileState.DISMISSED.value])


def _owned(table: sa.Table) -> Query:
    return sa.select(table).where(table.c.interface_id == OWNER).order_by(table.c.id)


_ENTRIES: dict[type[Entry], Query] = {
    LogFile: _owned(files).where(~_HAS_FAILED),
    FailedFile: _owned(files).where(_HAS_FAILED),
    EventSet: _owned(event_sets),
    Segment: _owned(segments),
    Gap: _owned(gaps),
}


def load(connection: sa.Connection, interface_id: str) -> Catalog:
    stored = (all_records(connection, kind, query, owner=interface_id) for kind, query in _ENTRIES.items())
    return Catalog(interface_id, chain.from_iterable(stored))


def save(connection: sa.Connection, catalog: Catalog) -> None:
    """Writes what differs from the stored catalog."""
    catalog.forget_unused_segments()
    stored = load(connection, catalog.interface_id)
    owner = {"interface_id": catalog.interface_id}

    def write(table: sa.Table, before: Mapping[Any, object], now: Mapping[Any, object]) -> None:
        for gone in chunks(before.keys() - now.keys()):
            connection.execute(table.delete().where(table.c.id.in_(gone)))
        upsert(connection, table, [as_stored(each) | owner for key, each in now.items() if each != before.get(key)])

    write(files, stored.files, catalog.files)
    write(files, stored.failed_files, catalog.failed_files)
    write(event_sets, stored.event_sets, catalog.event_sets)
    write(segments, stored.segments, catalog.segments)
    write(gaps, stored.gaps, catalog.gaps)
    upsert(connection, readings, [as_stored(reading) | owner for reading in catalog.new_readings])


def with_uncounted_days(connection: sa.Connection) -> list[str]:
    """The ids of the interfaces that have dated events whose rows per day are not known."""
    is_uncounted = sa.func.coalesce(sa.cast(event_sets.c.per_day, sa.Text), "{}") == "{}"
    counts = event_sets.c.presence.in_([each.value for each in COUNTED])
    query = sa.select(event_sets.c.interface_id).where(is_uncounted, counts, event_sets.c.first_day.is_not(None))
    return list(connection.scalars(query.distinct()))


def last_file_id(connection: sa.Connection) -> int:
    """Of all interfaces. Later runs give out far higher ones."""
    return connection.scalar(sa.select(sa.func.max(files.c.id))) or 0


def segment_names(connection: sa.Connection) -> set[str]:
    """Of all interfaces."""
    return set(connection.scalars(sa.select(segments.c.id)))


def segment_hashes(connection: sa.Connection) -> dict[str, str]:
    """Of all interfaces, by name."""
    return {row.id: row.sha256 for row in connection.execute(sa.select(segments.c.id, segments.c.sha256))}


_NAMES = sa.select(files.c.id, files.c.name).where(files.c.interface_id == OWNER)


def file_names(connection: sa.Connection, interface_id: str) -> dict[int | None, str]:
    """The last known name of each file, by its id."""
    return {file.id: file.name for file in connection.execute(_NAMES, {"owner": interface_id})}


def readings_since(connection: sa.Connection, interface_id: str, start: int) -> list[TracedReading]:
    """The oldest first."""
    query = sa.select(readings, files.c.side, files.c.is_query).join(files, files.c.id == readings.c.file_id)
    query = query.where(readings.c.interface_id == interface_id, readings.c.clock >= start)
    return all_records(connection, TracedReading, query.order_by(readings.c.id))


_STATUSES = sa.select(sources).where(sources.c.interface_id == OWNER).order_by(sources.c.side.desc(), sources.c.name)
_DELETE, _INSERT = sources.delete().where(sources.c.interface_id == OWNER), sources.insert()


def replace_statuses(connection: sa.Connection, interface_id: str, current: Sequence[SourceStatus]) -> None:
    connection.execute(_DELETE, {"owner": interface_id})
    connection.execute(_INSERT, as_stored(current))


def source_statuses(connection: sa.Connection, interface_id: str) -> list[SourceStatus]:
    """The sent side first."""
    return all_records(connection, SourceStatus, _STATUSES, owner=interface_id)


def has_failed_source(connection: sa.Connection, interface_id: str) -> bool:
    return any(source.state is SourceState.FAILED for source in source_statuses(connection, interface_id))
