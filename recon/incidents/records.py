"""The records among which a kind of finding has fallen: those at fault, the healthy ones, and their cells."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from recon.config.settings import Interface
from recon.match.matcher import Matcher
from recon.match.slices import Appetite, Events, Slice
from recon.model.clock import FOREVER, day_of, days_between
from recon.model.vocabulary import Kind, Side
from recon.sources.cells.columns import Flags, Integers, flags
from recon.sources.cells.fields import cell_pattern

SAMPLE = 100_000  # healthy records that a search looks at
_COUNTING = Appetite(bytes_a_row=250, copies=4)  # of every record, not only the sample
UNKNOWN = -1

_NUMBER = r"^[+-]?\d{1,18}(?:[.,]\d{1,12})?$"
# These are found only after a grace, so newer records are not judged yet.
_WAITING_KINDS = (Kind.MISSING, Kind.OUTDATED, Kind.NOT_CANCELLED)


@dataclass(frozen=True, eq=False)
class Column:
    """Each record's cell, as the place of its word."""

    codes: NDArray[np.int32]  # UNKNOWN where the record was archived without this column
    words: pa.Array

    @staticmethod
    def of(cells: pa.Array) -> "Column":
        encoded = pc.dictionary_encode(cells)
        return Column(encoded.indices.fill_null(UNKNOWN).to_numpy(), encoded.dictionary)

    @cached_property
    def numbers(self) -> NDArray[np.float64]:
        """Of each word; NaN for one that is none."""
        return numbers_in(self.words)

    @cached_property
    def lengths(self) -> Integers:
        return np.asarray(pc.utf8_length(self.words).to_numpy(), np.int64)

    @cached_property
    def beyond_ascii(self) -> Flags:
        return ~flags(pc.string_is_ascii(self.words))


def numbers_in(texts: pa.Array) -> NDArray[np.float64]:
    numbers = pc.if_else(pc.match_substring_regex(texts, _NUMBER), pc.replace_substring(texts, ",", "."), None)
    return np.asarray(pc.utf8_ltrim(numbers, "+").cast(pa.float64()).to_numpy(zero_copy_only=False))


@dataclass(frozen=True, kw_only=True, eq=False)
class Records:
    """In order of time. One that is neither at fault nor healthy is not judged yet, or is explained already."""

    at: Integers  # its first attempt; for `unexpected`, its first booking
    is_date: Flags
    finding: Integers  # the place of its finding among those that were given, or UNKNOWN
    is_booked: Flags  # and has no finding of this kind
    is_healthy: Flags  # as `is_booked`, and old enough that a fault would have been found
    retried: Flags  # an attempt failed, and another followed
    first_booked: Integers
    last_booked: Integers
    columns: Mapping[str, Column]
    one_in: int = 1  # of the records without a finding, so many stand behind each

    @cached_property
    def is_hit(self) -> Flags:
        return np.not_equal(self.finding, UNKNOWN)


class Population:
    """One interface's keys from a day on."""

    def __init__(
        self, matcher: Matcher, first_day: date, at_fault: pa.Table, judged_before: int, stuck_before: int | None
    ) -> None:
        """`at_fault` has the `key` and the `first_day` of every finding."""
        self._matcher, self._first_day, self._judged_before = matcher, first_day, judged_before
        self._at_fault, self._stuck_before = at_fault, stuck_before
        sent = matcher.archive.catalog.counted(Side.SENT)
        size = sum(count for each in sent for day, count in each.per_day.items() if day >= first_day)
        self._one_in = max(-(-size // SAMPLE), 1)

    def sample(self, kind: Kind, unexplained: pa.Array) -> Records:
        """All with a finding, and a fixed choice of the others. `unexplained` are the keys of this kind's findings."""
        return self._records(self._sample, kind, unexplained, self._one_in)

    def everyone(self, kind: Kind, unexplained: pa.Array) -> Iterator[Records]:
        if self._one_in == 1:
            yield self.sample(kind, unexplained)
            return
        for rows in self._matcher.by_key(Slice(self._events()), _COUNTING, lambda own: self._rows(own.events, 1)):
            yield self._records(rows, kind, unexplained, one_in=1)

    @cached_property
    def _sample(self) -> pa.Table:
        return self._rows(self._events(), self._one_in)

    def _events(self) -> Events:
        matcher = self._matcher
        days = set(days_between(self._first_day, day_of(matcher.clock, matcher.config.zone)))
        return matcher.events(None if matcher.has_uses else days)  # a use begins where the one before has ended

    def _rows(self, events: Events, one_in: int) -> pa.Table:
        matcher = self._matcher
        first_days = self._at_fault.group_by("key").aggregate([("first_day", "min")])
        with matcher.session(events, first_day=self._first_day, one_in=one_in) as session:
            session.bind_rows("at_fault", first_days.rename_columns({"first_day_min": "first_day"}))
            session.run("incidents/chosen")
            matcher.bind_uses(session)
            session.run("incidents/records")
            return session.fetch("select * from key_records order by coalesce(sent, booked).instant, key")

    def _records(self, rows: pa.Table, kind: Kind, unexplained: pa.Array, one_in: int) -> Records:
        side = Side.BOOKED if kind is Kind.UNEXPECTED else Side.SENT
        rows = rows.filter(pc.is_valid(rows[side]))
        if side is Side.BOOKED:
            rows = rows.take(pc.sort_indices(pc.struct_field(rows[side], "instant")))
        sent, booked = (rows[each].combine_chunks() for each in Side)
        own = sent if side is Side.SENT else booked
        at = _integers(pc.struct_field(own, "instant"))
        of_this_kind = self._at_fault.filter(pc.equal(self._at_fault["kind"], kind.value))["key"]
        is_booked = flags(sent.is_valid()) & flags(booked.is_valid()) & ~flags(pc.is_in(rows["key"], of_this_kind))
        first_booked = _integers(pc.struct_field(booked, "instant"))
        finding = _integers(pc.index_in(rows["key"], unexplained), UNKNOWN)
        is_judged = at < (self._judged_before if kind in _WAITING_KINDS else FOREVER)
        if kind is Kind.OUTDATED:  # the booking may be of an earlier state
            is_booked &= is_judged | (first_booked >= at)
        elif kind is Kind.STUCK:  # the next step may still have time
            is_booked &= first_booked < (self._stuck_before or first_booked[finding != UNKNOWN].max(initial=0))
        interface = self._matcher.interface
        columns = _cells(interface, side, own)
        if side is Side.SENT and kind not in (Kind.MISSING, Kind.OUTDATED, Kind.REVERSED):
            theirs = _cells(interface, Side.BOOKED, booked)
            only_theirs = {name for source in interface.booked for name in source.details} | {"type", "source"}
            columns |= {name: theirs[name] for name in theirs if name in only_theirs and name not in columns}
        return Records(
            at=at,
            is_date=flags(pc.struct_field(own, "is_date")),
            finding=finding,
            is_booked=is_booked,
            is_healthy=is_booked & is_judged,
            retried=flags(rows["retried"]),
            first_booked=first_booked,
            last_booked=_integers(rows["last_booked"]),
            columns={name: Column.of(cells) for name, cells in columns.items()},
            one_in=one_in,
        )


def _integers(column: pa.Array | pa.ChunkedArray, null: int = 0) -> Integers:
    return np.asarray(column.fill_null(null).to_numpy(), np.int64)


def _cells(interface: Interface, side: Side, rows: pa.StructArray) -> dict[str, pa.Array]:
    """By name. Of columns that tell the same, the earlier is named."""
    sources = interface.sources(side)
    cells = _unpacked(pc.struct_field(rows, "detail_cells"), [name for each in sources for name in each.details])
    others = _unpacked(pc.struct_field(rows, "field_cells"), [name for each in sources for name in each.fields])
    if len(sources) > 1:
        others["source"] = pc.struct_field(rows, "source")
    for name in ("type", "currency"):
        if interface.maps(side, name):
            others[name] = pc.struct_field(rows, name).fill_null("")
    if interface.maps(side, "status"):
        others["status"] = pc.struct_field(rows, "status")  # a failed one is left out: it is the loss, not its cause
    if interface.maps(side, "value"):
        values = pc.struct_field(rows, "value").cast(pa.float64()).cast(pa.string())
        others["value"] = values.fill_null("")
    return cells | {name: column for name, column in others.items() if name not in cells}


def _unpacked(packed: pa.Array, names: Sequence[str]) -> dict[str, pa.Array]:
    return {name: pc.struct_field(pc.extract_regex(packed, cell_pattern(re.escape(name))), "cell") for name in names}
