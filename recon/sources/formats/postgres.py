"""PostgreSQL's cells, through psycopg.

JSON comes as it is stored, and a time that Python cannot hold as text. Cells are taken as the text that the server
sends wherever that leads to the same cells, which more than halves a run.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import psycopg
import pyarrow as pa
import pyarrow.compute as pc
from psycopg import sql
from psycopg.abc import AdaptContext, Buffer
from psycopg.adapt import Loader, Transformer
from psycopg.postgres import types
from psycopg.pq import Format

from recon.sources.formats.batch import Column, StoredJson, cell_text, text_column

_DAY = r"^\d{4}-\d\d-\d\d"
_TIME = rf"{_DAY} \d\d:\d\d:\d\d(?:\.\d+)?"
_TEXT = types["text"].oid


def register_loaders(connection: Any) -> None:
    for name in ("json", "jsonb"):
        connection.adapters.register_loader(name, _Json)
    for name in ("date", "time", "timetz", "timestamp", "timestamptz", "interval"):
        connection.adapters.register_loader(name, _Time)


class _Json(Loader):
    def __init__(self, oid: int, context: AdaptContext | None = None) -> None:
        super().__init__(oid, context)
        self._encoding = self.connection.info.encoding if self.connection else "utf-8"

    def load(self, data: Buffer) -> StoredJson:
        return StoredJson(bytes(data).decode(self._encoding))


class _Time(Loader):
    def __init__(self, oid: int, context: AdaptContext | None = None) -> None:
        super().__init__(oid, context)
        usual: Any = psycopg.adapters.get_loader(oid, Format.TEXT)
        self._usual = usual(oid, context)

    def load(self, data: Buffer) -> Any:
        try:
            return self._usual.load(data)
        except (psycopg.DataError, NotImplementedError):  # infinity, 24:00, a year BC, another IntervalStyle
            return bytes(data).decode()


def fetches(
    cursor: Any, size: int, positions: Sequence[int], spellings: Sequence[Callable[[object], str]]
) -> Iterator[list[Column]]:
    """The rows that a server-side cursor has left."""
    kinds = [column.type_code for column in cursor.description]
    as_objects = {at for at in positions if kinds[at] not in _PLAIN and kinds[at] not in _TYPED}
    loader = Transformer(cursor.connection)
    fetch = sql.SQL("fetch forward {} from {}").format(size, sql.Identifier(cursor.name))

    def column(cells: Sequence[Any], at: int, spell: Callable[[object], str]) -> Column:
        if at in as_objects:
            return text_column(list(map(spell, cells)))
        sent = pa.array(cells, pa.string())
        if kinds[at] in _PLAIN:
            return sent.fill_null(""), None
        load = loader.get_loader(kinds[at], Format.TEXT).load
        texts = _TYPED[kinds[at]](_Cells(sent, lambda cell: cell_text(load(cell.encode()))))
        if texts is None:
            return text_column([spell(cell and load(cell.encode())) for cell in cells])
        return texts.fill_null(""), sent.is_valid() if sent.null_count < len(sent) else None

    while (result := cursor.connection.execute(fetch, prepare=False).pgresult).ntuples:
        loader.set_pgresult(result, set_loaders=False)
        loader.set_loader_types([kind if at in as_objects else _TEXT for at, kind in enumerate(kinds)], Format.TEXT)
        cells: list[Any] = []  # row after row, without an object for each
        loader.load_rows(0, result.ntuples, cells.extend)
        yield [column(cells[at :: len(kinds)], at, spell) for at, spell in zip(positions, spellings, strict=True)]


@dataclass(frozen=True)
class _Cells:
    sent: pa.Array
    usual: Callable[[str], str]  # a cell by way of its Python object


def _as_sent(cells: _Cells) -> pa.Array:
    return cells.sent


def _dates(cells: _Cells) -> pa.Array | None:
    return cells.sent if _all_match(cells.sent, f"{_DAY}$") else None


def _local_times(cells: _Cells) -> pa.Array | None:
    return _with_microseconds(cells.sent) if _all_match(cells.sent, f"{_TIME}$") else None


def _zoned_times(cells: _Cells) -> pa.Array | None:
    if _all_match(cells.sent, rf"{_TIME}[-+]\d\d$"):
        width, minutes = 3, ":00"
    elif _all_match(cells.sent, rf"{_TIME}[-+]\d\d:\d\d$"):
        width, minutes = 6, ""
    else:
        return None
    local, offsets = _slice(cells.sent, 0, -width), _slice(cells.sent, -width, 99)
    texts = pc.binary_join_element_wise(_with_microseconds(local), offsets, minutes, "")
    # psycopg moves a time to the session's zone as Python knows it. One time of each hour shows if that is the same.
    hours = pc.dictionary_encode(pc.binary_join_element_wise(_slice(local, 0, 13), offsets, ""), "encode")
    samples = np.unique(hours.indices.to_numpy(), return_index=True)[1]
    pairs = zip(cells.sent.take(samples).to_pylist(), texts.take(samples).to_pylist(), strict=True)
    return texts if all(sent is None or cells.usual(sent) == text for sent, text in pairs) else None


_PLAIN = {types[name].oid for name in ("text", "varchar", "bpchar", "uuid")}
_TYPED: dict[int, Callable[[_Cells], pa.Array | None]] = {
    **{types[name].oid: _as_sent for name in ("int2", "int4", "int8", "numeric")},
    types["date"].oid: _dates,
    types["timestamp"].oid: _local_times,
    types["timestamptz"].oid: _zoned_times,
}


def _all_match(texts: pa.Array, pattern: str) -> bool:
    return not pc.match_substring_regex(texts, pattern).false_count


def _slice(texts: pa.Array, start: int, stop: int) -> pa.Array:
    return pc.binary_slice(texts.view(pa.binary()), start, stop).view(pa.string())


def _with_microseconds(times: pa.Array) -> pa.Array:
    """Python writes six digits of a fraction, or none."""
    has_fraction = pc.greater(pc.binary_length(times), len("2026-06-01 10:00:00"))
    if not has_fraction.true_count:
        return times
    return pc.if_else(has_fraction, pc.ascii_rpad(times, len("2026-06-01 10:00:00.000000"), "0"), times)
