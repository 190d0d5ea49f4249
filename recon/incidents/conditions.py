"""What can set records apart: a test of one column, or a span of time. And, among some records, the best of each."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, auto
from math import ceil, log, log10

import numpy as np
import pyarrow.compute as pc

from recon.incidents.records import UNKNOWN, Column, Records
from recon.incidents.significance import Floats, Table, surprise
from recon.sources.cells.columns import Flags, Integers, flags
from recon.support.arrays import run_starts

_RATES = (0.995, 0.7, 0.35)  # for which a best span is sought
_FEW_WORDS = 12


class Relation(Enum):
    """The simplest first."""

    EQUAL = auto()
    BEYOND_ASCII = auto()
    ABOVE = auto()
    BELOW = auto()
    LONGER = auto()


@dataclass(frozen=True)
class Test:
    column: str
    relation: Relation
    argument: str | Decimal | int | None
    log_tried: float  # how many such tests there are, weighted so that simple ones cost less

    def holds(self, records: Records) -> Flags:
        column = records.columns[self.column]
        return np.append(self._fits(column), False)[column.codes]

    def _fits(self, column: Column) -> Flags:
        match self.relation:
            case Relation.EQUAL:
                return flags(pc.equal(column.words, self.argument))
            case Relation.BEYOND_ASCII:
                return column.beyond_ascii
            case Relation.ABOVE:
                return column.numbers > float(self.argument or 0)
            case Relation.BELOW:
                return column.numbers < float(self.argument or 0)
            case Relation.LONGER:
                return column.lengths > int(self.argument or 0)


@dataclass(frozen=True)
class Span:
    """Both ends are in it."""

    since: int
    until: int
    log_tried: float

    def holds(self, records: Records) -> Flags:
        return (records.at >= self.since) & (records.at <= self.until)


@dataclass(frozen=True)
class Weights:
    """How much each record counts. One that is not compared has none of either."""

    hit: Floats
    total: Floats

    def table(self, inside: Flags, everyone: Flags) -> Table:
        return Table(*(float(each @ chosen) for chosen in (inside, everyone) for each in (self.hit, self.total)))


def best_test(name: str, records: Records, among: Integers, weights: Weights) -> Test | None:
    """The one that most narrows the records `among` down to those at fault."""
    column = records.columns[name]
    is_known = column.codes != UNKNOWN
    all_hit, everyone = weights.hit @ is_known, weights.total @ is_known
    among = among[is_known[among]]
    hit, total = (np.bincount(column.codes[among], each[among], len(column.words)) for each in vars(weights).values())
    words = np.flatnonzero(total)
    best, best_score = None, 0.0
    for relation, order, ends in _ways_to_cut(column, words):
        if not len(ends):
            continue
        sums = (each[order] if relation is Relation.EQUAL else np.cumsum(each[order])[ends] for each in (hit, total))
        cuts = max(len(ends), min(len(words), _FEW_WORDS))  # or "longer than 2" would beat "equal to EFTA"
        log_tried = log(len(records.columns) * len(Relation) * cuts)
        scores = surprise(next(sums), next(sums), all_hit, everyone) - log_tried
        at = int(scores.argmax())
        if best is None or scores[at] > best_score + 1e-9:
            best, best_score = Test(name, relation, _argument(column, relation, order, ends[at]), log_tried), scores[at]
    return best


def _ways_to_cut(column: Column, words: Integers) -> Iterator[tuple[Relation, Integers, Integers]]:
    """The words in an order, and each place in it at which those that pass can end. For EQUAL, each passes alone."""
    if len(words) < 2:
        return
    yield Relation.EQUAL, words, np.arange(len(words))
    numeric = words[~np.isnan(column.numbers[words])]
    largest_first = numeric[np.argsort(-column.numbers[numeric], kind="stable")]
    for relation, order in ((Relation.ABOVE, largest_first), (Relation.BELOW, largest_first[::-1])):
        yield relation, order, run_starts(column.numbers[order])[1:] - 1
    if len(numeric) < len(words) - 1 or column.lengths[words].max() > 9:  # a short number's length is its size
        for relation, measure in ((Relation.BEYOND_ASCII, column.beyond_ascii), (Relation.LONGER, column.lengths)):
            order = words[np.argsort(-measure[words].astype(int), kind="stable")]
            yield relation, order, run_starts(measure[order])[1:] - 1


def _argument(column: Column, relation: Relation, order: Integers, end: int) -> str | Decimal | int | None:
    match relation:
        case Relation.EQUAL:
            return str(column.words[order[end]].as_py())
        case Relation.BEYOND_ASCII:
            return None
        case Relation.LONGER:
            return int(column.lengths[order[end + 1]])
        case Relation.ABOVE:
            return _roundest(column.numbers[order[end + 1]], column.numbers[order[end]])
        case Relation.BELOW:
            return 0 - _roundest(-column.numbers[order[end + 1]], -column.numbers[order[end]])


def _roundest(low: float, high: float) -> Decimal:
    """From `low` on, and below `high`."""
    exact = Decimal(str(low))
    for digits in range(ceil(log10(max(abs(low), abs(high), 1))) + 1, -13, -1):
        step = Decimal(10) ** digits
        if float(rounded := ceil(exact / step) * step) < high:
            return rounded
    return exact


def best_spans(at: Integers, among: Integers, weights: Weights) -> set[Span]:
    """For each of a few rates of loss, the run of time that fits it best. One pass finds each."""
    usual = weights.hit.sum() / weights.total.sum()
    starts = run_starts(at[among])
    if len(starts) < 2 or not 0 < usual < 1:
        return set()
    times = at[among][starts]
    hit, total = (np.add.reduceat(each[among], starts) for each in (weights.hit, weights.total))
    spans = set()
    for rate in (rate for rate in (*_RATES, 3 * usual, (1 + usual) / 2) if usual < rate < 1):
        gains = hit * log(rate / usual) - (total - hit) * log((1 - usual) / (1 - rate))
        sums = np.append(0, np.cumsum(gains))
        end = int((sums - np.minimum.accumulate(sums)).argmax())
        if end:
            first = int(sums[:end].argmin())
            is_open = first == 0 or end == len(times)
            tried = 4 * len(times) if is_open else len(times) ** 2
            spans.add(Span(int(times[first]), int(times[end - 1]), log(tried)))
    return spans
