"""An in-memory DuckDB that never downloads anything, behind the few calls that recon needs."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

DuckError = duckdb.Error
OutOfMemory = duckdb.OutOfMemoryException
Parameters = Mapping[str, Any] | None

_SQL_TYPES = {
    pa.string(): "string",
    pa.bool_(): "boolean",
    pa.int8(): "tinyint",
    pa.int16(): "smallint",
    pa.int64(): "bigint",
    pa.date32(): "date",
}
_OFFLINE = {"autoinstall_known_extensions": "false", "autoload_known_extensions": "false"}


def literal(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def parquet_files(paths: Iterable[Path], schema: pa.Schema) -> str:
    """By name and with these types. Left to itself, DuckDB would take the columns of the first file."""
    columns = (
        f"'{column.name}': {{name: '{column.name}', type: '{sql_type(column.type)}', default_value: null}}"
        for column in schema
    )
    # DuckDB takes every path as a glob, and a folder such as `a=b` as a column.
    escaped = ("".join(f"[{char}]" if char in "*?[" else char for char in str(path)) for path in paths)
    options = f"hive_partitioning = false, schema = map {{{', '.join(columns)}}}"
    return f"read_parquet([{', '.join(map(literal, escaped))}], {options})"


def sql_type(kind: pa.DataType) -> str:
    """The name that DuckDB and Spark share."""
    return f"decimal({kind.precision}, {kind.scale})" if pa.types.is_decimal(kind) else _SQL_TYPES[kind]


class Duck:
    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection = connection

    @classmethod
    def open(cls, scratch: Path, memory_limit: str) -> "Duck":
        settings = {"temp_directory": str(scratch / "spill"), "memory_limit": memory_limit}
        # The system caches files already, and with DuckDB's own cache a large grouping runs out of memory sooner.
        settings["enable_external_file_cache"] = "false"
        # A join with up to this many keys skips the row groups that can hold none. A report's evidence has hundreds.
        return cls._connect(settings | {"preserve_insertion_order": "false", "dynamic_or_filter_threshold": "500"})

    @classmethod
    def sealed(cls) -> "Duck":
        """For the configuration's own SQL: no files, and rows stay in order."""
        return cls._connect({"enable_external_access": "false", "threads": "1", "memory_limit": "512MiB"})

    @classmethod
    def _connect(cls, settings: dict[str, str]) -> "Duck":
        duck = cls(duckdb.connect(config={**_OFFLINE, **settings}))
        duck.run("set global TimeZone = 'UTC'")
        duck.run("set enable_progress_bar = false")
        return duck

    def session(self) -> "Duck":
        """The same memory, with temporary tables of its own: one per thread."""
        return Duck(self._connection.cursor())

    def register(self, name: str, table: pa.Table) -> None:
        self._connection.register(name, table)

    def run(self, sql: str, parameters: Parameters = None) -> list[tuple[Any, ...]]:
        return self._connection.execute(sql, parameters).fetchall()

    def one(self, sql: str, parameters: Parameters = None) -> Any:
        return self.run(sql, parameters)[0][0]

    def table(self, sql: str, parameters: Parameters = None) -> pa.Table:
        return self._connection.sql(sql, params=parameters or None).to_arrow_table()

    def batches(self, sql: str, parameters: Parameters = None, rows: int = 100_000) -> Iterator[pa.RecordBatch]:
        yield from self._connection.sql(sql, params=parameters or None).to_arrow_reader(rows)

    def close(self) -> None:
        self._connection.close()
