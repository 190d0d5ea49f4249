"""What matching needs from an engine, and DuckDB's way of giving it."""

import re
from collections.abc import Callable
from functools import partial
from typing import Protocol

import pyarrow as pa

from recon.archive.archive import Selection
from recon.match.shortcuts import shortest
from recon.match.statements import Files, Kept, Parameters, Question, Rows, Statement, View
from recon.support.duck import Duck

Answer = Callable[[], pa.Table]

# Up to here, reading the files once costs less than opening them for every query that is planned.
SMALL_BYTES = 2**19


class Engine(Protocol):
    def files(self, name: str, parts: list[tuple[str, Selection]]) -> None:
        """Names the union of Parquet files, each with its own select list."""

    def table(self, name: str, rows: pa.Table) -> None: ...

    def view(self, name: str, query: str) -> None: ...

    def keep(self, name: str, query: str, parameters: Parameters) -> None:
        """Computes a query's result once, for later queries to use."""

    def fetch(self, query: str, parameters: Parameters) -> pa.Table:
        """The rows come in any order."""

    def ask(self, query: str, parameters: Parameters) -> Answer:
        """As `fetch`, but the work may wait until the answer is called for. That must be before `clear`."""

    def clear(self) -> None:
        """Forgets every name."""


class DuckEngine:
    """Does nothing until an answer is needed, so that together.py can do the work of many at once."""

    def __init__(self, duck: Duck) -> None:
        self._database = duck
        self._session: Duck | None = None
        self.waiting: list[Statement] = []

    def files(self, name: str, parts: list[tuple[str, Selection]]) -> None:
        paths = [path for _, part in parts for path in part.paths]
        size = sum(path.stat().st_size for path in paths if path.exists())  # DuckDB reports a missing one
        self.waiting.append(Files(name, parts, size))

    def table(self, name: str, rows: pa.Table) -> None:
        self.waiting.append(Rows(name, rows))

    def view(self, name: str, query: str) -> None:
        self.waiting.append(View(name, query))

    def keep(self, name: str, query: str, parameters: Parameters) -> None:
        self.waiting.append(Kept(name, query, _named_in(query, parameters)))

    def fetch(self, query: str, parameters: Parameters) -> pa.Table:
        return self.ask(query, parameters)()

    def ask(self, query: str, parameters: Parameters) -> Answer:
        question = Question(query, _named_in(query, parameters))
        self.waiting.append(question)
        return partial(self._answer_to, question)

    def clear(self) -> None:
        if self._session:
            self._session.close()
        self._session, self.waiting = None, []

    @property
    def has_begun(self) -> bool:
        return self._session is not None

    def _answer_to(self, question: Question) -> pa.Table:
        while question.answer is None:
            self._session = self._session or self._database.session()
            _carry_out(self._session, self.waiting.pop(0))
        return question.answer


def _carry_out(duck: Duck, statement: Statement) -> None:
    match statement:
        case Files(name, parts, size):
            query = " union all ".join(f"select {columns} from {part.sql}" for columns, part in parts)
            if size <= SMALL_BYTES:
                duck.run(f"create or replace temp table {name}_loaded as {query}")
                query = f"select * from {name}_loaded"
            duck.run(f"create or replace temp view {name} as {query}")
        case Rows(name, rows):
            duck.register(f"{name}_given", rows)
            duck.run(f"create or replace temp table {name} as select * from {name}_given")
        case View(name, query):
            duck.run(f"create or replace temp view {name} as {shortest(query, duck.table)}")
        case Kept(name, query, parameters):
            duck.run(f"create or replace temp table {name} as {shortest(query, duck.table)}", parameters)
        case Question(query, parameters):
            statement.answer = duck.table(shortest(query, duck.table), parameters)


def _named_in(query: str, parameters: Parameters) -> Parameters:
    return {name: parameters[name] for name in re.findall(r"\$(\w+)", query)}
