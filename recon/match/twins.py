"""A missing and an unexpected record are often one record under two keys. docs/rules.md has the rule in words."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from operator import attrgetter

from rapidfuzz import process
from rapidfuzz.distance import OSA

from recon.config.settings import Twins
from recon.ledger.findings import Single
from recon.match.lookups import field_values
from recon.match.matcher import Matcher
from recon.model.clock import FOREVER, MINUTE
from recon.model.keys import logged_key, shown_key
from recon.model.vocabulary import Match
from recon.sources.cells.fields import unpacked

Sides = tuple[Sequence[Single], Sequence[Single]]
Couple = tuple[Single, Single]

_NEAR = 10 * MINUTE
_SHORTEST_KEY = 4  # in a shorter one, a typo makes another key
_LONG_KEY = 20  # it may have two typos
_LONGEST_COMPARED = 200
_CROWD = 200  # with more of one value on each side, comparing every key with every other takes too long
_PUNCTUATION = re.compile(r"[\W_]+")
_ORNAMENTS = re.compile(r"(?<![0-9])0+(?=[0-9])|[\W_]+")


def find_twins(matcher: Matcher, sent: Sequence[Single], booked: Sequence[Single]) -> dict[str, str]:
    """The id of each finding's twin, by its own."""
    interface = matcher.interface
    if not sent or interface.match is Match.LATEST:
        return {}
    alike = [each for same_value in _split((sent, booked), _value) for each in _by_currency(same_value)]
    if rule := interface.twins:
        couples = _by_own_rule(matcher, rule, alike)
    else:
        couples = (couple for sides in alike for couple in _by_key_or_time(sides))
    agreeing = [(one, other) for one, other in couples if len({one.currency, other.currency} - {None}) < 2]
    return {one.id: other.id for couple in agreeing for one, other in (couple, couple[::-1])}


class _Side:
    """The records of one side that have the same value, in order of time."""

    def __init__(self, singles: Iterable[Single]) -> None:
        self.singles = sorted(singles, key=attrgetter("at"))
        self._times = [each.at for each in self.singles]

    def near(self, other: Single, within: int) -> list[Single]:
        """Two are enough to know that there are several."""
        first, end = bisect_left(self._times, other.at - within), bisect_right(self._times, other.at + within)
        return self.singles[first : min(end, first + 2)]

    def resembling(self, other: Single) -> dict[Single, bool]:
        """Those whose key is at most two typos away, each with whether it is nearly equal."""
        key = _comparable_key(other)
        found = process.extract(key, self._keys, scorer=OSA.distance, score_cutoff=2, limit=2) if key else []
        return {self.singles[index]: typos < 2 or len(key or "") >= _LONG_KEY for _, typos, index in found}

    def only_candidate(self, other: Single) -> Single | None:
        near = self.near(other, _NEAR)
        if len(near) > 1:
            return None
        resembling = self.resembling(other)
        candidates = {*near, *filter(resembling.get, resembling)}
        # Among serial numbers, some key is always one typo away. So a key alone must stand out from the others.
        return candidates.pop() if len(candidates) == 1 and (near or len(resembling) == 1) else None

    @cached_property
    def _keys(self) -> list[str | None]:
        return list(map(_comparable_key, self.singles))


def _by_key_or_time(sides: Sides) -> Iterator[Couple]:
    same_key = [(one[0], other[0]) for one, other in _split(sides, _bare_key) if len(one) == len(other) == 1]
    yield from same_key
    # Without values there is nothing to go by but the key itself.
    if sides[0][0].value is not None and min(map(len, sides)) <= _CROWD:
        taken = {each for couple in same_key for each in couple}
        yield from filter(taken.isdisjoint, _mutual(sides, _Side.only_candidate))


def _by_own_rule(matcher: Matcher, rule: Twins, alike: Sequence[Sides]) -> Iterator[Couple]:
    def only_candidate(side: _Side, other: Single) -> Single | None:
        near = side.near(other, FOREVER if rule.within is None else rule.within)
        return near[0] if len(near) == 1 else None

    def fields(single: Single) -> Hashable:
        # The first letter says how a cell was normalised. An empty cell agrees with nothing.
        own = unpacked(cells.get((logged_key(single.key), single.at)))
        wanted = tuple(own.get(name, "")[1:] for name in rule.by)
        return wanted if all(wanted) else None

    if rule.by:
        cells = field_values(matcher, [each.key for sides in alike for side in sides for each in side])
        alike = [each for sides in alike for each in _split(sides, fields)]
    for sides in alike:
        if rule.by or sides[0][0].value is not None:
            yield from _mutual(sides, only_candidate)


def _mutual(sides: Sides, only_candidate: Callable[[_Side, Single], Single | None]) -> Iterator[Couple]:
    few, many = map(_Side, sorted(sides, key=len))
    for one in few.singles:
        other = only_candidate(many, one)
        if other and only_candidate(few, other) == one:
            yield one, other


def _split(sides: Sides, mark: Callable[[Single], Hashable]) -> list[Sides]:
    """By each mark that both sides have. `None` is no mark."""
    sent, booked = defaultdict(list), defaultdict(list)
    for single in sides[1]:
        booked[mark(single)].append(single)
    booked.pop(None, None)
    for single in sides[0] if booked else ():
        if (own := mark(single)) in booked:
            sent[own].append(single)
    return [(singles, booked[own]) for own, singles in sent.items()]


def _by_currency(sides: Sides) -> list[Sides]:
    """A record without one may have any."""
    all_have_one = all(each.currency for side in sides for each in side)
    return _split(sides, attrgetter("currency")) if all_have_one else [sides]


def _value(single: Single) -> str:
    return single.value or ""


def _bare_key(single: Single) -> str | None:
    """Without case, punctuation and the zeros that lead a number."""
    return _ORNAMENTS.sub("", (shown_key(single.key) or "").casefold()) or None


def _comparable_key(single: Single) -> str | None:
    key = _PUNCTUATION.sub("", (shown_key(single.key) or "").casefold())
    return key if _SHORTEST_KEY <= len(key) <= _LONGEST_COMPARED else None
