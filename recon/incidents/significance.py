"""Could chance have given these counts?

A table has `hit` of `inside` records at fault, out of `all_hit` of `everyone`. Probabilities are natural logarithms.
"""

from math import lgamma, log
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

# How often chance may pass for a cause, in one search of one kind of finding.
LOG_LEVEL = log(0.001)
_TERMS = 200  # of a tail. Beyond them, the rest is bounded as if they stopped falling faster


class Table(NamedTuple):
    """Weighted counts need not be whole."""

    hit: float
    inside: float
    all_hit: float
    everyone: float


def stands(log_p: float, log_tried: float) -> bool:
    """With Bonferroni's correction for the hypotheses that were tried."""
    return log_p + log_tried < LOG_LEVEL


def fisher(table: Table) -> float:
    """Fisher's exact test, one-sided: as many faults inside, or more. Weighted counts are rounded against the claim."""
    hit = int(table.hit + 1e-6)
    unharmed = int(np.ceil(table.inside - table.hit - 1e-6))
    hit_outside = int(np.ceil(table.all_hit - table.hit - 1e-6))
    unharmed_outside = int(table.everyone - table.inside - (table.all_hit - table.hit) + 1e-6)
    if hit * unharmed_outside <= unharmed * hit_outside:
        return 0.0
    first = (
        _log_choose(hit + unharmed, hit)
        + _log_choose(hit_outside + unharmed_outside, hit_outside)
        - _log_choose(hit + unharmed + hit_outside + unharmed_outside, hit + hit_outside)
    )
    more = np.arange(min(unharmed, hit_outside, _TERMS), dtype=float)
    ratios = (unharmed - more) * (hit_outside - more) / ((hit + more + 1) * (unharmed_outside + more + 1))
    return min(first + log(_tail(ratios)), 0.0)


def binomial(hit: int, tries: int, chance: float) -> float:
    """As many hits, or more."""
    if hit <= tries * chance:
        return 0.0
    first = _log_choose(tries, hit) + hit * log(chance) + (tries - hit) * log(1 - chance)
    more = np.arange(min(tries - hit, _TERMS), dtype=float)
    return min(first + log(_tail((tries - hit - more) / (hit + more + 1) * chance / (1 - chance))), 0.0)


def _tail(ratios: Floats) -> float:
    """The sum of a series that begins with 1, from each term's ratio to the one before."""
    terms = np.cumprod(ratios)
    rest = terms[-1] * ratios[-1] / (1 - ratios[-1]) if len(ratios) == _TERMS else 0
    return float(1 + terms.sum() + rest)


def _log_choose(count: int, chosen: int) -> float:
    return lgamma(count + 1) - lgamma(chosen + 1) - lgamma(count - chosen + 1)


def surprise(hit: ArrayLike, inside: ArrayLike, all_hit: float, everyone: float) -> Floats:
    """The log-likelihood ratio, which ranks many tables at once almost as `fisher` would."""
    hit, inside = np.asarray(hit, float), np.asarray(inside, float)
    apart = _fit(hit, inside) + _fit(all_hit - hit, everyone - inside)
    return np.where(hit * everyone > inside * all_hit, apart - _fit(np.asarray(all_hit), np.asarray(everyone)), 0.0)


def _fit(hit: Floats, total: Floats) -> Floats:
    return _times_log(hit) + _times_log(total - hit) - _times_log(total)


def _times_log(count: Floats) -> Floats:
    return count * np.log(np.maximum(count, 1e-12))
