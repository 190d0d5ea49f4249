"""Does the waiting work of many small interfaces at once. Planning a query costs far more than their rows do.

Each table holds the rows of all, with the number of their `owner`. The queries of sql/ stay as they are: each becomes
a lateral subquery that sees one owner's rows and parameters, and DuckDB makes one plan of that.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Generic, TypeVar

import numpy as np
import pyarrow as pa

from recon.archive.archive import Selection
from recon.archive.schema import SCHEMA, VALUE
from recon.match import engine as engines
from recon.match.engine import DuckEngine, Engine
from recon.match.shortcuts import shortest
from recon.match.statements import Files, Kept, Parameters, Question, Rows, Statement, View
from recon.support.duck import Duck, DuckError, parquet_files

T = TypeVar("T")

FEWEST = 4  # fewer are as quick one by one
_MEMORY_A_BYTE = 256  # what a byte of Parquet may grow to on its way through the steps


@dataclass(frozen=True)
class Pending(Generic[T]):
    """A result that needs the answers to what an engine has been asked."""

    engine: Engine
    result: Callable[[], T]


def resolved(duck: Duck, memory: int, pending: Iterable[Pending[T]]) -> Iterator[T]:
    """The results in order, each with its engine cleared. Engines with small archives and the same work share it."""
    for batch in _batches(pending, memory // _MEMORY_A_BYTE):
        _answer(duck, [each.engine for each in batch])
        for each in batch:
            result = each.result()
            each.engine.clear()
            yield result


def _batches(pending: Iterable[Pending[T]], most_bytes: int) -> Iterator[list[Pending[T]]]:
    """Only a small archive waits for the next."""
    batch, room = [], most_bytes
    for each in pending:
        batch.append(each)
        size = _size_if_small(each.engine)
        if size is None or (room := room - size) <= 0:
            yield batch
            batch, room = [], most_bytes
    yield batch


def _size_if_small(engine: Engine) -> int | None:
    if not isinstance(engine, DuckEngine) or engine.has_begun:
        return None
    size = sum(each.size for each in engine.waiting if isinstance(each, Files))
    return size if size <= engines.SMALL_BYTES else None


def _answer(duck: Duck, batch: Iterable[Engine]) -> None:
    alike = defaultdict(list)
    for engine in batch:
        if isinstance(engine, DuckEngine) and engine.waiting and _size_if_small(engine) is not None:
            alike[tuple(map(_shape, engine.waiting))].append(engine)
    for group in alike.values():
        if len(group) >= FEWEST:
            with suppress(DuckError):  # one by one, they need less memory, and a fault shows where it lies
                _work_as_one(duck, group)


def _shape(statement: Statement) -> Hashable:
    """All of it but the data."""
    match statement:
        case Files(name, parts):
            return Files, name, frozenset(columns for columns, _ in parts)
        case Rows(name, rows):
            return Rows, name, rows.schema
        case View():
            return statement
        case Kept(name, query):
            return Kept, name, query
        case Question(query):
            return Question, query


def _work_as_one(duck: Duck, group: Sequence[DuckEngine]) -> None:
    """Fills in the answer to each question."""
    with closing(duck.session()) as session:
        shared = _Shared(session, len(group))
        for statements in zip(*(engine.waiting for engine in group), strict=True):
            shared.carry_out(statements)


class _Shared:
    """The tables of all owners."""

    def __init__(self, duck: Duck, owners: int) -> None:
        self._duck, self._owners = duck, owners
        self._names: set[str] = set()
        duck.run(f"create temp table owners as select range as owner from range({owners})")

    def carry_out(self, statements: Sequence[Any]) -> None:
        """One of each owner, all of one shape."""
        match statements[0]:
            case Files(name):
                self._name("table", f"{name}_loaded", _files_of_all(statements))
                self._name("view", name, f"select * from temp.{name}_loaded")
            case Rows(name):
                self._table(name, [each.rows for each in statements])
            case View(name, query):
                self._name("view", name, self._for_each(query))
            case Kept(name, query):
                self._name("table", name, self._for_each(query, [each.parameters for each in statements]))
            case Question(query):
                rows = self._duck.table(self._for_each(query, [each.parameters for each in statements]))
                for question, answer in zip(statements, self._shared_out(rows), strict=True):
                    question.answer = answer

    def _name(self, kind: str, name: str, query: str) -> None:
        self._duck.run(f"create or replace temp {kind} {name} as {query}")
        self._names.add(name)

    def _table(self, name: str, tables: Sequence[pa.Table]) -> None:
        owners = np.repeat(np.arange(self._owners), list(map(len, tables)))
        self._duck.register("given_rows", pa.concat_tables(tables).add_column(0, "owner", [owners]).combine_chunks())
        self._name("table", name, "select * from given_rows")

    def _for_each(self, query: str, parameters: Sequence[Parameters] = ()) -> str:
        query = shortest(query, lambda each: self._duck.table(self._for_each(each)))
        own_rows = [
            f"{name} as not materialized (select * exclude (owner) from temp.{name} where owner = this.owner)"
            for name in sorted(self._names.intersection(re.findall(r"\w+", query)))
        ]
        owners = "owners"
        if any(parameters):
            owners = "owners_parameters"
            self._duck.register(owners, _parameters_of_all(parameters))
        step = re.sub(r"\$(\w+)", r'this."$\1"', query)
        step = f"with {', '.join(own_rows)} select * from ({step})" if own_rows else step
        return f"select this.owner, step.* from {owners} as this, lateral ({step}) as step"

    def _shared_out(self, rows: pa.Table) -> list[pa.Table]:
        counts = np.bincount(rows["owner"].to_numpy(), minlength=self._owners)
        rows = rows.sort_by("owner").drop_columns("owner")
        return [rows.slice(end - count, count) for count, end in zip(counts, counts.cumsum(), strict=True)]


def _parameters_of_all(parameters: Sequence[Parameters]) -> pa.Table:
    columns = {"owner": pa.array(range(len(parameters)))}
    for name, value in parameters[0].items():
        # Left to itself, Arrow would choose a decimal's type by the other owners' values.
        columns[f"${name}"] = pa.array([own[name] for own in parameters], VALUE if isinstance(value, Decimal) else None)
    return pa.table(columns)


def _files_of_all(statements: Sequence[Files]) -> str:
    """One scan for each select list, since DuckDB takes longer to set one up than to open a further file."""
    by_columns = defaultdict(list)
    for owner, files in enumerate(statements):
        for columns, part in files.parts:
            by_columns[columns].append((owner, part))
    return " union all ".join(_scan(columns, parts) for columns, parts in by_columns.items())


def _scan(columns: str, parts: Sequence[tuple[int, Selection]]) -> str:
    files = [(owner, path, part.condition) for owner, part in parts for path in part.paths]
    owners, paths, conditions = zip(*files, strict=True)
    places = defaultdict(list)
    for place, condition in enumerate(conditions):
        places[condition].append(place)
    chosen = " ".join(f"when file_index in {own} then {condition}" for condition, own in places.items())
    owner = f"{list(owners)}[file_index::bigint + 1]::bigint"
    return f"select {owner} as owner, {columns} from {parquet_files(paths, SCHEMA)} where case {chosen} end"
