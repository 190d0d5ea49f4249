"""Parquet files. A record's line is its row number."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from recon.model.message import Message
from recon.model.reasons import SourceError, broken, reason_of
from recon.sources.formats.batch import MOST_COPIED, Batch, Request, cell_text, check_copied, positions_in
from recon.sources.places.content import Content


def read(content: Content, request: Request) -> Iterator[Batch]:
    try:
        file = pq.ParquetFile(content.seekable(), coerce_int96_timestamp_unit="us")
        # Spark and Hive write these in UTC, but the type cannot say so.
        in_utc = {column.path for column in file.schema if column.physical_type == "INT96"}
        found = flattened(file.schema_arrow.empty_table()).column_names
        names = [found[at] for at in positions_in(found, request.columns)]
        stored = [top for top in file.schema_arrow.names if any(f"{name}.".startswith(f"{top}.") for name in names)]
        line = 1
        rows = min(request.chunk_size, MOST_COPIED // 2 // _widest_row(file, content, stored) or 1)
        for chunk in file.iter_batches(rows, columns=stored):
            table = flattened(pa.table(chunk))
            columns = (_plain(table[name].combine_chunks(), name in in_utc) for name in names)
            cells = dict(zip(request.columns, columns, strict=True))
            texts = {name: _as_text(column) for name, column in cells.items()}
            typed = {name: pc.is_valid(column) for name, column in cells.items() if _is_typed(column.type)}
            lines = pa.array(np.arange(line, line + len(table)))
            yield Batch(texts, lines, partial(_row_text, texts), typed, found=found)
            line += len(table)
    except (pa.ArrowException, OSError) as error:
        raise SourceError(broken(Message("it is not a whole Parquet file"), reason_of(error))) from None


def _widest_row(file: pq.ParquetFile, content: Content, stored: list[str]) -> int:
    """About how many bytes a row may take. A dictionary holds a long text once, for any number of rows."""
    tops = tuple(f"{name}." for name in stored)
    paths = {at: each.path for at, each in enumerate(file.schema) if f"{each.path}.".startswith(tops)}
    coded = pq.ParquetFile(content.seekable(), metadata=file.metadata, read_dictionary=list(paths.values()))
    widest = 1
    for number in range(file.num_row_groups):
        group, width = file.metadata.row_group(number), 0
        for column in map(group.column, paths if group.num_rows else ()):
            size = column.total_uncompressed_size + column.num_values * _longest_repeated(coded, number, column)
            width += size // group.num_rows
        widest = max(widest, width)
    check_copied(widest)
    return widest


def _longest_repeated(coded: pq.ParquetFile, group: int, column: pq.ColumnChunkMetaData) -> int:
    if column.physical_type != "BYTE_ARRAY":
        return 8
    if any(name.startswith("DELTA") for name in column.encodings):  # which cannot be read as a dictionary
        return 2**13
    if not column.has_dictionary_page:
        return 0
    cells = next(coded.iter_batches(1, row_groups=[group], columns=[column.path_in_schema])).column(0)
    while pa.types.is_nested(cells.type):
        cells = cells.field(0) if pa.types.is_struct(cells.type) else cells.values
    return pc.max(pc.binary_length(cells.dictionary)).as_py() or 0 if pa.types.is_dictionary(cells.type) else 0


def flattened(table: pa.Table) -> pa.Table:
    while any(pa.types.is_struct(field.type) for field in table.schema):
        table = table.flatten()
    return table


def _plain(column: pa.Array, is_utc: bool) -> pa.Array:
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    if isinstance(column.type, pa.UuidType):
        return pa.array([cell and str(cell) for cell in column.to_pylist()], pa.string())
    if isinstance(column.type, pa.BaseExtensionType):
        return column.storage
    if pa.types.is_float32(column.type):  # by way of its shortest spelling, or 1234.56 would gain digits
        return column.cast(pa.string()).cast(pa.float64())
    return column.cast(pa.timestamp(column.type.unit, "UTC")) if is_utc else column


def _is_binary(kind: pa.DataType) -> bool:
    return kind in (pa.binary(), pa.large_binary(), pa.binary_view()) or pa.types.is_fixed_size_binary(kind)


def _is_typed(kind: pa.DataType) -> bool:
    return bool(pa.types.is_primitive(kind) or pa.types.is_decimal(kind))


def _as_text(column: pa.Array) -> pa.Array:
    if pa.types.is_timestamp(column.type) and column.type.tz:
        column = column.cast(pa.timestamp(column.type.unit, "UTC"))
    if pa.types.is_floating(column.type) or pa.types.is_nested(column.type) or _is_binary(column.type):
        return pa.array([cell_text(cell) for cell in column.to_pylist()], pa.string())
    return column.cast(pa.string()).fill_null("")


def _row_text(columns: dict[str, pa.Array], row: int) -> str:
    return " ".join(f"{name}={column[row]}" for name, column in columns.items())
