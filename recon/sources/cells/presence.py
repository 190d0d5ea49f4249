"""Which lines of a batch have the fields that the settings name. A change of the log's format shows there."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recon.config.source import BUSINESS_FORMATS, Source
from recon.model.field_runs import MOST_RUNS, FieldRun, FieldRuns
from recon.sources.cells.columns import Flags, Integers, flags
from recon.sources.cells.expressions import Expressions
from recon.sources.formats.batch import folded


def watched_fields(source: Source, expressions: Expressions, columns: Sequence[str]) -> dict[str, bool]:
    """For each, whether every line should have it, or only every record."""
    if source.url or source.format in BUSINESS_FORMATS:
        return {}  # a query fails without its column, and a standard has optional parts
    tested = set(map(folded, expressions.where.inputs if expressions.where else ()))
    for name, expression in reversed(expressions.derived.items()):
        if name in tested:
            tested.update(map(folded, expression.inputs))
    # Requests and their answers have different fields.
    return {name: folded(name) in tested for name in columns if folded(name) in tested or not source.correlation}


@dataclass(frozen=True)
class FieldPresence:
    instants: pa.Array  # null where a line has no time
    clock: int
    cells: Mapping[str, pa.Array]  # by field; null where a line lacks it
    asked: Mapping[str, Flags]  # by field: the lines that should have it

    def runs(self, lines: pa.Array, start: int = 0) -> FieldRuns:
        """Of the rows from `start` on, whose line numbers are given."""
        if not (self.cells and len(lines)):
            return {}
        # As microseconds, the line numbers put lines of one time in order.
        times = self._times(self.instants.slice(start, len(lines))) + lines.fill_null(0).to_numpy()
        found: dict[str, tuple[FieldRun, ...]] = {}
        for field, cells in self.cells.items():
            asked = self.asked[field][start : start + len(lines)]
            own = cells.slice(start, len(lines))
            if not own.null_count and asked.all():
                found[field] = (FieldRun(int(times.min()), int(times.max()), len(times), True),)
            elif asked.any():
                found[field] = _runs(times[asked], flags(own.is_valid())[asked])
        return found

    def _times(self, instants: pa.Array) -> Integers:
        """A line without a time has its neighbour's."""
        if instants.null_count:
            instants = pc.fill_null_backward(pc.fill_null_forward(instants)).fill_null(self.clock)
        return np.asarray(instants.to_numpy(), np.int64)


NO_FIELDS = FieldPresence(pa.nulls(0), 0, {}, {})


def _runs(times: Integers, has_field: Flags) -> tuple[FieldRun, ...]:
    order = np.argsort(times, kind="stable")
    times, has_field = times[order], has_field[order]
    borders = [0, *(np.flatnonzero(np.diff(has_field))[:MOST_RUNS] + 1).tolist(), len(times)][: MOST_RUNS + 1]
    return tuple(
        FieldRun(int(times[start]), int(times[end - 1]), end - start, bool(has_field[start]))
        for start, end in pairwise(borders)
    )
