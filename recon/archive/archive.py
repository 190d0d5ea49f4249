"""Selects events from the archive, adds to it, merges its small files, and checks that it is whole."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from uuid import uuid4

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from recon.archive.catalog import COUNTED, Catalog, EventSet, Ids, Presence, Segment, WrittenEvents
from recon.archive.schema import SCHEMA
from recon.archive.segments import SegmentWriter, with_constant, with_counts_of
from recon.errors import ReconError
from recon.model.message import Message
from recon.model.reasons import system_reason
from recon.model.vocabulary import Side
from recon.support.duck import parquet_files
from recon.support.files import sha256_of

_SMALL = 2**20  # bytes of a file that is worth merging
_ENOUGH = 24  # such files
_LARGEST = 32 * 2**20  # bytes of a merged one

SetsBySegment = dict[str, list[EventSet]]


@dataclass(frozen=True)
class Selection:
    """Some events: those rows of these files that meet a condition."""

    paths: Sequence[Path]
    condition: str = "true"

    def where(self, condition: str) -> "Selection":
        return replace(self, condition=f"{self.condition} and {condition}")

    @property
    def sql(self) -> str:
        return f"(select * from {parquet_files(self.paths, SCHEMA)} where {self.condition})"


class Archive:
    """One interface's events. With `dry`, new files go to the scratch folder."""

    def __init__(self, root: Path, scratch: Path, catalog: Catalog, ids: Ids, dry: bool = False) -> None:
        self.catalog, self.ids, self.dry = catalog, ids, dry
        self._root, self._scratch = root, scratch
        self._nothing = scratch / "nothing.parquet"
        if not self._nothing.exists():
            pq.write_table(SCHEMA.empty_table(), self._nothing)

    def path(self, segment: str) -> Path:
        return self._root / segment

    def scratch_file(self) -> Path:
        return self._scratch / f"{uuid4().hex}.parquet"

    def select(self, event_sets: Iterable[WrittenEvents]) -> Selection:
        chosen = {each.id: each.segment for each in event_sets}
        segments = [self.catalog.segments[name] for name in sorted(set(chosen.values()))]
        others = sorted({each for segment in segments for each in segment.event_sets} - chosen.keys())
        paths = [self.path(segment.id) for segment in segments] or [self._nothing]
        if not others:
            return Selection(paths)
        negation, ids = ("not ", others) if len(others) < len(chosen) else ("", sorted(chosen))
        return Selection(paths, f"portion {negation}in ({', '.join(map(str, ids))})")

    def select_days(self, event_sets: Iterable[WrittenEvents], days: Collection[date] | None) -> Selection:
        """At least the events of these days. Without any given, all."""
        if days is None:
            return self.select(event_sets)
        chosen = self.select(each for each in event_sets if any(day in days for day in each.per_day))
        listed = ", ".join(f"date '{day}'" for day in sorted(days))
        return chosen.where(f"day in ({listed})") if days else chosen

    def write(self, side: Side, tables: Iterable[tuple[Presence, pa.Table]]) -> list[WrittenEvents]:
        """One new Parquet file, with a set for each presence that has any events."""
        return self.write_each(side, [tables])[0]

    def write_each(
        self, side: Side, readings: Iterable[Iterable[tuple[Presence, pa.Table]]]
    ) -> list[list[WrittenEvents]]:
        """As `write` for each, into one file."""
        writer, name = self._new_segment(side)
        results = []
        for tables in readings:
            written: dict[Presence, WrittenEvents] = {}
            for presence, events in tables:
                if len(events):
                    so_far = written.get(presence) or WrittenEvents(
                        id=next(self.ids[side]), segment=name, presence=presence
                    )
                    written[presence] = with_counts_of(events, so_far)
                    writer.write(with_constant(events, "portion", so_far.id))
            results.append(list(written.values()))
        self._close(writer, name, (each for own in results for each in own))
        return results

    def copy(self, like: EventSet, presence: Presence, batches: Iterable[pa.RecordBatch]) -> list[EventSet]:
        """A new set of the same reading, unless there are no events."""
        side = self.catalog.files[like.file_id].side
        written = self.write(side, ((presence, pa.table(batch)) for batch in batches))
        return [each.owned_by(like.file_id, like.reading, like.rules_hash) for each in written]

    def move(self, side: Side, event_sets: Sequence[EventSet], tables: Iterable[pa.Table]) -> None:
        """Puts the sets, whose events `tables` are, together into one new file."""
        writer, name = self._new_segment(side)
        for events in tables:
            writer.write(events)
        self._close(writer, name, event_sets)
        self.catalog.move_events(event_sets, name)

    def _new_segment(self, side: Side) -> tuple[SegmentWriter, str]:
        file = f"{next(self.ids[side])}.parquet"
        name = str(self._scratch / file) if self.dry else f"{self.catalog.interface_id}/{side}/{file}"
        return SegmentWriter(self.path(name)), name

    def _close(self, writer: SegmentWriter, name: str, event_sets: Iterable[WrittenEvents]) -> None:
        if writer.close():
            stat = writer.path.stat()
            segment = Segment(
                id=name,
                size=stat.st_size,
                changed=stat.st_ctime_ns,
                sha256=sha256_of(writer.path),
                event_sets=tuple(each.id for each in event_sets),
            )
            self.catalog.add_segment(segment)

    def damaged(self, thorough: bool = False) -> dict[str, Message]:
        """What is wrong with which segment of the events that count."""
        names = sorted({each.segment for each in self.catalog.counted()})
        return {name: fault for name in names if (fault := self.fault(name, thorough))}

    def fault(self, name: str, thorough: bool = False) -> Message | None:
        """Unless `thorough`, a file is hashed only if it was touched."""
        segment, path = self.catalog.segments[name], self.path(name)
        try:
            stat = path.stat()
            if thorough or (stat.st_size, stat.st_ctime_ns) != (segment.size, segment.changed):
                whole = sha256_of(path) == segment.sha256
                self.catalog.record_check(name, stat.st_ctime_ns if whole else None)
                return None if whole else Message("the archive file {path} is damaged", path=str(path))
        except OSError as error:
            return Message(
                "the archive file {path} is missing or cannot be read ({why})", path=str(path), why=system_reason(error)
            )
        return None

    def require_whole(self, thorough: bool = False) -> None:
        if faults := self.damaged(thorough):
            advice = Message("Restore it from a backup, or rebuild it with `recon run`")
            raise ReconError(Message("{lines:\n}", lines=(*faults.values(), advice)))


def compact(archive: Archive) -> None:
    """Merges small Parquet files, so that frequent runs do not leave countless ones."""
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
