"""With `overlap = false`, two files with the same bytes are a copy or a batch booked twice. A person decides.

Until then they are one LogFile in two places, and a gap whose `size` is the bytes that do not count yet.
"""

from collections import defaultdict
from dataclasses import replace

from recon.archive.catalog import EventSet, FileState, LogFile, day_span
from recon.model.finding import Gap, GapCause
from recon.model.message import NO_WORDS, Message
from recon.read.file_names import log_of
from recon.read.source import OpenSource, ReadResult


def count_closed_identical_files(source: OpenSource) -> ReadResult:
    """Before reading. Each becomes a file of its own, also if it has been deleted since the gap was closed."""
    added = []
    for file, gap in _present(source):
        if gap.id in source.task.closed_findings:
            _, *others = _places_by_log(file)
            added += [each for places in others for each in _count_again(source, file, places)]
            source.catalog.open_gap(replace(gap, size=0))
    for file, gap in _gone(source):
        if gap.id in source.task.closed_findings:
            added += [each for _ in range(gap.size // file.size) for each in _count_again(source, file, {})]
            source.catalog.open_gap(replace(gap, size=0))
    return ReadResult(changed_sets=added)


def note_identical_files(source: OpenSource) -> None:
    """After reading."""
    catalog, own = source.catalog, {file.id for file in source.known_files()}
    gone = _gone(source)
    for gap in catalog.gaps_of(GapCause.IDENTICAL_FILES):
        if gap.file_id in own and gap.id not in source.task.closed_findings:
            catalog.fill_gap(gap)
    for _, gap in _present(source):
        catalog.open_gap(gap)
    for file, gap in gone:
        catalog.open_gap(replace(gap, reason=_reason_once_gone(file, gap)))


def _gone(source: OpenSource) -> list[tuple[LogFile, Gap]]:
    """To remove one says that it was a copy. To remove all, as a clean-up does, says nothing."""
    if source.settings.overlap is not False:
        return []
    gone = {file.id: file for file in source.known_files() if file.state is FileState.COUNTED and not file.places}
    gaps = (gap for gap in source.catalog.gaps_of(GapCause.IDENTICAL_FILES) if gap.size)
    return [(gone[gap.file_id], gap) for gap in gaps if gap.file_id in gone]


def _reason_once_gone(file: LogFile, gap: Gap) -> Message:
    return Message(
        "{name} had a twin with the same bytes. They are gone, and count once so far. If one was a copy, put the"
        " other back. If the batch was booked twice, `recon close {id} --reason ...` counts each",
        name=file.name,
        id=gap.id,
    )


def _present(source: OpenSource) -> list[tuple[LogFile, Gap]]:
    if source.settings.overlap is not False:
        return []
    with_records = (file for file in source.known_files() if file.state is FileState.COUNTED and file.counts.processed)
    return [(file, _gap(source, file)) for file in with_records if len(_places_by_log(file)) > 1]


def _places_by_log(file: LogFile) -> list[dict[str, str]]:
    logs = defaultdict[str, dict[str, str]](dict)
    for name, seen in sorted(file.places.items()):
        logs[log_of(name)][name] = seen
    return list(logs.values())


def _gap(source: OpenSource, file: LogFile) -> Gap:
    names = [min(places) for places in _places_by_log(file)]
    subject = f"{file.id} {file.sha256} {' '.join(map(log_of, names))}"
    gap = source.new_gap(GapCause.IDENTICAL_FILES, subject, NO_WORDS, day_span(source.catalog.last_reading(file)))
    reason = Message(
        "{names: and } have the same bytes, and count once so far. If one is a copy, remove it, or run `recon"
        " withdraw {name} --reason ...`. If the batch was booked twice, `recon close {id} --reason ...` counts each",
        names=tuple(names),
        name=names[-1],
        id=gap.id,
    )
    return replace(gap, file_id=file.id, reason=reason, size=file.size * (len(names) - 1))


def _count_again(source: OpenSource, file: LogFile, places: dict[str, str]) -> list[EventSet]:
    archive, catalog = source.archive, source.catalog
    split = catalog.split_file(file.id, next(archive.ids[file.side]), places)
    reading, copies = next(archive.ids[file.side]), []
    for each in catalog.last_reading(file):
        rows = source.duck.batches(f"from {archive.select([each]).sql} order by instant")
        copies += archive.copy(replace(each, file_id=split.id, reading=reading), each.presence, rows)
    catalog.add_events(copies)
    return copies
