"""Takes the keys that plainly match out of a large archive, so that sql/ sees only the rest.

It takes a key with one successful attempt and one booking that are equal in every respect that matching compares.
sql/keys/plain_pairs.sql would give the same rows for it, at several times the cost.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recon.archive.archive import Archive, Selection
from recon.archive.catalog import EventSet
from recon.archive.schema import EXACT_TIME, SCHEMA, VALUE, WHOLE_DAY
from recon.archive.segments import SegmentWriter
from recon.match.engine import RESENT
from recon.match.parameters import MatchParameters
from recon.match.partners import NO_PARTNER, Partners
from recon.match.row_groups import Columns, HeldRows, RowGroup, row_groups
from recon.match.slices import Appetite, Events
from recon.model.clock import HOUR, MINUTE, SECOND, SHORTEST_DAY
from recon.model.vocabulary import Outcome, Side
from recon.sources.cells.columns import Flags, flags
from recon.support.arrays import is_among, run_starts

FEWEST_ROWS = 100_000  # a side; below that it saves nothing
SIFTING = Appetite(bytes_a_row=20, copies=0.6)  # it finds partners for all rows, and holds the booked ones
_THREADS = 2
_MOST_ROWS = 2**30  # so that they can be numbered in 31 bits
_FOR_PROPOSING = ("key", "instant", "day", "outcome", "portion")
_COMPARED = ("key", "instant", "vagueness", "value", "currency", "type", "field_values")
_MAY_PAIR = {Side.SENT: [Outcome.OK.value, Outcome.ACCEPTED.value], Side.BOOKED: [Outcome.BOOKED.value]}
_SUM = pa.decimal128(38, VALUE.scale)
_PAIRS = pa.schema(
    {"day": pa.date32(), "hour": pa.int64()}
    | dict.fromkeys(("type", "sent_currency", "booked_currency"), pa.string())
    | dict.fromkeys(("delay", "keys", "last_booked", "slow_from", "slow_until"), pa.int64())
    | {"slow_from_date": pa.bool_()}
    | {"sent_value": _SUM, "booked_value": _SUM}
)
_NEWEST = pa.schema({"side": pa.string(), "outcome": pa.string(), "day": pa.date32(), "instant": pa.int64()})


@dataclass(frozen=True)
class Sifted:
    pairs: pa.Table = field(default_factory=_PAIRS.empty_table)  # as in sql/keys/plain_pairs.sql
    rest: Events = ()
    newest: pa.Table = field(default_factory=_NEWEST.empty_table)  # of the events that it may have taken, each day's


NOTHING_SIFTED = Sifted()


@dataclass(frozen=True)
class _Proposal:
    partners: np.ndarray  # for each sent row, the likely booked one
    bookings: HeldRows  # what is compared of them
    newest: pa.Table


@dataclass(frozen=True)
class Sieve:
    archive: Archive
    event_sets: Sequence[EventSet]
    clock: int
    parameters: MatchParameters

    def sifted(self, events: Events, spared_keys: pa.Array) -> Sifted:
        """Every row of their files must be wanted, if its set counts. It takes nothing where it would not pay."""
        paths = ([path for own, each in events if own is side for path in each.paths] for side in Side)
        try:
            sent, booked = (list(row_groups(side, own)) for side, own in zip(Side, paths, strict=True))
            sizes = [groups[-1].rows.stop if groups else 0 for groups in (sent, booked)]
            rows = sum(sizes)
            if not self.parameters.short_way or min(sizes) < max(FEWEST_ROWS, max(sizes) / 3) or rows > _MOST_ROWS:
                return NOTHING_SIFTED
            sifted = self._sift(sent, booked, spared_keys)
        except OSError as error:  # as pyarrow reports some damage
            raise pa.ArrowInvalid(str(error)) from error
        if 2 * (pc.sum(sifted.pairs["keys"]).as_py() or 0) < rows - FEWEST_ROWS:
            pa.default_memory_pool().release_unused()  # the engine may need as much again for the rest
        return sifted

    def _sift(self, sent: list[RowGroup], booked: list[RowGroup], spared_keys: pa.Array) -> Sifted:
        with ThreadPoolExecutor(_THREADS) as pool:
            proposal = self._proposed(pool, sent, booked, spared_keys)
            taken = np.zeros(booked[-1].rows.stop, bool)
            sums, sent_rest = [], SegmentWriter(self.archive.scratch_file())
            for pairs, rest in pool.map(partial(self._compared, proposal, taken), sent):
                sums.append(pairs)
                sent_rest.write(rest)
            booked_rest = SegmentWriter(self.archive.scratch_file())
            for rest in pool.map(partial(self._booked_rest, taken), booked, proposal.bookings.tables):
                booked_rest.write(rest)
        written = zip(Side, (sent_rest, booked_rest), strict=True)
        rest = [(side, Selection([each.path]) if each.close() else self.archive.select([])) for side, each in written]
        return Sifted(pa.concat_tables(sums), rest, proposal.newest)

    def _proposed(
        self, pool: ThreadPoolExecutor, sent: list[RowGroup], booked: list[RowGroup], spared_keys: pa.Array
    ) -> _Proposal:
        sent_rows = sent[-1].rows.stop
        finder = Partners(sent_rows, booked[-1].rows.stop, spared_keys)

        def noted(group: RowGroup) -> tuple[pa.Table, pa.Table]:
            held = _COMPARED if group.side is Side.BOOKED else ()
            events = group.read(dict.fromkeys((*_FOR_PROPOSING, *held)))
            keys, first_row = events["key"].chunk(0), group.first_row + sent_rows * (group.side is Side.BOOKED)
            are_seen, may_pair = self._are_seen(events), _has_outcome(events, _MAY_PAIR[group.side])
            finder.note(keys, first_row, are_seen & flags(keys.is_valid()), may_pair)
            filled = [name for name in held if name == "key" or Columns(events).has(name)]
            return _newest_of(events, are_seen & may_pair, group.side), events.select(filled)

        newest, tables = zip(*pool.map(noted, sent + booked), strict=True)
        return _Proposal(finder.found(pool), HeldRows(tables[len(sent) :]), pa.concat_tables(newest))

    def _compared(self, proposal: _Proposal, taken: Flags, group: RowGroup) -> tuple[pa.Table, pa.Table]:
        """The sums of its attempts that match, and its other events. It notes their bookings in `taken`."""
        events, own = group.read(SCHEMA.names), proposal.partners[group.rows]
        matches = own != NO_PARTNER
        sent, booked = Columns(events), Columns(proposal.bookings.take(np.maximum(own, 0)))
        matches &= flags(pc.equal(sent["key"], booked["key"]))
        for name in ("currency", "field_values"):
            if sent.has(name) and booked.has(name):
                matches &= ~flags(pc.not_equal(sent[name], booked[name]))
        if self.parameters.compare_values:
            matches &= _are_equal(sent["value"], booked["value"])
        taken[own[matches]] = True
        return _summed(sent, booked, matches, self.parameters), self._rest(events, matches)

    def _booked_rest(self, taken: Flags, group: RowGroup, held: pa.Table) -> pa.Table:
        events = group.read(name for name in SCHEMA.names if name not in held.column_names)
        for name in held.column_names:
            events = events.append_column(name, held[name])
        return self._rest(events, taken[group.rows])

    def _rest(self, events: pa.Table, taken: Flags) -> pa.Table:
        rest = events.take(np.flatnonzero(~taken))
        return rest.filter(self._are_seen(rest)) if len(rest) else rest

    def _are_seen(self, events: pa.Table) -> Flags:
        sets = events["portion"].to_numpy()
        starts = run_starts(sets)
        counted = np.repeat(np.isin(sets[starts], self._set_ids), np.diff(starts, append=len(sets)))
        in_time = flags(pc.less_equal(events["instant"], self.clock))
        return counted & in_time & ~_has_outcome(events, [Outcome.UNREADABLE.value])

    @cached_property
    def _set_ids(self) -> np.ndarray:
        return np.array([RESENT, *(each.id for each in self.event_sets)])


def _are_equal(sent: pa.Array, booked: pa.Array) -> Flags:
    """Two empty values are."""
    return flags(pc.equal(sent, booked)) | (flags(sent.is_null()) & flags(booked.is_null()))


def _has_outcome(events: pa.Table, outcomes: list[str]) -> Flags:
    return is_among(events["outcome"].chunk(0), outcomes)


def _summed(sent: Columns, booked: Columns, matches: Flags, parameters: MatchParameters) -> pa.Table:
    """As sql/keys/plain_pairs.sql, of the rows that match."""
    sent_at, booked_at, shift = sent.numbers("instant"), booked.numbers("instant"), parameters.hour_shift
    is_vague = (sent.numbers("vagueness") != EXACT_TIME) | (booked.numbers("vagueness") != EXACT_TIME)
    alike = {
        "day": sent["day"],
        "hour": pa.array((sent_at + shift) // HOUR * HOUR - shift),
        "delay": pa.array((booked_at - sent_at) // SECOND, mask=is_vague if is_vague.any() else None),
        "type": pc.coalesce(sent["type"], booked["type"]) if booked.has("type") else sent["type"],
        "sent_currency": sent["currency"],
        "booked_currency": booked["currency"],
    }
    alike |= _if_slow(sent, booked_at, parameters.grace)
    alike = {name: column for name, column in alike.items() if column.null_count < len(column)}
    values = {"sent_value": sent["value"].cast(VALUE)}  # an older file may have fewer digits
    if not parameters.compare_values:
        values["booked_value"] = booked["value"].cast(VALUE)
    rows = pa.table(alike | values | {"last_booked": booked_at, "matches": matches})
    totals = [([], "count_all"), ("last_booked", "max"), *((name, "sum") for name in values)]
    sums = rows.group_by(["matches", *alike], use_threads=False).aggregate(totals)
    sums = sums.rename_columns(["matches", *alike, "keys", "last_booked", *values]).filter(sums["matches"])
    if parameters.compare_values:  # then only equal ones match
        sums = sums.append_column("booked_value", sums["sent_value"])
    columns = [sums[each.name] if each.name in sums.column_names else pa.nulls(len(sums)) for each in _PAIRS]
    return pa.table(columns, _PAIRS.names).cast(_PAIRS)


def _if_slow(sent: Columns, booked_at: np.ndarray, grace: int) -> dict[str, pa.Array]:
    """As sql/terms/is_slow.sql: the times of the pairs that may be late."""
    due_at, is_date = sent.numbers("instant"), sent.numbers("vagueness") == WHOLE_DAY
    if sent.has("due"):
        is_date &= sent.numbers("due") <= due_at
        due_at = np.maximum(due_at, sent.numbers("due"))
    in_time = booked_at - due_at <= grace + is_date * SHORTEST_DAY
    if in_time.all():
        return {}
    return {
        "slow_from": pa.array(due_at - due_at % MINUTE, mask=in_time),
        "slow_from_date": pa.array(is_date, mask=in_time),
        "slow_until": pa.array(booked_at - booked_at % SECOND, mask=in_time),
    }


def _newest_of(events: pa.Table, chosen: Flags, side: Side) -> pa.Table:
    """For each day one event that stands for the chosen ones, which are all successful."""
    own = events.select(["day", "instant"])
    own = own if chosen.all() else own.filter(chosen)
    day_numbers = own["day"].cast(pa.int32()).to_numpy()
    starts = run_starts(day_numbers)
    days, places = np.unique(day_numbers[starts], return_inverse=True)
    instants = np.full(len(days), np.iinfo(np.int64).min)
    np.maximum.at(instants, places, np.maximum.reduceat(own["instant"].to_numpy(), starts))
    outcome = Outcome.OK if side is Side.SENT else Outcome.BOOKED
    kind = {"side": pa.repeat(side.value, len(days)), "outcome": pa.repeat(outcome.value, len(days))}
    return pa.table(kind | {"day": pa.array(days, pa.date32()), "instant": instants})
