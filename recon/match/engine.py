"""What matching needs from an engine, DuckDB's way of giving it, and the scripts of sql/ that both engines run."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from functools import cache
from importlib.resources import files
from string import Template
from typing import Protocol, Self

import pyarrow as pa

from recon.archive.archive import Selection
from recon.archive.schema import EXACT_TIME, IDENTITY, WHOLE_DAY
from recon.model.clock import DAY, HOUR, MINUTE, SECOND, SHORTEST_DAY
from recon.model.keys import AND, MADE_UP, STATE_AT, USED_ON
from recon.model.values import UNUSUAL_DECIMALS
from recon.read.pruned import KEY_FINGERPRINT
from recon.support.duck import Duck, literal

RESENT = 0  # the id of the set, reading and file of recon's own attempts, which no run gives out

Parts = Sequence[tuple[str, Selection]]  # Parquet files, each with its select list

SMALL_BYTES = 2**19  # up to here, reading the files once costs less than opening them for every query


class Tables(Protocol):
    """Named tables in an engine. A name can be bound only once."""

    def bind_files(self, name: str, parts: Parts) -> None: ...

    def bind_rows(self, name: str, rows: pa.Table) -> None: ...

    def execute(self, script: str) -> None:
        """Statements in DuckDB's dialect: `create temp table`, `create temp view` and `insert ... by name`."""

    def fetch(self, query: str) -> pa.Table: ...

    def batches(self, query: str) -> Iterator[pa.RecordBatch]: ...

    def close(self) -> None: ...


class Engine(Protocol):
    def tables(self) -> Tables:
        """With no name bound yet."""


class DuckEngine:
    def __init__(self, duck: Duck) -> None:
        self._duck = duck

    def tables(self) -> "DuckTables":
        return DuckTables(self._duck.session())


class DuckTables:
    def __init__(self, duck: Duck) -> None:
        self._duck = duck

    def bind_files(self, name: str, parts: Parts) -> None:
        paths = [path for _, part in parts for path in part.paths]
        size = sum(path.stat().st_size for path in paths if path.exists())  # DuckDB reports a missing one
        query = " union all ".join(f"select {columns} from {part.sql}" for columns, part in parts)
        self._duck.run(f"create temp {'table' if size <= SMALL_BYTES else 'view'} {name} as {query}")

    def bind_rows(self, name: str, rows: pa.Table) -> None:
        self._duck.register(f"{name}_given", rows)
        self._duck.run(f"create temp table {name} as select * from {name}_given")

    def execute(self, script: str) -> None:
        self._duck.run(script)

    def fetch(self, query: str) -> pa.Table:
        return self._duck.table(query)

    def batches(self, query: str) -> Iterator[pa.RecordBatch]:
        return self._duck.batches(query)

    def close(self) -> None:
        self._duck.close()


class Sql(str):
    """A parameter that is an expression, and goes into a script as it is."""


class Session:
    """One question's tables, and the parameters of its scripts. `$name` in a script is a parameter or a term."""

    def __init__(self, engine: Engine, parameters: Mapping[str, object]) -> None:
        self._tables = engine.tables()
        values = {name: _as_sql(value) for name, value in {**_CONSTANTS, **parameters}.items()}
        self._values = values | {name: f"(\n{term.safe_substitute(values)})" for name, term in _terms().items()}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._tables.close()

    def bind_files(self, name: str, parts: Parts) -> None:
        self._tables.bind_files(name, parts)

    def bind_rows(self, name: str, rows: pa.Table) -> None:
        self._tables.bind_rows(name, rows)

    def bind_days(self, name: str, days: Collection[date]) -> None:
        self.bind_rows(name, pa.table({"day": pa.array(sorted(days), pa.date32())}))

    def bind_keys(self, name: str, keys: Iterable[str | None]) -> None:
        self.bind_rows(name, pa.table({"key": pa.array(list(keys), pa.string())}))

    def bind_query(self, name: str, query: str) -> None:
        self.execute(f"create temp view {name} as {query}")

    def run(self, *scripts: str) -> None:
        """Files of sql/, such as `verdict/verdicts`."""
        for script in scripts:
            self.execute(_script(script))

    def execute(self, statements: str) -> None:
        self._tables.execute(Template(statements).substitute(self._values))

    def fetch(self, query: str) -> pa.Table:
        return self._tables.fetch(Template(query).substitute(self._values))

    def batches(self, query: str) -> Iterator[pa.RecordBatch]:
        return self._tables.batches(Template(query).substitute(self._values))

    def rows(self, table: str) -> pa.Table:
        """In any order."""
        return self.fetch(f"select * from {table}")


@cache
def _script(name: str) -> str:
    return files("recon.sql").joinpath(f"{name}.sql").read_text("utf-8")


@cache
def _terms() -> dict[str, Template]:
    """Conditions that several scripts share."""
    names = (file.name.removesuffix(".sql") for file in files("recon.sql").joinpath("terms").iterdir())
    return {name: Template(_script(f"terms/{name}")) for name in names}


def _as_sql(value: object) -> str:
    match value:
        case Sql():
            return value
        case str():
            return literal(value)
        case Decimal():
            return f"cast('{value:f}' as decimal(28, 8))"
        case date():
            return f"date '{value}'"
        case tuple():
            return f"({', '.join(map(_as_sql, value))})"
        case _:
            return "null" if value is None else f"({value})"


# What makes two rows the same event: see sql/events/distinct.sql.

_TEXTS = {name: f"cast({name} as varchar)" for name in IDENTITY if name not in ("key", "payload")}
_TEXTS["payload"] = "md5(payload)"
_BITS = {name: 2**place for place, name in enumerate(_TEXTS) if name not in ("instant", "outcome")}


def _joined(texts: Iterable[str]) -> Sql:
    parts = [f"coalesce({text}, '')" for text in texts]
    return Sql(f"concat_ws(chr(31), {', '.join(parts)})")


def _filled_fields() -> Sql:
    """A bit for each optional field that an event has."""
    tests = {name: "has_value" if name == "value" else f"{name} is not null" for name in _BITS}
    return Sql(" + ".join(f"case when {tests[name]} then {bit} else 0 end" for name, bit in _BITS.items()))


def _shared_content() -> Sql:
    """The content, without the optional fields whose bit `shared_fields` lacks."""
    bits = _BITS | {"outcome": _BITS["status"]}  # without a status, the outcome was only assumed
    texts = _TEXTS | {"field_cells": "case when same_field_names then field_cells end"}
    return _joined(
        f"case when (shared_fields & {bits[name]}) > 0 then {text} end" if name in bits else text
        for name, text in texts.items()
    )


def _minor_units() -> Sql:
    """How many of its smallest unit make one of the sent currency."""
    currency = "coalesce(sent_currency, booked_currency)"
    cases = (f"when {currency} in {_as_sql(codes)} then {10**decimals}" for decimals, codes in UNUSUAL_DECIMALS.items())
    return Sql(f"(case {' '.join(cases)} else 100 end)")


_CONSTANTS: dict[str, object] = {
    "minor_units": _minor_units(),
    "key_fingerprint": Sql(KEY_FINGERPRINT.format(key="logged_key")),
    "event_content": _joined(_TEXTS.values()),
    "filled_fields": _filled_fields(),
    "shared_content": _shared_content(),
    "resent": RESENT,
    "crowd": 32,  # up to so many states of a key, each is held against each of the other side
    "exact_time": EXACT_TIME,
    "whole_day": WHOLE_DAY,
    "one_second": SECOND,
    "one_minute": MINUTE,
    "one_hour": HOUR,
    "shortest_day": SHORTEST_DAY,
    "one_day": DAY,
    "longest_day": 25 * HOUR,
    # As text, since Spark's `chr` keeps only the lowest byte.
    "and": AND,
    "used_on": USED_ON,
    "made_up": MADE_UP,
    "state_at": STATE_AT,
}
