"""The same SQL on Spark, translated by sqlglot."""

import os
import shutil
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from pathlib import Path
from typing import Any

import pyarrow as pa

from recon.archive.schema import SCHEMA
from recon.errors import ReconError, UsageError
from recon.match.engine import Parts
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
    "spark.sql.constraintPropagation.enabled": "false",  # with it, planning the scripts takes minutes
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
    def __init__(self, settings: dict[str, Any], scratch: Path) -> None:
        from pyspark.sql import SparkSession

        self._checkpoints = scratch / "checkpoints"
        warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")  # recon passes it only Arrow
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
        with _spark_errors():
            self._spark = SparkSession.builder.config(map=_DEFAULTS | spark_settings(settings) | _FIXED).getOrCreate()

    def tables(self) -> "SparkTables":
        return SparkTables(self._spark, self._checkpoints)


class SparkTables:
    """A table is a checkpointed frame. A checkpoint also cuts the plan, which would otherwise grow with every step.

    What was cut cannot be computed again, so checkpoints are files in a shared folder, which outlive an executor.
    """

    @_spark_errors()
    def __init__(self, spark: Any, checkpoints: Path) -> None:
        spark.sparkContext.setCheckpointDir(f"file://{checkpoints}")
        self._spark, self._checkpoints = spark, checkpoints
        self._frames: dict[str, Any] = {}
        self._defaults: dict[tuple[str, str], str] = {}  # by table and column

    @_spark_errors()
    def bind_files(self, name: str, parts: Parts) -> None:
        frames = [
            self._spark.read.schema(_COLUMNS)
            .parquet(*(f"file://{_without_globs(str(path))}" for path in part.paths))
            .where(part.condition)
            .selectExpr(*columns.split(", "))
            for columns, part in parts
        ]
        self._bind(name, reduce(lambda left, right: left.unionAll(right), frames))

    @_spark_errors()
    def bind_rows(self, name: str, rows: pa.Table) -> None:
        self._bind(name, self._spark.createDataFrame(rows))

    @_spark_errors()
    def execute(self, script: str) -> None:
        import sqlglot
        from sqlglot import exp

        for statement in filter(None, sqlglot.parse(script, read="duckdb")):
            name = statement.find(exp.Table).name
            if isinstance(statement, exp.Insert):
                self._insert(name, self._frame(statement.expression))
            elif not statement.expression:
                self._declare(name, statement.this.expressions)
            elif statement.kind == "VIEW":
                self._bind(name, self._frame(statement.expression))
            else:
                self._bind(name, self._frame(statement.expression).checkpoint())

    @_spark_errors()
    def fetch(self, query: str) -> pa.Table:
        import sqlglot

        return self._frame(sqlglot.parse_one(query, read="duckdb")).toArrow()

    def batches(self, query: str) -> Iterator[pa.RecordBatch]:
        yield from self.fetch(query).to_batches()

    @_spark_errors()
    def close(self) -> None:
        shutil.rmtree(self._checkpoints, ignore_errors=True)
        for name in self._frames:
            self._spark.catalog.dropTempView(name)

    def _frame(self, query: Any) -> Any:
        return self._spark.sql(query.sql("spark", comments=False))

    def _bind(self, name: str, frame: Any) -> None:
        frame.createTempView(name)
        self._frames[name] = frame

    def _declare(self, name: str, columns: Sequence[Any]) -> None:
        empty = ", ".join(f"cast(null as {column.kind.sql('spark')}) as `{column.name}`" for column in columns)
        self._bind(name, self._spark.sql(f"select {empty} where false"))
        for column in columns:
            for default in column.constraints:
                self._defaults[name, column.name] = default.kind.this.sql("spark")

    def _insert(self, name: str, rows: Any) -> None:
        cells = [
            f"cast({f'`{column}`' if column in rows.columns else self._defaults.get((name, column), 'null')} as {kind})"
            f" as `{column}`"
            for column, kind in self._frames[name].dtypes
        ]
        self._spark.catalog.dropTempView(name)
        self._bind(name, self._frames[name].unionAll(rows.selectExpr(*cells).checkpoint()))


def _without_globs(path: str) -> str:
    return "".join("\\" + char if char in "*?[]{}\\" else char for char in path)
