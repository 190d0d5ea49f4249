"""Finds the parts of the traffic in which faults gather: the best, then the best of the rest, and so on.

A part is up to two tests and a span. Its score is its surprise, less the logarithm of the number of parts of its shape,
so that a further condition must earn its place.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from math import log

import numpy as np

from recon.incidents.conditions import Span, Test, Weights, best_spans, best_test
from recon.incidents.records import UNKNOWN, Records
from recon.incidents.significance import Floats, Table, fisher, stands, surprise
from recon.model.clock import SECOND
from recon.sources.cells.columns import Flags
from recon.support.arrays import run_starts

FEWEST = 5  # records in a segment
FEWEST_IN_A_SPAN = 8  # fewer in a row may be one request, however they were logged
_LEAST_RATE, _LEAST_RATE_IN_A_SPAN = 0.1, 0.2
_LEAST_LIFT = 3  # times the rate outside
_NEARLY_ALL = 0.9
_MOST_PARTS = 50
_STARTS = 4
_SHAPES = 5  # a span; one or two tests; each of those with a span
_ONE_REQUEST = 2 * SECOND
_LARGEST_REQUEST = 20
_LARGEST_MIXED_REQUEST = 50  # more healthy records of one time are a file, whose records fail one by one


@dataclass(frozen=True)
class Part:
    tests: tuple[Test, ...] = ()
    span: Span | None = None

    @property
    def log_tried(self) -> float:
        return log(_SHAPES) + sum(each.log_tried for each in self.tests) + (self.span.log_tried if self.span else 0)

    def holds(self, records: Records) -> Flags:
        inside = self.span.holds(records) if self.span else np.ones(len(records.at), bool)
        for test in self.tests:
            inside &= test.holds(records)
        return inside

    def is_known(self, records: Records) -> Flags:
        """A record that was archived without one of its columns lies neither inside nor outside."""
        known = np.ones(len(records.at), bool)
        for test in self.tests:
            known &= records.columns[test.column].codes != UNKNOWN
        return known


def parts_at_fault(records: Records, shares: Floats) -> Iterator[tuple[Part, Flags]]:
    """Each with the records that it explains. None is in two. `shares` say how much each record counts."""
    strata, found = [records.is_hit | records.is_healthy], 0
    while strata and found < _MOST_PARTS:
        search = Search(records, strata.pop(), shares)
        if (part := search.best()) is None:
            continue
        found += 1
        inside = part.holds(records)
        strata.append(search.compared & ~inside)
        if search.is_a_cause(part):
            yield part, search.compared & inside & records.is_hit
        else:  # faults are merely more frequent there, and a cause inside must stand out from that
            strata.append(search.compared & inside)


def request_shares(records: Records) -> Floats:
    """Records that travel in one request are lost together, so together they count as one."""
    compared = np.flatnonzero(records.is_hit | records.is_healthy)
    at, is_hit = records.at[compared], records.is_hit[compared]
    shares = np.zeros(len(records.at))
    if not len(compared):
        return shares
    # A request ends at a pause. Where there is none, it is what one tick of the clock holds.
    pauses = np.cumsum(np.diff(at, prepend=at[0]) > SECOND)
    ticks = (at - at[run_starts(pauses)][pauses]) // _ONE_REQUEST
    requests = np.cumsum((np.diff(pauses, prepend=0) != 0) | (np.diff(ticks, prepend=0) != 0))
    hit, healthy = (np.bincount(requests, each)[requests] for each in (is_hit, ~is_hit))
    is_file = records.is_date[compared] | (healthy * records.one_in > _LARGEST_MIXED_REQUEST)
    one_by_one = is_file & (healthy > 0)
    shares[compared] = np.where(one_by_one, 1, 1 / np.minimum(np.where(is_hit, hit, healthy), _LARGEST_REQUEST))
    return shares


@dataclass(frozen=True, eq=False)
class Search:
    records: Records
    compared: Flags
    shares: Floats

    def best(self) -> Part | None:
        """Nothing, unless chance would rarely give it."""
        if np.count_nonzero(self.compared & self.records.is_hit) < FEWEST:
            return None
        starts = sorted(self._narrowed(Part()), key=self._score, reverse=True)[:_STARTS]
        best = max(map(self._climbed, starts), key=self._score, default=None)
        return self._first_of_several(best) if best and self.stands(best) else None

    def stands(self, part: Part) -> bool:
        if part.tests:
            return stands(fisher(self._table(part, self._weights_of_runs)), part.log_tried)
        batch = self._usual_batch(part)
        return stands(fisher(Table(*(each / batch for each in self._table(part, self._weights)))), part.log_tried)

    def is_a_cause(self, part: Part) -> bool:
        """Whether it has hit enough of its records to tell a person where to look."""
        is_hit = (self.compared & self.records.is_hit).astype(float)
        counts = Weights(is_hit, is_hit + (self.compared & ~self.records.is_hit) * self.records.one_in)
        hit, inside, all_hit, everyone = self._table(part, counts)
        rate, rate_outside = hit / inside, (all_hit - hit) / max(everyone - inside, 1)
        fewest, least_rate = (FEWEST, _LEAST_RATE) if part.tests else (FEWEST_IN_A_SPAN, _LEAST_RATE_IN_A_SPAN)
        return hit >= fewest and rate >= max(least_rate, min(_LEAST_LIFT * rate_outside, _NEARLY_ALL))

    def _climbed(self, part: Part) -> Part:
        """Adds, drops or swaps one condition at a time, for as long as that gains."""
        while True:
            wider = [replace(part, tests=tuple(each for each in part.tests if each != test)) for test in part.tests]
            wider += [replace(part, span=None)] if part.span else []
            wider = [each for each in wider if each != Part()]
            others = [*wider, *(other for each in (part, *wider) for other in self._narrowed(each))]
            best = max(others, key=self._score, default=part)
            if self._score(best) <= self._score(part) + 1e-9:
                return part
            part = best

    def _narrowed(self, part: Part) -> list[Part]:
        """By one more condition, in the most promising ways."""
        if part not in self._narrower:
            records, used = self.records, {each.column for each in part.tests}
            among = np.flatnonzero(self.compared & part.holds(records))
            spans = [] if part.span else sorted(best_spans(records.at, among, self._weights), key=repr)
            free = [name for name in records.columns if name not in used and len(used) < 2]
            tests = filter(None, (best_test(name, records, among, self._weights) for name in free))
            self._narrower[part] = [
                *(replace(part, span=span) for span in spans),
                *(replace(part, tests=(*part.tests, test)) for test in tests),
            ]
        return self._narrower[part]

    def _first_of_several(self, part: Part) -> Part:
        """Two outages are two, however short the healthy time between them."""
        if not (part.span and (pause := self._pause_in(part))):
            return part
        at = self.records.at[self.compared & self.records.is_hit & part.holds(self.records)]
        sides = (each for each in (at[at < pause.since], at[at > pause.until]) if len(each))
        shorter = (replace(part, span=replace(part.span, since=int(own[0]), until=int(own[-1]))) for own in sides)
        best = max(shorter, key=self._score)
        return self._first_of_several(best) if self.is_a_cause(best) and self.stands(best) else part

    def _pause_in(self, part: Part) -> Span | None:
        """A run of time in which too many were healthy for the rest of it."""
        inside = self.compared & part.holds(self.records)
        total = self._weights.total * inside
        healthy = Weights(total * ~self.records.is_hit, total)
        spans = sorted(best_spans(self.records.at, np.flatnonzero(inside), healthy), key=repr)
        for span in spans:
            table = self._table(Part(span=span), healthy)
            lost, lost_around = 1 - table.hit / table.inside, 1 - table.all_hit / table.everyone
            if _LEAST_LIFT * lost < lost_around and stands(fisher(table), span.log_tried):
                return span
        return None

    def _usual_batch(self, part: Part) -> float:
        """How many faults come in a row outside it, where they are too few for an outage. So many count as one."""
        outside = np.flatnonzero(self.compared & ~part.holds(self.records))
        starts = run_starts(self.records.is_hit[outside])
        runs = np.add.reduceat(self._weights.hit[outside], starts) if len(outside) else np.zeros(0)
        short = runs[(runs > 0) & (runs < FEWEST_IN_A_SPAN)]
        return max(float(np.append(short, 1).mean()), 1)

    def _score(self, part: Part) -> float:
        if part not in self._scores:
            self._scores[part] = float(surprise(*self._table(part, self._weights))) - part.log_tried
        return self._scores[part]

    def _table(self, part: Part, weights: Weights) -> Table:
        return weights.table(part.holds(self.records), part.is_known(self.records))

    @cached_property
    def _weights(self) -> Weights:
        total = self.shares * self.compared
        return Weights(total * self.records.is_hit, total)

    @cached_property
    def _weights_of_runs(self) -> Weights:
        """A few faults in a row may be one mishap, and neighbours often share their cells. So they count as one."""
        compared = np.flatnonzero(self.compared)
        lengths = np.diff(run_starts(self.records.is_hit[compared]), append=len(compared))
        hit = self._weights.hit.copy()
        hit[compared] = np.minimum(hit[compared], np.repeat(1 / np.minimum(lengths, FEWEST_IN_A_SPAN), lengths))
        return Weights(hit, self._weights.total - self._weights.hit + hit)

    @cached_property
    def _scores(self) -> dict[Part, float]:
        return {}

    @cached_property
    def _narrower(self) -> dict[Part, list[Part]]:
        return {}
