"""Writes one Parquet file of events."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from recon.archive.catalog import WrittenEvents
from recon.archive.marker import FORMAT
from recon.archive.schema import SCHEMA, WHOLE_DAY
from recon.model.vocabulary import Outcome
from recon.support.files import draft_of, publish

_GROUP_ROWS = 100_000
_GROUP_BYTES = 64 * 2**20
_REPETITIVE = ["day", "currency", "type", "status", "code", "outcome", "method", "time_form", "run", "portion"]


class SegmentWriter:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._writer: pq.ParquetWriter | None = None
        self._waiting: list[pa.Table] = []
        self._rows = self._bytes = 0

    def write(self, events: pa.Table) -> None:
        """Columns that `events` lacks are null."""
        if not len(events):
            return
        self._waiting.append(complete(events))
        self._rows, self._bytes = self._rows + len(events), self._bytes + events.nbytes
        if self._rows >= _GROUP_ROWS * 0.8 or self._bytes >= _GROUP_BYTES:
            self._flush()

    def close(self) -> bool:
        """Whether there was anything to write."""
        self._flush()
        if self._writer:
            self._writer.close()
            publish(draft_of(self.path), self.path)
        return self._writer is not None

    def _flush(self) -> None:
        if not self._waiting:
            return
        if not self._writer:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._writer = pq.ParquetWriter(
                draft_of(self.path),
                SCHEMA.with_metadata({"recon.archive_format": str(FORMAT)}),
                write_batch_size=2**15,
                use_dictionary=_REPETITIVE,
                column_encoding={"instant": "DELTA_BINARY_PACKED", "line": "DELTA_BINARY_PACKED"},
                write_statistics=["key", "instant", "day", "outcome", "portion"],
            )
        self._writer.write_table(pa.concat_tables(self._waiting), row_group_size=2 * _GROUP_ROWS)
        self._waiting, self._rows, self._bytes = [], 0, 0


def complete(events: pa.Table) -> pa.Table:
    given = set(events.column_names)
    columns = [
        events[field.name].cast(field.type) if field.name in given else pa.nulls(len(events), field.type)
        for field in SCHEMA
    ]
    return pa.table(columns, schema=SCHEMA)


def with_constant(events: pa.Table, name: str, value: int) -> pa.Table:
    others = events.drop_columns([name]) if name in events.column_names else events
    return others.append_column(name, pa.repeat(value, len(events)))


def with_counts_of(events: pa.Table, written: WrittenEvents) -> WrittenEvents:
    written = replace(
        written,
        rows=written.rows + len(events),
        bad_rows=written.bad_rows + _count(pc.equal(events["outcome"], Outcome.UNREADABLE.value)),
        dated_rows=written.dated_rows + _count(pc.equal(events["vagueness"], WHOLE_DAY)),
        correlated_rows=written.correlated_rows + _filled(events, "correlation"),
    )
    instants, days = (pc.min_max(events[name]).as_py() for name in ("instant", "day"))
    if days["min"] is None:
        return written
    per_day = Counter(written.per_day)
    per_day.update({row["values"]: row["counts"] for row in pc.value_counts(events["day"].drop_null()).to_pylist()})
    return replace(
        written,
        per_day=dict(per_day),
        first_instant=min(instants["min"], written.first_instant or instants["min"]),
        last_instant=max(instants["max"], written.last_instant or instants["max"]),
        first_day=min(days["min"], written.first_day or days["min"]),
        last_day=max(days["max"], written.last_day or days["max"]),
    )


def _filled(events: pa.Table, name: str) -> int:
    return len(events) - int(events[name].null_count) if name in events.column_names else 0


def _count(mask: Any) -> int:
    return int(pc.sum(mask).as_py() or 0)
