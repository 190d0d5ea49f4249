"""Scans many small files at once, since parsing and storing cost about as much for ten rows as for ten thousand.

Each file is cut into cells on its own, and gets the Scan that scan.py would give it. One that has a fault of any kind
gets none here, and is left to scan.py.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recon.archive.catalog import Presence
from recon.archive.segments import with_constant
from recon.model.event import LineCounts
from recon.model.field_runs import joined
from recon.model.reasons import SourceError
from recon.model.vocabulary import Outcome
from recon.read.fingerprint import FileFingerprint
from recon.read.scan import Scan, first_records
from recon.read.source import OpenSource
from recon.sources.cells.events import EventParser
from recon.sources.formats.batch import Batch, concatenated, folded

_SMALL = 2**18  # bytes
_MANY = 24  # fewer keep an archive file each, until compaction merges them
_BYTES_AT_ONCE = 2**23  # of cells


@dataclass(frozen=True)
class _File:
    name: str
    batches: Sequence[Batch]

    @property
    def size(self) -> int:
        return sum(cells.nbytes for batch in self.batches for cells in batch.columns.values())


def scan_small_files(
    source: OpenSource,
    fingerprints: Iterable[FileFingerprint],
    batches_of: Callable[[FileFingerprint], Iterator[Batch]],
) -> dict[str, Scan]:
    """By name, for those that it can take. Each is read from its first line."""
    small = [each for each in fingerprints if 0 < each.size <= _SMALL and not each.broken]
    if len(small) < _MANY or source.mapping.uses_file_name or source.settings.sequence or source.settings.trailer:
        return {}
    files = filter(None, (_cut(source, each.name, batches_of(each)) for each in small))
    return {name: done for group in _groups(files) for name, done in _scans(source, group).items()}


def _cut(source: OpenSource, name: str, batches: Iterator[Batch]) -> _File | None:
    if source.stop.is_set():
        raise KeyboardInterrupt
    file = _File(name, ())
    try:
        for batch in batches:
            file = _File(name, (*file.batches, batch))
            if file.size > _BYTES_AT_ONCE:  # some formats are packed
                return None
    except SourceError:
        return None
    filled = [batch for batch in file.batches if len(batch.lines)]
    needed = set(map(folded, (*source.settings.key, *source.settings.time)))
    cells = [own for batch in filled for column, own in batch.columns.items() if folded(column) in needed]
    lacks_column = any(own.null_count == len(own) for own in cells)
    return file if len({batch.preamble for batch in filled}) == 1 and not lacks_column else None


def _groups(files: Iterable[_File]) -> Iterator[list[_File]]:
    """The files of a group have the same preamble, which a setting may use as a column."""
    groups, size = defaultdict(list), 0
    for file in files:
        groups[next(batch.preamble for batch in file.batches if len(batch.lines))].append(file)
        size += file.size
        if size >= _BYTES_AT_ONCE:
            yield from groups.values()
            groups, size = defaultdict(list), 0
    yield from groups.values()


def _scans(source: OpenSource, files: Sequence[_File]) -> dict[str, Scan]:
    filled = [batch for file in files for batch in file.batches if len(batch.lines)]
    whole = concatenated(filled)
    numbered = replace(whole, lines=pa.array(np.arange(len(whole.lines))), has_last_row=False)
    parser = EventParser(source.mapping, "", samples=0)
    try:
        events, _ = parser.events(numbered)
    except SourceError:
        return {}
    if len(source.pruned.taken_out_of(events, source.side)[0]) < len(events):
        return {}
    rows = events["line"].to_numpy()
    is_bad = pc.equal(events["outcome"], Outcome.UNREADABLE.value).to_numpy()
    events = with_constant(events.drop_columns("line"), "run", source.task.run)
    events = events.append_column("line", whole.lines.take(rows))
    # Where in `events` each batch begins and ends.
    starts = [0, *accumulate(len(batch.lines) for file in files for batch in file.batches)]
    borders = np.searchsorted(rows, starts)
    spans, runs, at = {}, {}, 0
    for file in files:
        own = borders[at : at + len(file.batches) + 1].tolist()
        runs[file.name] = joined(
            *(parser.presence.runs(each.lines, starts[n]) for n, each in enumerate(file.batches, at))
        )
        at += len(file.batches)
        if own[0] < own[-1] and not is_bad[own[0] : own[-1]].any():
            spans[file.name] = own
    taken = [file for file in files if file.name in spans]
    firsts = first_records(events.take(pa.array([spans[file.name][0] for file in taken], pa.int64())))
    written = source.archive.write_each(source.side, (_tables(file, spans[file.name], events) for file in taken))
    return {
        file.name: replace(
            _counted(source, file, spans[file.name]), events=own, first_record=first, field_runs=runs[file.name]
        )
        for file, own, first in zip(taken, written, firsts, strict=True)
    }


def _tables(file: _File, borders: Sequence[int], events: pa.Table) -> Iterator[tuple[Presence, pa.Table]]:
    for batch, start, end in zip(file.batches, borders, borders[1:], strict=False):
        if start < end:
            yield Presence.LAST_LINE if batch.unfinished else Presence.CURRENT, events.slice(start, end - start)


def _counted(source: OpenSource, file: _File, borders: Sequence[int]) -> Scan:
    counts = tail_counts = LineCounts()
    for batch, start, end in zip(file.batches, borders, borders[1:], strict=False):
        own = LineCounts(processed=end - start, filtered=len(batch.lines) - (end - start) + batch.skipped)
        counts = counts.plus(own)
        tail_counts = tail_counts.plus(own) if batch.unfinished else tail_counts
    resume_at = file.batches[-1].resume_at
    return Scan(
        id=next(source.archive.ids[source.side]),
        counts=counts,
        tail_counts=tail_counts,
        problems={},
        controls=[each for batch in file.batches for each in batch.controls],
        resume_at=resume_at,
    )
