"""Merges small Parquet files, so that frequent runs do not leave countless ones."""

from collections import defaultdict
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from recon.archive.archive import Archive
from recon.archive.catalog import COUNTED, EventSet
from recon.model.vocabulary import Side

_SMALL = 2**20
_ENOUGH = 24
_LARGEST = 32 * 2**20

SetsBySegment = dict[str, list[EventSet]]


def compact(archive: Archive) -> None:
    if archive.dry:
        return
    catalog = archive.catalog
    # Events that do not count are kept apart, so that no run has to read past them.
    small: dict[tuple[Side, bool], SetsBySegment] = defaultdict(lambda: defaultdict(list))
    for each in catalog.event_sets.values():
        if catalog.segments[each.segment].size < _SMALL and not catalog.is_lost(each):
            side = catalog.files[each.file_id].side
            small[side, each.presence in COUNTED][each.segment].append(each)
    for (side, _), segments in small.items():
        for group in _groups(archive, segments):
            event_sets = [each for own in group.values() for each in own]
            archive.move(side, event_sets, (_events(archive, name, own) for name, own in group.items()))


def _groups(archive: Archive, segments: SetsBySegment) -> Iterator[SetsBySegment]:
    """Neighbours in time go together."""
    if len(segments) < _ENOUGH:
        return
    names = [name for name in segments if not archive.fault(name, thorough=True)]
    names.sort(key=lambda name: segments[name][0].first_instant or 0)
    while len(names) >= _ENOUGH:
        group, size = {}, 0
        while names and size < _LARGEST:
            name = names.pop(0)
            group[name] = segments[name]
            size += archive.catalog.segments[name].size
        yield group


def _events(archive: Archive, segment: str, event_sets: list[EventSet]) -> pa.Table:
    events = pq.ParquetFile(archive.path(segment)).read()
    return events.filter(pc.is_in(events["portion"], pa.array([each.id for each in event_sets])))
