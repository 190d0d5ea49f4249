"""Takes the keys that plainly match out of a large archive, so that sql/ sees only the rest.

It takes a key with one successful attempt and one booking that are equal in every respect that matching compares.
sql/prepare/plain_pairs.sql would give the same rows for it, at several times the cost.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from recon.archive.archive import Archive, Selection
from recon.archive.catalog import EventSet
from recon.archive.schema import EXACT_TIME, SCHEMA, VALUE
from recon.archive.segments import SegmentWriter
from recon.match.criteria import Criteria
from recon.match.partners import NO_PARTNER, Partners
from recon.model.clock import HOUR, SECOND
from recon.model.vocabulary import Outcome, Side
from recon.read.parse.columns import Flags, flags
from recon.support.arrays import is_among, run_starts

FEWEST_ROWS = 100_000  # a side; below that it saves nothing
_THREADS = 2
_BYTES_A_ROW = 60  # of a booking in memory, without its key and fields
_COMPARED = ("key", "instant", "vagueness", "value", "currency", "type", "field_values")
_MAY_PAIR = {Side.SENT: [Outcome.OK.value, Outcome.ACCEPTED.value], Side.BOOKED: [Outcome.BOOKED.value]}
_SUM = pa.decimal128(38, VALUE.scale)
_PAIRS = pa.schema(
    {"day": pa.date32(), "hour": pa.int64()}
    | dict.fromkeys(("type", "sent_currency", "booked_currency"), pa.string())
    | dict.fromkeys(("delay", "keys", "last_booked"), pa.int64())
    | {"sent_value": _SUM, "booked_value": _SUM}
)


@dataclass(frozen=True)
class Sifted:
    pairs: pa.Table  # as sql/prepare/matched_pairs.sql
    rest: list[tuple[Side, Selection]]
    newest: pa.Table  # some of all events, among them each day's newest attempt and booking


@dataclass(frozen=True)
class _RowGroup:
    side: Side
    path: Path
    metadata: pq.FileMetaData
    number: int
    first_row: int  # among its side's

    @property
    def rows(self) -> slice:
        return slice(self.first_row, self.first_row + self.metadata.row_group(self.number).num_rows)

    @property
    def text_bytes(self) -> int:
        group = self.metadata.row_group(self.number)
        columns = map(group.column, range(group.num_columns))
        return sum(each.total_uncompressed_size for each in columns if each.path_in_schema in ("key", "field_values"))

    def read(self, names: Sequence[str]) -> pa.Table:
        """Those of them that its file has."""
        with pq.ParquetFile(self.path, metadata=self.metadata, read_dictionary=["outcome"]) as file:
            stored = [name for name in names if name in self.metadata.schema.names]
            return file.read_row_group(self.number, stored, use_threads=False).combine_chunks()


@dataclass(frozen=True)
class Sieve:
    archive: Archive
    event_sets: Sequence[EventSet]
    clock: int
    criteria: Criteria
    memory: int  # bytes

    def sifted(self, spared_keys: pa.Array) -> Sifted | None:
        """Nothing, where it would not pay or not fit into memory."""
        sizes = [sum(each.rows for each in self._sets(side)) for side in Side]
        if not self.criteria.short_way or min(sizes) < max(FEWEST_ROWS, max(sizes) / 3):
            return None
        try:
            sent, booked = (list(self._row_groups(side)) for side in Side)
            needed = booked[-1].rows.stop * _BYTES_A_ROW + sum(each.text_bytes for each in booked)
            return self._sift(sent, booked, spared_keys) if needed <= min(self.memory // 2, 2**30) else None
        except OSError as error:  # as pyarrow reports some damage
            raise pa.ArrowInvalid(str(error)) from error

    def _sift(self, sent: list[_RowGroup], booked: list[_RowGroup], spared_keys: pa.Array) -> Sifted:
        with ThreadPoolExecutor(_THREADS) as pool:
            partners, bookings, newest = self._proposed(pool, sent, booked, spared_keys)
            taken = np.zeros(len(bookings), bool)
            sums, sent_rest = [], SegmentWriter(self.archive.scratch_file())
            for pairs, rest in pool.map(partial(self._compared, partners, bookings, taken), sent):
                sums.append(pairs)
                sent_rest.write(rest)
            booked_rest = SegmentWriter(self.archive.scratch_file())
            for rest in pool.map(partial(self._booked_rest, bookings, taken), booked):
                booked_rest.write(rest)
        written = zip(Side, (sent_rest, booked_rest), strict=True)
        rest = [(side, Selection([each.path]) if each.close() else self.archive.select([])) for side, each in written]
        return Sifted(pa.concat_tables(sums), rest, newest)

    def _proposed(
        self, pool: ThreadPoolExecutor, sent: list[_RowGroup], booked: list[_RowGroup], spared_keys: pa.Array
    ) -> tuple[np.ndarray, pa.Table, pa.Table]:
        """Each sent row's likely partner, what is compared of the booked rows, and `Sifted.newest`."""
        sent_rows = sent[-1].rows.stop
        finder = Partners(sent_rows, booked[-1].rows.stop, spared_keys)

        def marked(group: _RowGroup) -> tuple[pa.Table, pa.Table]:
            held = _COMPARED if group.side is Side.BOOKED else ()
            events = group.read(list(dict.fromkeys(("key", "instant", "day", "outcome", "portion", *held))))
            keys, first_row = events["key"].chunk(0), group.first_row + sent_rows * (group.side is Side.BOOKED)
            are_seen, may_pair = self._are_seen(events), _has_outcome(events, _MAY_PAIR[group.side])
            finder.note(keys, first_row, are_seen & flags(keys.is_valid()), may_pair)
            filled = [name for name in held if name in events.column_names and events[name].null_count < len(events)]
            return _newest(events, are_seen & may_pair, group.side), events.select(filled)

        newest, tables = zip(*pool.map(marked, sent + booked), strict=True)
        bookings = pa.concat_tables(tables[len(sent) :], promote_options="permissive")
        del tables  # the memory of each column is needed twice while it is made one
        combined = pool.submit(bookings.combine_chunks)
        return finder.found(pool), combined.result(), pa.concat_tables(newest)

    def _compared(
        self, partners: np.ndarray, bookings: pa.Table, taken: Flags, group: _RowGroup
    ) -> tuple[pa.Table, pa.Table]:
        """The sums of its attempts that match, and its other events. It notes their bookings in `taken`."""
        events, own = group.read(SCHEMA.names), partners[group.rows]
        matches = own != NO_PARTNER
        sent, booked = _Columns(events), _Columns(bookings.take(np.maximum(own, 0)))
        matches &= flags(pc.equal(sent["key"], booked["key"]))
        for name in ("currency", "field_values"):
            if sent.has(name) and booked.has(name):
                matches &= ~flags(pc.not_equal(sent[name], booked[name]))
        if self.criteria.compare_values:
            both_empty = pc.and_(sent["value"].is_null(), booked["value"].is_null())
            matches &= flags(pc.coalesce(pc.equal(sent["value"], booked["value"]), both_empty))
        taken[own[matches]] = True
        return _summed(sent, booked, matches, self.criteria.hour_shift), self._rest(events, matches)

    def _booked_rest(self, bookings: pa.Table, taken: Flags, group: _RowGroup) -> pa.Table:
        events = group.read([name for name in SCHEMA.names if name not in bookings.column_names])
        for name in bookings.column_names:
            events = events.append_column(name, bookings[name][group.rows])
        return self._rest(events, taken[group.rows])

    def _rest(self, events: pa.Table, taken: Flags) -> pa.Table:
        rest = events.take(np.flatnonzero(~taken))
        return rest.filter(self._are_seen(rest)) if len(rest) else rest

    def _are_seen(self, events: pa.Table) -> Flags:
        counted = pc.is_in(events["portion"], pa.array([each.id for each in self.event_sets], pa.int64()))
        in_time = pc.less_equal(events["instant"], self.clock)
        return flags(pc.and_(counted, in_time)) & ~_has_outcome(events, [Outcome.UNREADABLE.value])

    def _sets(self, side: Side) -> list[EventSet]:
        return [each for each in self.event_sets if self.archive.catalog.files[each.file_id].side is side]

    def _row_groups(self, side: Side) -> Iterator[_RowGroup]:
        first_row = 0
        for path in self.archive.select(self._sets(side)).paths:
            metadata = pq.read_metadata(path)
            for number in range(metadata.num_row_groups):
                yield (group := _RowGroup(side, path, metadata, number, first_row))
                first_row = group.rows.stop


@dataclass(frozen=True)
class _Columns:
    """One that is not stored is null."""

    table: pa.Table

    def has(self, name: str) -> bool:
        return name in self.table.column_names and bool(self.table[name].null_count < len(self.table))

    def __getitem__(self, name: str) -> pa.Array:
        return self.table[name].chunk(0) if self.has(name) else pa.nulls(len(self.table), SCHEMA.field(name).type)

    def numbers(self, name: str) -> np.ndarray:
        return np.asarray(self[name].fill_null(0).to_numpy())


def _has_outcome(events: pa.Table, outcomes: list[str]) -> Flags:
    return is_among(events["outcome"].chunk(0), outcomes)


def _newest(events: pa.Table, chosen: Flags, side: Side) -> pa.Table:
    """One row per day, with the newest instant of the chosen events."""
    own = events.select(["day", "instant"])
    own = own if chosen.all() else own.filter(chosen)
    days = own["day"].cast(pa.int32()).to_numpy()
    starts = run_starts(days)
    runs = {"day": pa.array(days[starts], pa.date32()), "at": np.maximum.reduceat(own["instant"].to_numpy(), starts)}
    newest = pa.table(runs).group_by("day", use_threads=False).aggregate([("at", "max")])
    kind = {"side": pa.repeat(side.value, len(newest)), "outcome": pa.repeat(_MAY_PAIR[side][0], len(newest))}
    return pa.table(kind | {"day": newest["day"], "instant": newest["at_max"]})


def _summed(sent: _Columns, booked: _Columns, matches: Flags, hour_shift: int) -> pa.Table:
    sent_at, booked_at = sent.numbers("instant"), booked.numbers("instant")
    is_vague = (sent.numbers("vagueness") != EXACT_TIME) | (booked.numbers("vagueness") != EXACT_TIME)
    alike = {
        "day": sent["day"],
        "hour": pa.array((sent_at + hour_shift) // HOUR * HOUR - hour_shift),
        "delay": pa.array((booked_at - sent_at) // SECOND, mask=is_vague),
        "type": pc.coalesce(sent["type"], booked["type"]),
        "sent_currency": sent["currency"],
        "booked_currency": booked["currency"],
    }
    alike = {name: column for name, column in alike.items() if column.null_count < len(column)}
    added = {
        "last_booked": booked_at,
        "sent_value": sent["value"].cast(VALUE),
        "booked_value": booked["value"].cast(VALUE),
    }
    groups = pa.table(alike | added | {"matches": matches}).group_by(["matches", *alike], use_threads=False)
    sums = groups.aggregate([([], "count_all"), ("last_booked", "max"), ("sent_value", "sum"), ("booked_value", "sum")])
    sums = sums.rename_columns(["matches", *alike, "keys", *added]).filter(sums["matches"])
    columns = [sums[each.name] if each.name in sums.column_names else pa.nulls(len(sums)) for each in _PAIRS]
    return pa.table(columns, _PAIRS.names).cast(_PAIRS)
