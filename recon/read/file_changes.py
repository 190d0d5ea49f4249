"""Is this file new, grown, edited or gone? The first row that fits decides.

| Change     | The present file                                        | What is done                             |
|------------|---------------------------------------------------------|------------------------------------------|
| untouched  | has the name, size and times that it had last           | It is not opened                         |
| withdrawn  | has the bytes of a withdrawn file                       | It is skipped                            |
| MOVED      | has the bytes of a known file, read under today's rules | It is that file                          |
| COPY       | has the bytes of another present file                   | It is that file                          |
| GROWN      | begins with a known file that can be taken up           | Its new lines are read                   |
| READ_AGAIN | begins with any other known file                        | It is read, and replaces that file whole |
| REWRITTEN  | has every record of a known file                        | It replaces that file: replacement.py    |
| EDITED     | has a known file's name, and shares a record with it    | The same                                 |
| new        | is anything else                                        | Its events are added                     |
| gone       | (a known file that no present one is)                   | Its events stay                          |

log_files.py asks in this order: `is_untouched`, `withdrawn_as`, `by_bytes`, and only after a scan `by_records`.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from recon.archive.catalog import FileState, LogFile, instant_span
from recon.archive.schema import IDENTITY
from recon.model.message import Message
from recon.read.file_names import log_of
from recon.read.fingerprint import FileFingerprint, signature
from recon.read.scan import Scan
from recon.read.source import OpenSource
from recon.sources.cells.times import SENT_AHEAD
from recon.sources.places.zips import Stat

# Unreadable lines have no other identity than their text.
ROW = ", ".join([*IDENTITY, "text"])
SAME_ROW = " and ".join(f"old.{name} is not distinct from new.{name}" for name in [*IDENTITY, "text"])


class FileChange(Enum):
    MOVED = auto()
    COPY = auto()
    GROWN = auto()
    READ_AGAIN = auto()
    REWRITTEN = auto()
    EDITED = auto()


@dataclass(frozen=True)
class Recognised:
    change: FileChange
    file: LogFile


@dataclass(frozen=True)
class ByteFacts:
    source: OpenSource
    fingerprint: FileFingerprint
    origin: LogFile | None  # see `origins_of`
    identical: LogFile | None  # a file with the same bytes that this run has already placed


@dataclass(frozen=True)
class RecordFacts:
    source: OpenSource
    scan: Scan
    unplaced: Sequence[LogFile]  # counted files that no other present file is
    namesake: LogFile | None  # the one of them that last had this name


def is_untouched(source: OpenSource, file: LogFile, name: str, stat: Stat) -> bool:
    return file.places[name] == signature(stat) and (file.state is FileState.WITHDRAWN or _is_up_to_date(source, file))


def withdrawn_as(source: OpenSource, fingerprint: FileFingerprint) -> LogFile | None:
    """Only as a whole. Where an identical file still counts, only under its own name."""
    begun = filter(None, map(source.catalog.files.get, sorted(fingerprint.prefixes)))
    same = [file for file in begun if fingerprint.equals(file)]
    withdrawn = [file for file in same if file.state is FileState.WITHDRAWN]
    if any(file.state is FileState.COUNTED for file in same):
        withdrawn = [file for file in withdrawn if log_of(file.name) == log_of(fingerprint.name)]
    return next(iter(withdrawn), None)


def by_bytes(facts: ByteFacts) -> Recognised | None:
    """None, if only its records can tell."""
    source, fingerprint, origin, identical = facts.source, facts.fingerprint, facts.origin, facts.identical
    if origin is None:
        if identical and not fingerprint.broken and _may_be(source, identical, fingerprint):
            return Recognised(FileChange.COPY, identical)
        return None
    if origin.whole and _is_up_to_date(source, origin):
        if fingerprint.equals(origin) and not fingerprint.broken:
            return Recognised(FileChange.MOVED, origin)
        if origin.resume_at:
            return Recognised(FileChange.GROWN, origin)
    return Recognised(FileChange.READ_AGAIN, origin)


def by_records(facts: RecordFacts) -> Recognised | None:
    """None, if it is new."""
    for file in sorted(_narrowed(facts), key=lambda file: file is not facts.namesake):
        if _holds_all_of(facts.source, file, facts.scan):
            return Recognised(FileChange.REWRITTEN, file)
    if facts.namesake and _is_edit_of(facts.source, facts.namesake, facts.scan):
        return Recognised(FileChange.EDITED, facts.namesake)
    return None


def origins_of(
    source: OpenSource, fingerprints: Iterable[FileFingerprint], unplaced: Mapping[int, LogFile]
) -> dict[str, int]:
    """By name, the id of the known file that a present one begins with. Each goes to the one that fits it best."""
    pairs = [
        (fingerprint, unplaced[each])
        for fingerprint in fingerprints
        for each in sorted(fingerprint.prefixes & unplaced.keys())
        if unplaced[each].counts.total and _may_be(source, unplaced[each], fingerprint)
    ]
    pairs.sort(key=lambda pair: (pair[0].size != pair[1].size, -pair[1].size, pair[0].name != pair[1].name))
    origins: dict[str, int] = {}
    taken: set[int] = set()
    for fingerprint, file in pairs:
        if fingerprint.name not in origins and file.id not in taken:
            origins[fingerprint.name] = file.id
            taken.add(file.id)
    return origins


def _is_up_to_date(source: OpenSource, file: LogFile) -> bool:
    is_stale = source.task.reread or waits_for_the_clock(file.problems) or file.id in source.files_read_ahead
    return file.rules_hash == source.rules_hash and not is_stale


def waits_for_the_clock(problems: Iterable[Message]) -> bool:
    """A line that is dated ahead can be read once its day has come, so its file is read in every run."""
    return any(str(Message.from_text(SENT_AHEAD)) in str(problem) for problem in problems)


def _may_be(source: OpenSource, file: LogFile, fingerprint: FileFingerprint) -> bool:
    """Where events depend on `_file`, the same bytes under another name are other events."""
    renamed = file.name != fingerprint.name and file.rules_hash == source.rules_hash
    return not (renamed and source.mapping.uses_file_name)


def _narrowed(facts: RecordFacts) -> list[LogFile]:
    """A file with bad lines is not known by its first record. One query rules out most, which spares one for each."""
    source = facts.source
    with_bad_lines = (file for file in facts.unplaced if file.counts.processed and file.counts.failed)
    unsure = [file for file in with_bad_lines if _overlaps(source, file, facts.scan)]
    if len(unsure) < 2:
        return list(facts.unplaced)
    event_sets = {each.id: each for file in unsure for each in source.catalog.last_reading(file)}
    old = source.archive.select(event_sets.values()).where("outcome <> 'unreadable'").sql
    new = source.archive.select(facts.scan.events).sql
    lacking = source.duck.run(
        f"select distinct portion from {old} old anti join {new} new"
        " on old.key is not distinct from new.key and old.instant is not distinct from new.instant"
    )
    ruled_out = {event_sets[set_id].file_id for (set_id,) in lacking}
    return [file for file in facts.unplaced if file.id not in ruled_out]


def _is_edit_of(source: OpenSource, file: LogFile, done: Scan) -> bool:
    return (
        source.settings.snapshot
        or not file.counts.total
        or (source.task.reread and _overlaps(source, file, done))
        or _shares_a_record(source, file, done)
    )


def _holds_all_of(source: OpenSource, file: LogFile, done: Scan) -> bool:
    """Whether a scan has every record of a known file, though its bytes differ. Bad lines may have been mended."""
    if file.counts.processed and file.counts.failed:
        likely, compared = _overlaps(source, file, done), "outcome <> 'unreadable'"
    else:
        likely, compared = bool(file.first_record) and file.first_record == done.first_record, "true"
    if not likely:
        return False
    old, new = _relations(source, file, done)
    lacking = f"select {ROW} from {old} where {compared} except all select {ROW} from {new}"
    return not source.duck.run(f"({lacking}) limit 1")


def _shares_a_record(source: OpenSource, file: LogFile, done: Scan) -> bool:
    links = [SAME_ROW, "old.key = new.key and 'unreadable' in (old.outcome, new.outcome)"]
    if file.rules_hash != source.rules_hash or source.task.reread:
        links += [f"old.line = new.line and old.{field} = new.{field}" for field in ("key", "instant")]
        links.append("old.key = new.key and old.instant = new.instant")
    old, new = _relations(source, file, done)
    return any(source.duck.run(f"select 1 from {old} old join {new} new on {link} limit 1") for link in links)


def _overlaps(source: OpenSource, file: LogFile, done: Scan) -> bool:
    """Whether their times do."""
    old, new = instant_span(source.catalog.last_reading(file)), instant_span(done.events)
    return bool(old and new and new[0] <= old[1] and old[0] <= new[1])


def _relations(source: OpenSource, file: LogFile, done: Scan) -> tuple[str, str]:
    archive = source.archive
    return archive.select(source.catalog.last_reading(file)).sql, archive.select(done.events).sql
