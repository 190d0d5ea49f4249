"""On which days a key may have events, so that a night need not search the whole archive.

An entry is 48 bits of a key's hash and 16 of a day's number, and a part is a sorted file of entries. The index may name
too many days, never too few: a segment that it does not know by its hash counts with all its days, and if anything
about the index is amiss, it knows none.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import chain
from uuid import uuid4

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pydantic import TypeAdapter

from recon.archive.archive import Archive, Selection
from recon.archive.catalog import EventSet
from recon.support.duck import Duck
from recon.support.files import publish_text

Entries = NDArray[np.uint64]

_FEWEST_ROWS = 500_000  # fewer are searched as quickly as they are looked up
_FEWEST_DAYS = 10
_BYTES_AN_ENTRY = 64  # while a part is gathered, merged and sorted
_DAY_MASK = 2**16 - 1
_HASH = "(hash(key) >> 16 << 16)"  # records without a key share one
_ENTRY = f"{_HASH} | ((day - date '0001-01-01' + 1) & {_DAY_MASK})::ubigint"
_STRIDE = 2**7  # a power of two
_CONTENTS = "contents.json"


@dataclass(frozen=True)
class _Contents:
    method: str  # another version of DuckDB may hash in another way
    segments: frozenset[str]  # their hashes
    parts: dict[str, int]  # each one's checksum, by its name


_STORED = TypeAdapter(_Contents)


@dataclass(frozen=True)
class _Part:
    name: str  # of its file
    checksum: int  # the sum of its entries
    size: int  # entries


@dataclass
class _Known:
    segments: set[str]
    parts: list[_Part]


class KeyIndex:
    def __init__(self, archive: Archive, duck: Duck, memory: int) -> None:
        self._archive, self._duck = archive, duck
        self._largest_part = memory // _BYTES_AN_ENTRY
        self._folder = archive.path(f"{archive.catalog.interface_id}/keys")

    def days_with(self, events: Sequence[Selection] = (), keys: Iterable[str | None] = ()) -> set[date] | None:
        """At least the days on which these keys, and those of these events, have any. Nothing, if it cannot tell."""
        event_sets = self._archive.catalog.counted()
        if not (_is_worth_it(event_sets) and self._known.parts):
            return None
        self._duck.register("sought_keys", pa.table({"key": pa.array(list(keys), pa.string())}))
        sought = " union all ".join(f"select {_HASH} from {each}" for each in ["sought_keys", *(e.sql for e in events)])
        found = np.zeros(_DAY_MASK + 1, bool)
        for hashes in map(_sorted_once, _gathered(self._numbers(sought), self._largest_part)):
            for part in self._known.parts:
                for hits in _entries_of(hashes, self._mapped(part.name)):
                    found[hits & _DAY_MASK] = True
        return {
            day
            for each in event_sets
            for day in each.per_day
            if found[day.toordinal() & _DAY_MASK] or not self._knows(each.segment)
        }

    def update(self) -> None:
        """Takes in the segments that it lacks. Only under the lock."""
        archive, event_sets = self._archive, self._archive.catalog.counted()
        if archive.dry or not _is_worth_it(event_sets):
            return
        known = self._known
        if sum(part.size for part in known.parts) > 2 * sum(each.rows for each in event_sets):
            known.segments, known.parts = set(), []  # most are of events that are gone
        names = {each.segment for each in event_sets}
        new = [name for name in sorted(names) if not (self._knows(name) or archive.fault(name, thorough=True))]
        if not new:
            return
        # By day, so that the two sides' entries meet in one part, where each is kept once.
        first_days = {each.segment: each.first_day or date.min for each in event_sets}
        events = Selection([archive.path(name) for name in sorted(new, key=first_days.__getitem__)], "day is not null")
        for entries in _gathered(self._numbers(f"select {_ENTRY} from {events.sql}"), self._largest_part):
            self._add(entries)
        known.segments = {archive.catalog.segments[name].sha256 for name in names if name in new or self._knows(name)}
        checksums = {part.name: part.checksum for part in known.parts}
        contents = _Contents(self._method, frozenset(known.segments), checksums)
        publish_text(self._folder / _CONTENTS, _STORED.dump_json(contents).decode())
        for path in list(self._folder.iterdir()):
            if path.name not in (_CONTENTS, *contents.parts):
                path.unlink()

    def _add(self, entries: Entries) -> None:
        """Parts of like size are merged, so that there are few and each entry is seldom written again."""
        parts = self._known.parts
        while parts and parts[-1].size <= min(2 * len(entries), self._largest_part - len(entries)):
            entries = np.concatenate([self._mapped(parts.pop().name), entries])
        entries, name = _sorted_once(entries), f"{uuid4().hex}.u64"
        self._folder.mkdir(parents=True, exist_ok=True)
        (self._folder / name).write_bytes(entries.data)
        parts.append(_part(name, entries))

    @cached_property
    def _known(self) -> _Known:
        try:
            contents = _STORED.validate_json((self._folder / _CONTENTS).read_bytes())
            parts = [_part(name, self._mapped(name)) for name in contents.parts]
        except (OSError, ValueError):
            return _Known(set(), [])
        is_sound = contents.method == self._method and all(part.checksum == contents.parts[part.name] for part in parts)
        return _Known(set(contents.segments), parts) if is_sound else _Known(set(), [])

    @cached_property
    def _method(self) -> str:
        return f"{_ENTRY} {self._duck.run('select version(), hash(repeat(chr(97), 20))')}"

    def _knows(self, segment: str) -> bool:
        return self._archive.catalog.segments[segment].sha256 in self._known.segments

    def _mapped(self, name: str) -> Entries:
        """Not kept, since pages that were read count as the run's memory for as long as they are mapped."""
        return np.asarray(np.memmap(self._folder / name, np.uint64, "r"))

    def _numbers(self, query: str) -> Iterator[Entries]:
        for batch in self._duck.batches(query):
            if len(batch):
                yield batch.column(0).to_numpy()


def _part(name: str, entries: Entries) -> _Part:
    return _Part(name, int(entries.sum()), len(entries))


def _is_worth_it(event_sets: Sequence[EventSet]) -> bool:
    if sum(each.rows for each in event_sets) < _FEWEST_ROWS:
        return False
    days_are_known = all(each.per_day or not each.first_day for each in event_sets)
    return days_are_known and len(set(chain.from_iterable(each.per_day for each in event_sets))) >= _FEWEST_DAYS


def _gathered(batches: Iterable[Entries], size: int) -> Iterator[Entries]:
    waiting: list[Entries] = []
    for batch in batches:
        waiting.append(batch)
        if sum(map(len, waiting)) >= size:
            yield np.concatenate(waiting)
            waiting = []
    if waiting:
        yield np.concatenate(waiting)


def _sorted_once(numbers: Entries) -> Entries:
    """Many times faster than `np.unique`."""
    ordered = np.sort(numbers)
    return ordered.compress(np.append(True, ordered[1:] != ordered[:-1]))


def _places(hashes: Entries, entries: Entries) -> NDArray[np.int64]:
    """As `np.searchsorted`, which waits for memory at each step of each search. Here all take a step together."""
    smaller = np.searchsorted(entries[::_STRIDE].copy(), hashes)
    before = np.maximum((smaller - 1) * _STRIDE, -1)  # the last entry that is known to be smaller
    step = _STRIDE
    while step := step // 2:
        before += step * (entries.take(before + step, mode="clip") < hashes)
    return np.asarray(np.minimum(before + 1, len(entries)))


def _entries_of(hashes: Entries, entries: Entries) -> Iterator[Entries]:
    """The first entry of each hash, then the second of each, and so on."""
    places = _places(hashes, entries)
    while len(places):
        met = entries.take(places, mode="clip")
        fits = (places < len(entries)) & ((met ^ hashes) <= _DAY_MASK)
        yield met[fits]
        places, hashes = places[fits] + 1, hashes[fits]
