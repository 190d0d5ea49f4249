"""What matching needs from an engine, and DuckDB's way of giving it."""

import re
from collections.abc import Iterable
from itertools import accumulate
from pathlib import Path
from typing import Any, Protocol

import pyarrow as pa

from recon.archive.archive import Selection
from recon.support.duck import Duck

Parameters = dict[str, Any]

# Up to here, reading the files once costs less than opening them for every query that is planned.
SMALL_BYTES = 2**19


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
        query = " union all ".join(f"select {columns} from {part.sql}" for columns, part in parts)
        if _are_small(path for _, part in parts for path in part.paths):
            self._duck.run(f"create or replace temp table {name}_loaded as {query}")
            query = f"select * from {name}_loaded"
        self.view(name, query)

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


def _are_small(paths: Iterable[Path]) -> bool:
    sizes = (path.stat().st_size for path in paths if path.exists())  # DuckDB reports a missing one
    return all(so_far <= SMALL_BYTES for so_far in accumulate(sizes))


def _named_in(query: str, parameters: Parameters) -> Parameters:
    return {name: parameters[name] for name in re.findall(r"\$(\w+)", query)}
