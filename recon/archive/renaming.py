"""What a new name does to the catalog: it is passed on, and what was read under both names is joined."""

from dataclasses import replace

from recon.archive.catalog import Catalog, FileState, LogFile, Presence
from recon.model.gap import GapCause
from recon.model.vocabulary import Side


def rename_source(catalog: Catalog, side: Side, former: str, name: str) -> None:
    files = [*catalog.files.values()]
    own = [each for each in files if (each.side, each.source) == (side, former)]
    catalog.put(*(replace(each, source=name, first_source=each.source_in_ids) for each in own))
    failed = [*catalog.failed_files.values()]
    catalog.put(*(replace(each, source=name) for each in failed if (each.side, each.source) == (side, former)))
    gaps = [*catalog.gaps.values()]
    catalog.put(*(replace(each, source=name) for each in gaps if (each.side, each.source) == (side, former)))


def join_files(catalog: Catalog, newer: set[int]) -> dict[int, int]:
    """The `newer` files were read without knowledge of the others. Each that repeats an older one becomes part of it.

    Returns the older file's id for each of those. The older reading stays the one that the log is compared with, so
    that growth and edits are seen as if the newer had not happened.
    """
    older = {file.id: file for file in catalog.files.values() if file.id not in newer}
    same: dict[int, int] = {}
    for is_same in (_has_same_bytes, _begins_alike):
        for file in [file for file in catalog.files.values() if file.id in newer and file.state is FileState.COUNTED]:
            fitting = [each for each in older.values() if _has_same_source(each, file) and is_same(each, file)]
            if fitting:
                earlier = max(fitting, key=lambda each: (each.name == file.name, each.last_read))
                same[file.id] = older.pop(earlier.id).id
                _fold(catalog, file, earlier)
    _drop_repeated_gaps(catalog)
    return same


def _has_same_source(one: LogFile, other: LogFile) -> bool:
    return (one.side, one.source, one.is_query) == (other.side, other.source, other.is_query)


def _has_same_bytes(earlier: LogFile, file: LogFile) -> bool:
    return not file.is_query and earlier.state is not FileState.READMITTED and earlier.sha256 == file.sha256


def _begins_alike(earlier: LogFile, file: LogFile) -> bool:
    alike = file.is_query or (bool(file.first_record) and earlier.first_record == file.first_record)
    return alike and earlier.state is FileState.COUNTED


def _fold(catalog: Catalog, file: LogFile, earlier: LogFile) -> None:
    """Equal events of two readings of one file count once."""
    is_repeat = _has_same_bytes(earlier, file) and not any(each.file_id == earlier.id for each in catalog.lost())
    if is_repeat:
        catalog.drop(catalog.last_reading(file))
    for each in [each for each in catalog.event_sets.values() if each.file_id == file.id]:
        presence = Presence.VANISHED if each.presence is Presence.CURRENT else each.presence
        catalog.put(replace(each, file_id=earlier.id, presence=presence))
    catalog.put(*[replace(gap, file_id=earlier.id) for gap in catalog.gaps.values() if gap.file_id == file.id])
    del catalog.files[file.id]


def _drop_repeated_gaps(catalog: Catalog) -> None:
    """The first in the catalog stays, which is the older history's."""
    seen = set()
    for gap in catalog.gaps_of(GapCause.EMPTY_DAY):
        if (gap.side, gap.source, gap.first_day) in seen:
            catalog.fill(gap)
        seen.add((gap.side, gap.source, gap.first_day))
