"""Loads and saves the archive's catalog."""

from copy import copy
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from recon.archive.catalog import Catalog, LogFile, Portion, Segment
from recon.ledger import tables
from recon.ledger.rows import chunks, fetch, upsert

_KINDS: dict[str, type] = {"files": LogFile, "portions": Portion, "segments": Segment}


@dataclass
class StoredCatalog:
    catalog: Catalog
    _saved: dict[str, dict[Any, Any]]

    @classmethod
    def load(cls, connection: sa.Connection, interface_id: str) -> "StoredCatalog":
        catalog = Catalog(interface_id)
        for name, kind in _KINDS.items():
            table = tables.metadata.tables[name]
            columns = [column for column in table.c if column.name != "interface_id"]
            rows = fetch(
                connection, sa.select(*columns).where(table.c.interface_id == interface_id).order_by(table.c.id)
            )
            setattr(catalog, name, {row["id"]: kind(**row) for row in rows})
        return cls(catalog, _snapshot(catalog))

    def save(self, connection: sa.Connection) -> None:
        catalog, owner = self.catalog, {"interface_id": self.catalog.interface_id}
        catalog.forget_unused_segments()
        for name, before in self._saved.items():
            table, entries = tables.metadata.tables[name], getattr(catalog, name)
            for gone in chunks(before.keys() - entries.keys()):
                connection.execute(table.delete().where(table.c.id.in_(gone)))
            upsert(connection, table, [vars(each) | owner for key, each in entries.items() if each != before.get(key)])
        upsert(connection, tables.readings, [vars(reading) | owner for reading in catalog.new_readings])
        catalog.new_readings, self._saved = [], _snapshot(catalog)


def _snapshot(catalog: Catalog) -> dict[str, dict[Any, Any]]:
    # Shallow copies do: lists and tables in the catalog are replaced, not changed in place.
    return {name: {key: copy(entry) for key, entry in getattr(catalog, name).items()} for name in _KINDS}
