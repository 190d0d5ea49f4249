"""Reaches into a column that holds JSON, whichever format gives the rows."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from recon.read.formats.batch import TOO_DEEP, Batch, BatchBuilder, NoSuchColumn, Request, Typed
from recon.read.formats.json_fields import ABSENT, DECODER, cells, check_nesting, field_names, fold, records, remainder

Reader = Callable[[Request], Iterator[Batch]]
Row = dict[str, str | None]


@dataclass(frozen=True)
class _Record:
    cells: Sequence[str | None]
    ragged: str | None = None
    garbled: str | None = None
    fields: Any = None


def with_json_column(read: Reader, request: Request) -> Iterator[Batch]:
    source = request.source
    if not (column := source.json_column):
        yield from read(request)
        return
    below = remainder(fold(source.records or ""), column)
    outer_source = source if below is None else source.model_copy(update={"records": None})
    outside = [name for name in request.columns if remainder(fold(name), column) is None]
    outer = replace(request, source=outer_source, columns=[column, *outside])
    opener = _Opener(request, column, below)
    for batch in read(outer) if below is None else _with_the_columns_it_has(read, outer, column):
        yield from opener.batches(batch)


def _with_the_columns_it_has(read: Reader, request: Request, column: str) -> Iterator[Batch]:
    """Only the format can tell which plain names are its own. The others are fields of the records."""
    batches = read(request)
    try:
        first = [next(batches)]
    except StopIteration:
        return
    except NoSuchColumn as error:
        if column in error.absent:
            raise NoSuchColumn([column], error.found) from None
        first, batches = [], read(replace(request, columns=[n for n in request.columns if n not in error.absent]))
    yield from chain(first, batches)


@dataclass(frozen=True)
class _Opener:
    request: Request
    column: str
    below: str | None  # what `records` says after the column's name, if it leads into the column

    def batches(self, batch: Batch) -> Iterator[Batch]:
        builder = BatchBuilder(self.request)
        builder.skipped = batch.skipped
        found: list[str] = []
        for at, (line, row) in enumerate(zip(batch.lines.to_pylist(), _rows(batch), strict=True)):
            text, count = batch.text(at), 0
            for record in self._records(row, batch.ragged.get(at), batch.garbled.get(at)):
                if builder.full:
                    yield _built(builder, batch, found)
                    builder = BatchBuilder(self.request)
                if record.garbled:
                    builder.add_garbled(record.garbled, line, text, record.cells)
                else:
                    builder.add_one_of_many(record.cells, line, text, record.ragged)
                if record.fields and not found:
                    found = field_names(record.fields)
                count += 1
            if not count:
                builder.skipped += 1
        yield _built(builder, batch, found)

    def _records(self, row: Row, ragged: str | None, garbled: str | None) -> Iterator[_Record]:
        written = (row[self.column] or "").strip()
        own = [row.get(name) for name in self.request.columns]
        if ragged or garbled or not written:
            # Empty, not absent: a file of answers alone lacks no column.
            yield _Record([cell or "" for cell in own], ragged, garbled)
            return
        try:
            value = DECODER.decode(written)
            check_nesting(value, written)
        except json.JSONDecodeError as error:
            reason = error.msg.removesuffix(" at").removesuffix(" starting")
            yield _Record(own, garbled=f"`{self.column}` is not JSON: {reason}")
        except RecursionError:
            yield _Record(own, garbled=TOO_DEEP)
        else:
            yield from self._inside(value, written, own)

    def _inside(self, value: Any, written: str, own: Sequence[str | None]) -> Iterator[_Record]:
        path, names = f"{fold(self.column)}.", self.request.columns
        whole = [written if fold(name) == fold(self.column) else cell for name, cell in zip(names, own, strict=True)]

        def merged(inner: Sequence[str | None]) -> list[str | None]:
            return [outer if cell is None else cell for cell, outer in zip(inner, whole, strict=True)]

        if self.below is None:
            yield _Record(merged(cells({}, [(path, value)], names)), fields={self.column: value})
            return
        for record, ancestors in records(value, self.below, path, []):
            if record is ABSENT:
                yield _Record(merged(cells({}, [(path, value)], names)), ragged="`records` leads to nothing")
            elif isinstance(record, dict):
                yield _Record(merged(cells(record, ancestors, names)), fields=record)
            else:
                yield _Record(own, garbled="the record is no JSON object")


def _rows(batch: Batch) -> Iterator[Row]:
    columns = {name: column.to_pylist() for name, column in batch.columns.items()}
    for name, mask in batch.typed.items():
        pairs = zip(columns[name], mask.to_pylist(), strict=True)
        columns[name] = [Typed(cell) if is_typed and cell else cell for cell, is_typed in pairs]
    return (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))


def _built(builder: BatchBuilder, outer: Batch, found: Sequence[str]) -> Batch:
    built = builder.build(outer.unfinished, outer.resume_at)
    return replace(built, found=[*outer.found, *found] if found else (), preamble=outer.preamble)
