"""What a pattern is given, what it returns, and the pictures that patterns share."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo
from functools import cached_property
from typing import Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recon.incidents.records import Records
from recon.model.clock import DAY, HOUR, MINUTE, SECOND, day_of, day_start, moment_of
from recon.model.incident import Cause, Example, Timeline
from recon.model.vocabulary import Kind
from recon.sources.cells.columns import Integers
from recon.support.text import redacted, shortened

_STEPS = (SECOND, 10 * SECOND, MINUTE, 2 * MINUTE, 5 * MINUTE, 15 * MINUTE, HOUR, 3 * HOUR, 6 * HOUR, DAY, 7 * DAY)
_MOST_STEPS = 72
_EXAMPLES = 4
_LONGEST_CELL = 60


class Keys(Protocol):
    """See records.Population."""

    def sample(self, kind: Kind, unexplained: pa.Array) -> Records: ...

    def everyone(self, kind: Kind, unexplained: pa.Array) -> Iterator[Records]: ...


@dataclass(frozen=True)
class Explanation:
    cause: Cause
    findings: pa.Array  # their ids


@dataclass(frozen=True, kw_only=True)
class Evidence:
    unexplained: pa.Table  # ledger.incidents.FINDINGS, and each one's `logged_key` and `record`, the key of its Records
    population: Keys
    zone: tzinfo
    redact: Sequence[str] = ()

    def without(self, explained: Sequence[Explanation]) -> "Evidence":
        if not explained:
            return self
        ids = pa.concat_arrays([each.findings for each in explained])
        return replace(self, unexplained=self.unexplained.filter(pc.invert(pc.is_in(self.unexplained["id"], ids))))

    def findings(self, kind: Kind) -> pa.Table:
        return self._by_kind.get(kind, self.unexplained[:0])

    def ids(self, kind: Kind, places: Integers) -> pa.Array:
        return self.findings(kind)["id"].combine_chunks().take(places)

    def records(self, kind: Kind) -> Records:
        """For a search. The healthy ones may be a sample."""
        return self.population.sample(kind, self._keys(kind))

    def summed(self, kind: Kind, counts: Sequence[Callable[[Records], Integers]]) -> list[Integers]:
        """Each of these counts, over every record."""
        slices = [[count(own) for count in counts] for own in self.population.everyone(kind, self._keys(kind))]
        return [np.sum(each, axis=0) for each in zip(*slices, strict=True)]

    def moment(self, instant: int) -> datetime:
        return moment_of(int(instant), self.zone)

    def quoted(self, cell: str) -> str:
        """Redacted before it is cut short, or a pattern could miss what is left of a secret."""
        return shortened(redacted(cell, self.redact) or "", _LONGEST_CELL)

    def examples(self, sent: pa.Array, booked: pa.Array) -> tuple[Example, ...]:
        pairs = zip(sent[:_EXAMPLES].to_pylist(), booked[:_EXAMPLES].to_pylist(), strict=True)
        return tuple(Example(self.quoted(one or ""), self.quoted(other or "")) for one, other in pairs)

    def _keys(self, kind: Kind) -> pa.Array:
        return self.findings(kind)["record"].combine_chunks()

    @cached_property
    def _by_kind(self) -> dict[str, pa.Table]:
        kinds = self.unexplained["kind"]
        return {kind: self.unexplained.filter(pc.equal(kinds, kind)) for kind in kinds.unique().to_pylist()}


@dataclass(frozen=True)
class Axis:
    """Equal steps of time."""

    start: int
    step: int
    length: int

    @staticmethod
    def around(hit: Integers, others: Integers, zone: tzinfo) -> "Axis":
        """With as much time before and after as the faults took, if there are records for it."""
        since, until = int(hit.min()), int(hit.max())
        earlier, later = np.sort(others[others < since]), np.sort(others[others > until])
        margin = until - since
        if len(earlier):
            since = min(max(since - margin, int(earlier[0])), int(earlier[-min(len(earlier), 5)]))
        if len(later):
            until = max(min(until + margin, int(later[-1])), int(later[min(len(later), 5) - 1]))
        step = next((each for each in _STEPS if (until - since) // each < _MOST_STEPS), (until - since) // _MOST_STEPS)
        start = since - (since - day_start(day_of(since, zone), zone)) % step
        return Axis(start, step, (until - start) // step + 1)

    def counts(self, instants: Integers) -> Integers:
        steps = (instants - self.start) // self.step
        return np.bincount(steps[(steps >= 0) & (steps < self.length)], minlength=self.length)

    def timeline(self, hit: Integers, unharmed: Integers) -> Timeline:
        """`hit` are instants, and `unharmed` are counts."""
        counts = {"hit": tuple(self.counts(hit).tolist()), "unharmed": tuple(unharmed.tolist())}
        return Timeline(start=self.start, step=self.step, **counts)
