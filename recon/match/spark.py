"""The same SQL on Spark, translated by sqlglot."""

import os
import shutil
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from functools import reduce
from typing import Any

import pyarrow as pa

from recon.archive.archive import Selection
from recon.archive.schema import SCHEMA
from recon.errors import ReconError, UsageError
from recon.match.engine import Answer
from recon.match.statements import Parameters
from recon.support.duck import sql_type
from recon.support.text import first_line

_DEFAULTS = {
    "spark.app.name": "recon",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.log.level": "ERROR",
    "spark.sql.shuffle.partitions": "8",
}
# Left to itself, Spark would take the columns of any one file.
_COLUMNS = ", ".join(f"`{column.name}` {sql_type(column.type)}" for column in SCHEMA)
_FIXED = {
    # Results depend on these two.
    "spark.sql.ansi.enabled": "true",
    "spark.sql.decimalOperations.allowPrecisionLoss": "false",
    "spark.sql.adaptive.enabled": "true",  # without it, Spark cannot resolve the joins of checkpointed steps
}


def spark_settings(table: dict[str, Any], prefix: str = "") -> dict[str, str]:
    """TOML makes tables of dotted names; Spark wants them flat, and starting with `spark.`."""
    flat: dict[str, str] = {}
    for name, value in table.items():
        if isinstance(value, dict):
            flat |= spark_settings(value, f"{prefix}{name}.")
        else:
            text = str(value).lower() if isinstance(value, bool) else str(value)
            flat["spark." + f"{prefix}{name}".removeprefix("spark.")] = text
    return flat


def require_spark() -> None:
    try:
        import pyspark  # noqa: F401
        import sqlglot  # noqa: F401
    except ImportError:
        raise UsageError(
            '`engine = "spark"` needs the `spark` extra: pip install ".[spark]" in recon\'s folder'
        ) from None
    if not shutil.which("java", path=f"{os.environ['JAVA_HOME']}/bin" if os.environ.get("JAVA_HOME") else None):
        raise UsageError('`engine = "spark"` needs Java 17 or later, on the PATH or under JAVA_HOME')


@contextmanager
def _spark_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Spark raises its own, Py4J's and plain ones
        raise ReconError(f"Spark failed: {first_line(error)}") from error


class SparkEngine:
    def __init__(self, settings: dict[str, Any]) -> None:
        from pyspark.sql import SparkSession

        warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")  # recon passes it only Arrow
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
        with _spark_errors():
            self._spark = SparkSession.builder.config(map=_DEFAULTS | spark_settings(settings) | _FIXED).getOrCreate()
        self._names: set[str] = set()

    @_spark_errors()
    def files(self, name: str, parts: list[tuple[str, Selection]]) -> None:
        frames = [
            self._spark.read.schema(_COLUMNS)
            .parquet(*(f"file://{_without_globs(str(path))}" for path in part.paths))
            .where(part.condition)
            .selectExpr(*columns.split(", "))
            for columns, part in parts
        ]
        self._name(name, reduce(lambda left, right: left.unionAll(right), frames))

    @_spark_errors()
    def table(self, name: str, rows: pa.Table) -> None:
        self._name(name, self._spark.createDataFrame(rows))

    @_spark_errors()
    def view(self, name: str, query: str) -> None:
        self._name(name, self._query(query, {}))

    @_spark_errors()
    def keep(self, name: str, query: str, parameters: Parameters) -> None:
        # A checkpoint also cuts the plan, which would otherwise grow with every step.
        self._name(name, self._query(query, parameters).localCheckpoint())

    @_spark_errors()
    def fetch(self, query: str, parameters: Parameters) -> pa.Table:
        return self._query(query, parameters).toArrow()

    def ask(self, query: str, parameters: Parameters) -> Answer:
        rows = self.fetch(query, parameters)
        return lambda: rows

    @_spark_errors()
    def clear(self) -> None:
        while self._names:
            self._spark.catalog.dropTempView(self._names.pop())

    def _name(self, name: str, frame: Any) -> None:
        frame.createOrReplaceTempView(name)
        self._names.add(name)

    def _query(self, query: str, parameters: Parameters) -> Any:
        import sqlglot
        from sqlglot import exp

        def bound(node: Any) -> Any:
            if not isinstance(node, exp.Placeholder):
                return node
            value = parameters[node.name]
            if isinstance(value, Decimal):
                return exp.cast(exp.Literal.string(f"{value:f}"), "decimal(28, 8)")
            return exp.paren(exp.convert(value))

        return self._spark.sql(sqlglot.parse_one(query, read="duckdb").transform(bound).sql("spark", comments=False))


def _without_globs(path: str) -> str:
    return "".join("\\" + char if char in "*?[]{}\\" else char for char in path)
