"""Merges small Parquet files, so that frequent runs do not leave countless ones."""

from collections import defaultdict

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from recon.archive.catalog import Portion, Standing
from recon.archive.store import Store

_SMALL = 2**20
_ENOUGH = 24
_LARGEST = 32 * 2**20


def compact(store: Store) -> None:
    catalog = store.catalog
    shelves: dict[tuple[str, bool], dict[str, list[Portion]]] = defaultdict(lambda: defaultdict(list))
    for portion in catalog.portions.values():
        if catalog.segments[portion.segment].size < _SMALL:
            shelf = catalog.files[portion.file_id].side, portion.standing == Standing.WITHDRAWN
            shelves[shelf][portion.segment].append(portion)
    for (side, _), segments in shelves.items():
        names = [name for name in segments if len(segments) >= _ENOUGH and not store.fault(name, thorough=True)]
        names.sort(key=lambda name: segments[name][0].first_instant or 0)
        while len(names) >= _ENOUGH:
            group, size = {}, 0
            while names and size < _LARGEST:
                name = names.pop(0)
                group[name], size = segments[name], size + catalog.segments[name].size
            _merge(store, side, group)


def _merge(store: Store, side: str, segments: dict[str, list[Portion]]) -> None:
    writer = store.new_segment(side)
    for name, portions in segments.items():
        events = pq.ParquetFile(store.path(name)).read()
        writer.write(events.filter(pc.is_in(events["portion"], pa.array([portion.id for portion in portions]))))
    store.finish(writer, [portion for portions in segments.values() for portion in portions])
