"""Writes one Parquet file of events."""

from collections import Counter
from dataclasses import replace
from datetime import date
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from recon.archive.catalog import WrittenEvents
from recon.archive.marker import FORMAT
from recon.archive.schema import SCHEMA, WHOLE_DAY
from recon.model.vocabulary import Outcome
from recon.support.arrays import is_among, run_starts
from recon.support.files import draft_of, publish

_GROUP_ROWS = 100_000
_GROUP_BYTES = 64 * 2**20
_REPETITIVE = ["currency", "type", "status", "code", "outcome", "method", "time_form"]
_WORDS = pa.dictionary(pa.int32(), pa.string())  # as the parser gives them, and as Parquet stores them
_STORED_TYPES = {"outcome": _WORDS, "time_form": _WORDS}
# Any batch may be the first to bring these, and a column that comes late has the file written again.
_OCCASIONAL = ("written_key", "reason", "text")


class SegmentWriter:
    """A file has only the columns that its events bring."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._writer: pq.ParquetWriter | None = None
        self._columns = set(_OCCASIONAL)
        self._waiting: list[pa.Table] = []
        self._rows = self._bytes = 0

    def write(self, events: pa.Table) -> None:
        if not len(events):
            return
        self._columns.update(events.column_names)
        self._waiting.append(events)
        self._rows, self._bytes = self._rows + len(events), self._bytes + events.nbytes
        if self._rows >= _GROUP_ROWS * 0.8 or self._bytes >= _GROUP_BYTES:
            self.flush()

    def close(self) -> bool:
        """Whether there was anything to write."""
        self.flush()
        if self._writer:
            self._writer.close()
            publish(draft_of(self.path), self.path)
        return self._writer is not None

    def flush(self) -> None:
        if not self._waiting:
            return
        events = self._joined()
        schema = events.schema
        if not self._writer:
            self._writer = _opened(draft_of(self.path), schema)
        elif self._writer.schema != schema:
            self._writer.close()
            self._writer = _widened(draft_of(self.path), schema)
        self._writer.write_table(events, row_group_size=2 * _GROUP_ROWS)
        self._waiting, self._rows, self._bytes = [], 0, 0

    def _joined(self) -> pa.Table:
        fields = (field for field in SCHEMA if field.name in self._columns)
        schema = pa.schema({field.name: _STORED_TYPES.get(field.name, field.type) for field in fields})
        alike = (pa.concat_tables(tables) for _, tables in groupby(self._waiting, attrgetter("schema")))
        return pa.concat_tables(complete(each, schema) for each in alike).unify_dictionaries()


def _opened(path: Path, schema: pa.Schema) -> pq.ParquetWriter:
    path.parent.mkdir(parents=True, exist_ok=True)
    return pq.ParquetWriter(
        path,
        schema.with_metadata({"recon.archive_format": str(FORMAT)}),
        write_batch_size=2**15,
        use_dictionary=_REPETITIVE,
        compression="lz4",
        column_encoding=dict.fromkeys(["instant", "line"], "DELTA_BINARY_PACKED"),
        write_statistics=["key", "instant", "day", "outcome", "portion"],
    )


def _widened(path: Path, schema: pa.Schema) -> pq.ParquetWriter:
    """Begins the file again, with the events that it has and more columns."""
    with pq.ParquetFile(path) as begun:
        path.unlink()
        writer = _opened(path, schema)
        for group in range(begun.num_row_groups):
            writer.write_table(complete(begun.read_row_group(group), schema))
    return writer


def complete(events: pa.Table, schema: pa.Schema = SCHEMA) -> pa.Table:
    """Columns that `events` lacks are null."""
    given = set(events.column_names)
    columns = [
        _as(field.type, events[field.name]) if field.name in given else pa.nulls(len(events), field.type)
        for field in schema
    ]
    return pa.table(columns, schema=schema)


def _as(kind: pa.DataType, column: pa.ChunkedArray) -> pa.ChunkedArray:
    return column if column.type == kind else column.cast(kind)  # even a cast that changes nothing takes time


def constant(value: str | int, size: int) -> pa.Array:
    """Batch after batch asks for the same, so long ones are cut from one array."""
    if isinstance(value, str):
        return pa.DictionaryArray.from_arrays(np.zeros(size, np.int32), [value], safe=False)
    return _repeated(value)[:size] if _GROUP_ROWS // 10 < size <= 2 * _GROUP_ROWS else pa.repeat(value, size)


@lru_cache(maxsize=12)
def _repeated(value: int) -> pa.Array:
    return pa.repeat(value, 2 * _GROUP_ROWS)


def with_constant(events: pa.Table, name: str, value: int) -> pa.Table:
    others = events.drop_columns([name]) if name in events.column_names else events
    return others.append_column(name, constant(value, len(events)))


def with_counts_of(events: pa.Table, written: WrittenEvents) -> WrittenEvents:
    written = replace(
        written,
        rows=written.rows + len(events),
        bad_rows=written.bad_rows + _unreadable(events),
        dated_rows=written.dated_rows + _count(pc.equal(events["vagueness"], pa.scalar(WHOLE_DAY, pa.int8()))),
        correlated_rows=written.correlated_rows + _filled(events, "correlation"),
    )
    days = _per_day(events["day"])
    if not days:
        return written
    instants, per_day = pc.min_max(events["instant"]).as_py(), Counter(written.per_day)
    per_day.update(days)
    return replace(
        written,
        per_day=dict(per_day),
        first_instant=min(instants["min"], written.first_instant or instants["min"]),
        last_instant=max(instants["max"], written.last_instant or instants["max"]),
        first_day=min(per_day),
        last_day=max(per_day),
    )


def _per_day(days: pa.ChunkedArray) -> dict[date, int]:
    """Neighbours of one day are counted at once."""
    numbers = days.drop_null().cast(pa.int32()).to_numpy()
    starts = run_starts(numbers)
    distinct = pc.dictionary_encode(pa.array(numbers[starts], pa.date32()))
    counts = np.bincount(distinct.indices.to_numpy(), np.diff(starts, append=len(numbers)))
    return dict(zip(distinct.dictionary.to_pylist(), map(int, counts), strict=True))


def _unreadable(events: pa.Table) -> int:
    return sum(int(np.count_nonzero(is_among(each, [Outcome.UNREADABLE.value]))) for each in events["outcome"].chunks)


def _filled(events: pa.Table, name: str) -> int:
    return len(events) - int(events[name].null_count) if name in events.column_names else 0


def _count(mask: Any) -> int:
    return int(pc.sum(mask).as_py() or 0)
