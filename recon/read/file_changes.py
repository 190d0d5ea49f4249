"""Is this file new, grown, edited or gone?"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import TypeVar

from recon.archive.catalog import FileState, LogFile, instant_span
from recon.archive.schema import IDENTITY
from recon.read.fingerprint import Sighting, log_of, signature
from recon.read.scan import Scan
from recon.read.source import OpenSource
from recon.sources.places.zips import Stat

# Compares the records of a scan with those of a known file.

# Unreadable lines have no other identity than their text.
ROW = ", ".join([*IDENTITY, "text"])
SAME_ROW = " and ".join(f"old.{name} is not distinct from new.{name}" for name in [*IDENTITY, "text"])


def holds_all_of(source: OpenSource, file: LogFile, done: Scan) -> bool:
    """Whether a scan has every record of a known file, though its bytes differ. Bad lines may have been mended."""
    if file.counts.processed and file.counts.failed:
        likely, compared = overlaps(source, file, done), "outcome <> 'unreadable'"
    else:
        likely, compared = bool(file.first_record) and file.first_record == done.first_record, "true"
    if not likely:
        return False
    old, new = _relations(source, file, done)
    lacking = f"select {ROW} from {old} where {compared} except all select {ROW} from {new}"
    return not source.duck.run(f"({lacking}) limit 1")


def shares_a_record(source: OpenSource, file: LogFile, done: Scan) -> bool:
    links = [SAME_ROW, "old.key = new.key and 'unreadable' in (old.outcome, new.outcome)"]
    if file.rules_hash != source.rules_hash or source.task.reread:
        links += [f"old.line = new.line and old.{field} = new.{field}" for field in ("key", "instant")]
        links.append("old.key = new.key and old.instant = new.instant")
    old, new = _relations(source, file, done)
    return any(source.duck.run(f"select 1 from {old} old join {new} new on {link} limit 1") for link in links)


def overlaps(source: OpenSource, file: LogFile, done: Scan) -> bool:
    """Whether their times do."""
    old, new = instant_span(source.catalog.last_reading(file)), instant_span(done.events)
    return bool(old and new and new[0] <= old[1] and old[0] <= new[1])


def _relations(source: OpenSource, file: LogFile, done: Scan) -> tuple[str, str]:
    archive = source.archive
    return archive.select(source.catalog.last_reading(file)).sql, archive.select(done.events).sql


# Is this file new, grown, edited or gone? The first row that fits decides.
#
# | Fate       | The present file                                       | What is done                             |
# |------------|--------------------------------------------------------|------------------------------------------|
# | UNTOUCHED  | has the name, size and times that it had last          | It is not opened                         |
# | WITHDRAWN  | has the bytes of a withdrawn file: `withdrawn_as`      | It is skipped                            |
# | MOVED      | has the bytes of a known file, read under today's rules| It is that file                          |
# | COPY       | has the bytes of another present file                  | It is that file                          |
# | GROWN      | begins with a known file that can be taken up          | Its new lines are read                   |
# | READ_AGAIN | begins with any other known file                       | It is read, and replaces that file whole |
# | REWRITTEN  | has every record of a known file                       | It replaces that file: replacement.py    |
# | EDITED     | has a known file's name, and shares a record with it   | The same                                 |
# | NEW        | is anything else                                       | Its events are added                     |
# | GONE       | (a known file that no present one is)                  | Its events stay                          |
#
# REWRITTEN, EDITED and NEW need the file's records; the rows above them only its bytes. `Fate` has the rows from MOVED
# to EDITED.

T = TypeVar("T")


class Fate(Enum):
    MOVED = auto()
    COPY = auto()
    GROWN = auto()
    READ_AGAIN = auto()
    REWRITTEN = auto()
    EDITED = auto()


@dataclass(frozen=True)
class Recognised:
    fate: Fate
    file: LogFile


@dataclass(frozen=True)
class ByteFacts:
    source: OpenSource
    sighting: Sighting
    origin: LogFile | None  # see `origins_of`
    twin: LogFile | None  # a file with the same bytes that this run has already placed


@dataclass(frozen=True)
class RecordFacts:
    source: OpenSource
    scan: Scan
    unclaimed: Sequence[LogFile]  # counted files that no other present file is
    namesake: LogFile | None  # the one of them that last had this name


def is_untouched(source: OpenSource, file: LogFile, name: str, stat: Stat) -> bool:
    return file.places[name] == signature(stat) and (file.state is FileState.WITHDRAWN or _is_up_to_date(source, file))


def withdrawn_as(source: OpenSource, sighting: Sighting) -> LogFile | None:
    """Only as a whole. Where a twin with the same bytes still counts, only under its own name."""
    begun = filter(None, map(source.catalog.files.get, sorted(sighting.prefixes)))
    same = [file for file in begun if sighting.equals(file)]
    withdrawn = [file for file in same if file.state is FileState.WITHDRAWN]
    if any(file.state is FileState.COUNTED for file in same):
        withdrawn = [file for file in withdrawn if log_of(file.name) == log_of(sighting.name)]
    return next(iter(withdrawn), None)


def _moved(facts: ByteFacts) -> LogFile | None:
    file, sighting = facts.origin, facts.sighting
    fits = file and sighting.equals(file) and not sighting.broken and file.whole and _is_up_to_date(facts.source, file)
    return file if fits else None


def _copy(facts: ByteFacts) -> LogFile | None:
    file, sighting = facts.twin, facts.sighting
    fits = file and not facts.origin and not sighting.broken and _may_be(facts.source, file, sighting)
    return file if fits else None


def _grown(facts: ByteFacts) -> LogFile | None:
    file = facts.origin
    return file if file and file.resume_at and file.whole and _is_up_to_date(facts.source, file) else None


def _read_again(facts: ByteFacts) -> LogFile | None:
    return facts.origin


def _rewritten(facts: RecordFacts) -> LogFile | None:
    namesake_first = sorted(_narrowed(facts), key=lambda file: file is not facts.namesake)
    return next((file for file in namesake_first if holds_all_of(facts.source, file, facts.scan)), None)


def _narrowed(facts: RecordFacts) -> list[LogFile]:
    """A file with bad lines is not known by its first record. One query rules out most, which spares one for each."""
    source = facts.source
    with_bad_lines = (file for file in facts.unclaimed if file.counts.processed and file.counts.failed)
    unsure = [file for file in with_bad_lines if overlaps(source, file, facts.scan)]
    if len(unsure) < 2:
        return list(facts.unclaimed)
    event_sets = {each.id: each for file in unsure for each in source.catalog.last_reading(file)}
    old = source.archive.select(event_sets.values()).where("outcome <> 'unreadable'").sql
    new = source.archive.select(facts.scan.events).sql
    lacking = source.duck.run(
        f"select distinct portion from {old} old anti join {new} new"
        " on old.key is not distinct from new.key and old.instant is not distinct from new.instant"
    )
    ruled_out = {event_sets[portion].file_id for (portion,) in lacking}
    return [file for file in facts.unclaimed if file.id not in ruled_out]


def _edited(facts: RecordFacts) -> LogFile | None:
    source, file = facts.source, facts.namesake
    if file is None:
        return None
    fits = (
        source.settings.snapshot
        or not file.counts.total
        or (source.task.reread and overlaps(source, file, facts.scan))
        or shares_a_record(source, file, facts.scan)
    )
    return file if fits else None


_BY_BYTES = {
    Fate.MOVED: _moved,
    Fate.COPY: _copy,
    Fate.GROWN: _grown,
    Fate.READ_AGAIN: _read_again,
}
_BY_RECORDS = {Fate.REWRITTEN: _rewritten, Fate.EDITED: _edited}


def by_bytes(facts: ByteFacts) -> Recognised | None:
    """Nothing, if only its records can tell."""
    return _first_fit(_BY_BYTES, facts)


def by_records(facts: RecordFacts) -> Recognised | None:
    """Nothing, if it is new."""
    return _first_fit(_BY_RECORDS, facts)


def _first_fit(rows: Mapping[Fate, Callable[[T], LogFile | None]], facts: T) -> Recognised | None:
    for fate, rule in rows.items():
        if file := rule(facts):
            return Recognised(fate, file)
    return None


def origins_of(source: OpenSource, sightings: Iterable[Sighting], unclaimed: Mapping[int, LogFile]) -> dict[str, int]:
    """By name, the id of the known file that a present one begins with. Each goes to the one that fits it best."""
    pairs = [
        (sighting, unclaimed[each])
        for sighting in sightings
        for each in sorted(sighting.prefixes & unclaimed.keys())
        if unclaimed[each].counts.total and _may_be(source, unclaimed[each], sighting)
    ]
    pairs.sort(key=lambda pair: (pair[0].size != pair[1].size, -pair[1].size, pair[0].name != pair[1].name))
    origins: dict[str, int] = {}
    taken: set[int] = set()
    for sighting, file in pairs:
        if sighting.name not in origins and file.id not in taken:
            origins[sighting.name] = file.id
            taken.add(file.id)
    return origins


def _is_up_to_date(source: OpenSource, file: LogFile) -> bool:
    return file.rules_hash == source.rules_hash and not source.task.reread


def _may_be(source: OpenSource, file: LogFile, sighting: Sighting) -> bool:
    """Where events depend on `_file`, the same bytes under another name are other events."""
    renamed = file.name != sighting.name and file.rules_hash == source.rules_hash
    return not (renamed and source.mapping.uses_file_name)
