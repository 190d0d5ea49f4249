"""Has psycopg give JSON as it is stored, and times that Python cannot hold as text."""

from typing import Any

import psycopg
from psycopg.abc import AdaptContext, Buffer
from psycopg.adapt import Loader
from psycopg.pq import Format

from recon.sources.formats.batch import StoredJson


class _Json(Loader):
    def __init__(self, oid: int, context: AdaptContext | None = None) -> None:
        super().__init__(oid, context)
        self._encoding = self.connection.info.encoding if self.connection else "utf-8"

    def load(self, data: Buffer) -> StoredJson:
        return StoredJson(bytes(data).decode(self._encoding))


class _Time(Loader):
    def __init__(self, oid: int, context: AdaptContext | None = None) -> None:
        super().__init__(oid, context)
        usual: Any = psycopg.adapters.get_loader(oid, Format.TEXT)
        self._usual = usual(oid, context)

    def load(self, data: Buffer) -> Any:
        try:
            return self._usual.load(data)
        except (psycopg.DataError, NotImplementedError):  # infinity, 24:00, a year BC, another IntervalStyle
            return bytes(data).decode()


def register_loaders(connection: Any) -> None:
    for name in ("json", "jsonb"):
        connection.adapters.register_loader(name, _Json)
    for name in ("date", "time", "timetz", "timestamp", "timestamptz", "interval"):
        connection.adapters.register_loader(name, _Time)
