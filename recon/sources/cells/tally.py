"""Counts, adds and numbers a file's rows as they pass, to hold them against its trailer or its total row."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recon.config.source import Source
from recon.model.control import Check, Control, Numbers, Proof, compared
from recon.model.message import Message
from recon.model.values import EXACT
from recon.sources.cells.columns import Flags, flags, trimmed
from recon.sources.cells.values import parse_value
from recon.sources.formats.batch import Batch

_NO_NUMBER = Message("is no whole number. Check `sequence`, or cut the number out with `derive`").as_text()
_NUMBER = r"^[0-9]{1,18}(\.0+)?$"


@dataclass
class Tally:
    source: Source
    controls: list[Control] = field(default_factory=list)
    numbers: list[Numbers] = field(default_factory=list)
    ends_like_a_total: bool = False
    _rows: int = 0
    _sum: Decimal = Decimal(0)
    _unsigned_sum: Decimal = Decimal(0)  # a file that has its signs apart may add up without them

    def add(self, values: pa.Array | None, counted: Flags) -> None:
        self._rows += int(np.count_nonzero(counted))
        if values is not None:
            values = values if counted.all() else values.filter(counted)
            self._sum = EXACT.add(self._sum, pc.sum(values).as_py() or 0)
            if self.source.negative_when:
                self._unsigned_sum = EXACT.add(self._unsigned_sum, pc.sum(pc.abs(values)).as_py() or 0)

    def take_total(self, value: Decimal) -> bool:
        """Whether a last row without a time is the total of those that were added."""
        self.ends_like_a_total = True
        is_total = self._rows >= 2 and self._adds_up_to(value)
        if is_total:
            self.controls.append(Check(Proof.TOTAL_ROW, ""))
        return is_total

    def take_controls(self, batch: Batch) -> None:
        self.controls += [*batch.controls, *self._trailer_checks(batch.trailer)]

    def _adds_up_to(self, stated: Decimal) -> bool:
        return stated == self._sum or (bool(self.source.negative_when) and stated == self._unsigned_sum)

    def _trailer_checks(self, groups: Mapping[str, str]) -> Iterator[Check]:
        if "count" in groups:
            digits = re.sub("[ .,']", "", groups["count"])
            count = int(digits) if re.fullmatch("[0-9]{1,30}", digits) else None
            yield _check(Message("the number of records"), count, self._rows)
        if "sum" in groups:
            assert self.source.scale != "currency"
            value = parse_value(groups["sum"], self.source.decimal, self.source.scale)
            stated = value if isinstance(value, Decimal) else None
            yield _check(Message("the sum"), stated, stated if stated and self._adds_up_to(stated) else self._sum)

    def add_numbers(self, batch: Batch, numbers: pa.Array, instants: pa.Array, days: pa.Array) -> None:
        """A line without a time takes that of its neighbour."""
        table = pa.table([batch.lines, numbers, instants, days], ["line", "number", "instant", "day"])
        if batch.unselected:
            lines, cells = zip(*batch.unselected, strict=True)
            others = pa.table({"line": lines, "number": parse_numbers(pa.array(cells, pa.string()))[0]})
            table = pa.concat_tables([table, others], promote_options="default").sort_by("line")
        for name in ("instant", "day"):
            filled = pc.fill_null_backward(pc.fill_null_forward(table[name]))
            table = table.drop_columns(name).append_column(name, filled)
        self.numbers += _ranges(table.filter(pc.is_valid(table["number"])), batch.unfinished)

    def add_doubtful_numbers(self, batch: Batch, numbers: pa.Array) -> None:
        """Of lines that tell no time, or whose cells may have slipped."""
        self.numbers += [Numbers(0, each, each, 0, None, batch.unfinished) for each in numbers.drop_null().to_pylist()]


def _check(what: Message, stated: Decimal | int | None, found: Decimal | int) -> Check:
    if stated is None:
        return Check(Proof.TRAILER, "", Message("{what} cannot be read. Check `trailer` and `decimal`", what=what))
    return compared(Proof.TRAILER, what, stated, found)


def parse_numbers(column: pa.Array) -> tuple[pa.Array, pa.Array]:
    """Numbers and problems. An empty cell has neither."""
    column = trimmed(column)
    fits = pc.match_substring_regex(column, _NUMBER)
    digits = pc.replace_substring_regex(pc.if_else(fits, column, None), r"\.0+$", "")
    return digits.cast(pa.int64()), pc.if_else(flags(fits) | flags(pc.equal(column, "")), None, _NO_NUMBER)


def _ranges(table: pa.Table, unfinished: bool) -> Iterator[Numbers]:
    if not len(table):
        return
    table = table.sort_by([("instant", "ascending"), ("number", "ascending")])
    numbers, instants = table["number"].to_numpy(), table["instant"].fill_null(0).to_numpy()
    steps, days = np.diff(numbers), table["day"].cast(pa.int32()).fill_null(0).to_numpy()
    starts = np.flatnonzero(np.append(True, (steps < 0) | (steps > 1) | (np.diff(days) != 0)))
    ends = np.append(starts[1:], len(table)) - 1
    columns = (instants[starts], numbers[starts], numbers[ends], instants[ends])
    for since, first, last, until, day in zip(
        *(each.tolist() for each in columns), table["day"].take(starts).to_pylist(), strict=True
    ):
        yield Numbers(since, first, last, until, day, unfinished)
