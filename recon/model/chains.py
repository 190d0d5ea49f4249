"""Where do chains across files break? The answer does not depend on how the links were cut into files."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from itertools import groupby, pairwise, permutations

from recon.model.clock import SECOND
from recon.model.control import Link, Numbers

_SAME_MOMENT = 60 * SECOND  # lines that are this close may be logged in any order
_SMALL = 100  # a count that starts again below this has started at 1


def breaks(links: Iterable[Link]) -> Iterator[tuple[Link, Link]]:
    """Of one chain: each link that joins none, after the one that it should have joined."""
    ordered = sorted(set(links), key=lambda link: (link.last_day, link.first_day, link.opening, link.closing))
    ends = [link.last_day for link in ordered]
    closed: dict[Decimal, date] = {}
    opened: set[tuple[Decimal, date]] = set()  # a month's statement begins like that of its first day

    def joins(link: Link) -> bool:
        earlier = bisect_left(ends, link.first_day)
        is_recent = link.opening in closed and (not earlier or closed[link.opening] >= ends[earlier - 1])
        return is_recent or (link.opening, link.first_day) in opened

    before = None
    for _, of_day in groupby(ordered, lambda link: link.last_day):
        waiting = list(of_day)
        while waiting:
            link = next(filter(joins, waiting), None) or _head(waiting)
            if before and not joins(link):
                yield before, link
            waiting.remove(link)
            closed[link.closing], before = link.last_day, link
            opened.add((link.opening, link.first_day))


def unfinished(links: Sequence[Link]) -> Iterator[Link]:
    """The pages at the end of a chain that announce another in vain. Further up, that is a break."""
    last_day = max(link.last_day for link in links)
    broken = {before for before, _ in breaks(links)}
    for link in dict.fromkeys(links):
        if link.goes_on and link.last_day == last_day and link not in broken and not _is_continued(link, links):
            yield link


def taken_back(links: Sequence[Link]) -> Iterator[tuple[Link, Link]]:
    """Each link that leads nowhere, with the shorter version of it from which the chain goes on."""
    versions = defaultdict(list)
    for link in dict.fromkeys(links):
        versions[link.opening, link.last_day].append(link)
    for own in versions.values():
        for old, new in permutations(own, 2):
            if has_more(old, new) and _is_continued(new, links) and not _is_continued(old, links):
                yield old, new


def has_more(old: Link, new: Link) -> bool:
    """Whether both are one statement, and `old` has entries that `new` lacks. One that has only grown is sound."""
    is_same = (old.chain, old.opening, old.last_day) == (new.chain, new.opening, new.last_day)
    # After one that closes as it opens, the other may be that day's next.
    return is_same and old.closing not in (new.closing, new.opening) and old.entries > new.entries and not new.goes_on


def _is_continued(link: Link, links: Iterable[Link]) -> bool:
    # Another version of a statement that closes as it opens would pass for the next one.
    is_step = link.goes_on or link.opening != link.closing
    others = (each for each in links if each != link and (is_step or each.last_day > link.last_day))
    return any(each.opening == link.closing and each.last_day >= link.last_day for each in others)


def _head(links: Sequence[Link]) -> Link:
    closings = {link.closing for link in links if link.closing != link.opening}
    return next((link for link in links if link.opening not in closings), links[0])


# Running numbers.


@dataclass(frozen=True)
class Hole:
    first: int
    last: int
    days: tuple[date, date]  # of the numbers around it


@dataclass
class _Count:
    """The numbers from one start to the next."""

    began: int
    is_certain: bool = True  # or else it may be old numbers that were logged again
    ranges: list[Numbers] = field(default_factory=list)  # in order, and no two share a number

    @property
    def low(self) -> int:
        return self.ranges[0].first

    @property
    def high(self) -> int:
        return self.ranges[-1].last

    def _sharing(self, new: Numbers) -> slice:
        start = bisect_left(self.ranges, new.first, key=lambda each: each.last)
        return slice(start, bisect_right(self.ranges, new.last, key=lambda each: each.first))

    def had_earlier(self, new: Numbers) -> bool:
        """Files that overlap have the same numbers too, but at the same times."""
        shared = self.ranges[self._sharing(new)]
        return bool(shared) and all(each.until < new.since for each in shared)

    def add(self, new: Numbers) -> None:
        """A number that it has keeps its time."""
        place = self._sharing(new)
        shared = self.ranges[place]
        fresh = [replace(new, first=first, last=last) for first, last in _without(new.first, new.last, shared)]
        self.ranges[place] = sorted([*shared, *fresh], key=lambda each: each.first)


def _without(first: int, last: int, taken: Iterable[Numbers]) -> Iterator[tuple[int, int]]:
    """`taken` are in the order of their first numbers."""
    for each in taken:
        if each.first > last:
            break
        if each.first > first:
            yield first, each.first - 1
        first = max(first, each.last + 1)
    if first <= last:
        yield first, last


def _counts(numbers: Iterable[Numbers]) -> list[_Count]:
    counts: list[_Count] = []
    for new in sorted((each for each in numbers if each.day), key=lambda each: (each.since, each.first, -each.last)):
        if len(counts) > 1 and not counts[-1].is_certain and new.first == counts[-2].high + 1:
            for repeated in counts.pop().ranges:  # the old count goes on
                counts[-1].add(repeated)
        if len(counts) > 1 and _ends_the_old(counts[-2], counts[-1], new):
            counts[-2].add(new)
            continue
        if not counts or _starts_again(counts[-1], new):
            counts.append(_Count(new.since, is_certain=not counts or new.first <= max(counts[-1].low, 1)))
        counts[-1].add(new)
    return counts


def _starts_again(count: _Count, new: Numbers) -> bool:
    if new.last < count.low:
        newest = count.ranges[-1]
        begins_a_day = new.first <= 1 and new.day != newest.day and new.since - newest.until > _SAME_MOMENT
        return begins_a_day or count.low - new.last > max(new.first, 1)  # nearer to nought than to the count
    is_low = new.first - count.low <= (count.high - count.low) / 2
    # One old number alone is a line that was logged again.
    return count.had_earlier(new) and (new.first <= 1 or (is_low and new.first < new.last))


def _ends_the_old(old: _Count, count: _Count, new: Numbers) -> bool:
    """Where numbers wrap, 9999 and 1 have about the same time."""
    is_nearer = abs(new.first - old.high) < new.first - count.high > _SMALL / 2
    return is_nearer and new.since - count.began <= _SAME_MOMENT and not old.had_earlier(new)


def joined(numbers: Iterable[Numbers]) -> tuple[Numbers, ...]:
    """The same in few ranges: one a day, where nothing lacks."""
    given = list(numbers)
    by_day = defaultdict(list)  # one file may show too little of a day to tell whether the next starts again
    for each in given:
        if not each.unfinished:
            by_day[each.day].append(each)
    undated = _Count(0)
    for each in sorted(by_day.pop(None, ())):
        undated.add(each)
    found: list[Numbers] = []
    for count in (*(count for of_day in by_day.values() for count in _counts(of_day)), undated):
        for at, each in enumerate(count.ranges):
            if at and found[-1].last + 1 == each.first:
                since, until = min(found[-1].since, each.since), max(found[-1].until, each.until)
                found[-1] = replace(found[-1], last=each.last, since=since, until=until)
            else:
                found.append(each)
    return (*found, *(each for each in given if each.unfinished))


def holes(numbers: Sequence[Numbers]) -> Iterator[Hole]:
    undated = sorted((each for each in numbers if not each.day), key=lambda each: each.first)
    for first, last, before, after in _between(_counts(numbers)):
        assert before.day and after.day
        days = min(before.day, after.day), max(before.day, after.day)
        yield from (Hole(*lacking, days) for lacking in _without(first, last, undated))


def _between(counts: Sequence[_Count]) -> Iterator[tuple[int, int, Numbers, Numbers]]:
    lowest = None  # where the earlier counts have started
    for count in counts:
        if lowest is not None:
            start = lowest if lowest <= count.low else 1 if count.low < _SMALL else count.low
            if start < count.low:
                yield start, count.low - 1, count.ranges[0], count.ranges[0]
        lowest = count.low if lowest is None else min(lowest, count.low)
        for before, after in pairwise(count.ranges):
            if before.last + 1 < after.first:
                yield before.last + 1, after.first - 1, before, after
