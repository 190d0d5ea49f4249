"""What matching needs from an engine, and DuckDB's way of giving it."""

import re
from typing import Any, Protocol

import pyarrow as pa

from recon.archive.archive import Selection
from recon.support.duck import Duck

Parameters = dict[str, Any]


class Engine(Protocol):
    def files(self, name: str, parts: list[tuple[str, Selection]]) -> None:
        """Names the union of Parquet files, each with its own select list."""

    def table(self, name: str, rows: pa.Table) -> None: ...

    def view(self, name: str, query: str) -> None: ...

    def keep(self, name: str, query: str, parameters: Parameters) -> None:
        """Computes a query's result once, for later queries to use."""

    def fetch(self, query: str, parameters: Parameters) -> pa.Table: ...

    def clear(self) -> None:
        """Forgets every name."""


class DuckEngine:
    def __init__(self, duck: Duck) -> None:
        self._database = duck
        self._duck = duck.session()

    def files(self, name: str, parts: list[tuple[str, Selection]]) -> None:
        self.view(name, " union all ".join(f"select {columns} from {part.sql}" for columns, part in parts))

    def table(self, name: str, rows: pa.Table) -> None:
        self._duck.register(f"{name}_given", rows)
        self.keep(name, f"select * from {name}_given", {})

    def view(self, name: str, query: str) -> None:
        self._duck.run(f"create or replace temp view {name} as {query}")

    def keep(self, name: str, query: str, parameters: Parameters) -> None:
        self._duck.run(f"create or replace temp table {name} as {query}", _named_in(query, parameters))

    def fetch(self, query: str, parameters: Parameters) -> pa.Table:
        return self._duck.table(query, _named_in(query, parameters))

    def clear(self) -> None:
        self._duck.close()
        self._duck = self._database.session()


def _named_in(query: str, parameters: Parameters) -> Parameters:
    return {name: parameters[name] for name in re.findall(r"\$(\w+)", query)}
