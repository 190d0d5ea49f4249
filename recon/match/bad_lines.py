"""Unreadable lines become findings, and their keys wait for a verdict."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import count
from zoneinfo import ZoneInfo

import pyarrow as pa

from recon.archive.catalog import Catalog, FileState, LogFile, Presence, day_span, run_of
from recon.match.matcher import Matcher, stands_apart
from recon.model.clock import ONE_DAY, day_of
from recon.model.finding import Finding
from recon.model.keys import AND, finding_id, members_of
from recon.model.message import Message
from recon.model.vocabulary import FindingState, Kind
from recon.sources.cells.events import SAMPLES_PER_FILE
from recon.support.duck import Duck

_GROUPS = pa.schema({"portion": pa.int64(), "day": pa.date32()})
_HIGHEST_NUMBER = 10_000  # of a line among its like, that is looked for


@dataclass(frozen=True)
class BadLines:
    findings: list[Finding]
    keys: pa.Array  # of the lines that no person has closed


NO_BAD_LINES = BadLines([], pa.array([], pa.string()))


@dataclass(frozen=True)
class _Line:
    """An unreadable line, or those of one day that come after a file's samples."""

    event_set: int
    day: date | None
    line: int | None
    lines: int
    key: str | None = None
    reason: str | None = None  # as stored
    text: str | None = None
    other_keys: str | None = None

    @property
    def is_known_by_place(self) -> bool:
        return self.day is None and self.line is not None


def bad_lines(matcher: Matcher, start: date, known: Sequence[Finding]) -> BadLines:
    archive, zone, clock = matcher.archive, matcher.config.zone, matcher.clock
    catalog, duck = archive.catalog, matcher.duck
    closed = {each.id: each.lines for each in known if each.state is FindingState.CLOSED}
    event_sets = [each for each in catalog.counted() if each.bad_rows]
    if not event_sets:
        return NO_BAD_LINES
    judged = f"outcome = 'unreadable' and coalesce(instant <= {clock} and day >= '{start}', true)"
    lines = archive.select(event_sets).where(judged).sql
    spans = {each: _days_of(catalog, each, zone) for each in {each.file_id for each in event_sets}}

    def finding(line: _Line, subject: str) -> Finding:
        file = catalog.files[catalog.event_sets[line.event_set].file_id]
        first, last = (line.day, line.day) if line.day else spans[file.id]
        return Finding(
            id=_id(catalog, file.id, subject),
            interface_id=catalog.interface_id,
            kind=Kind.UNREADABLE,
            key=line.key,
            day=line.day,
            first_day=first,
            last_day=last,
            side=file.side,
            file_id=file.id,
            line=line.line,
            lines=line.lines,
            reason=Message.from_text(line.reason) if line.reason else None,
            text=line.text,
        )

    found: dict[str, Finding] = {}
    keys: set[str] = set()
    owners = {each.id: each.file_id for each in known}
    for line, subject in _samples(catalog, duck, lines, known):
        own = finding(line, subject)
        if line.day is None or stands_apart(catalog.files[own.file_id or 0], matcher.interface):
            # Then the same text in another file is another line. The first file keeps the plain id.
            in_file = finding(line, f"in {own.file_id} {subject}")
            if in_file.id in owners or owners.setdefault(own.id, own.file_id) != own.file_id:
                own = in_file
        found.setdefault(own.id, own)
        if line.key and own.id not in closed:
            keys.update([line.key, *members_of(line.other_keys or line.key)])

    groups = []
    rest = f"select portion, day, min(line), count(*) from {lines} where text is null group by all order by all"
    for group in (_Line(*row) for row in duck.run(rest)):
        own = finding(group, f"more {catalog.event_sets[group.event_set].file_id} {group.day}")
        total = group.lines + ((found[own.id].lines or 0) if own.id in found else 0)
        reason = Message(
            "{why} after the file's first {count:d}",
            why=Message.plural("{count:,} more unreadable line", "{count:,} more unreadable lines", count=total),
            count=SAMPLES_PER_FILE,
        )
        found[own.id] = replace(found.get(own.id, own), lines=total, reason=reason)
        groups.append((own.id, group))
    # A closed finding opens again when the number of its lines changes.
    open_groups = [group for id_, group in groups if closed.get(id_) != found[id_].lines]
    all_keys = pa.chunked_array([pa.array(keys, pa.string()), *_keys_of(open_groups, duck, lines)])
    return BadLines(list(found.values()), all_keys.unique())


def _id(catalog: Catalog, file_id: int, subject: str) -> str:
    file = catalog.files[file_id]
    return finding_id(catalog.interface_id, Kind.UNREADABLE, f"{file.side} {file.source_in_ids} {subject}")


def _samples(catalog: Catalog, duck: Duck, lines: str, known: Sequence[Finding]) -> Iterator[tuple[_Line, str]]:
    """Each line that has kept its text, with the subject of its finding."""
    columns = "portion, day, line, 1, key, reason, text, other_keys"
    query = f"select {columns} from {lines} where text is not null order by all"
    samples = [_Line(*row) for row in duck.run(query)]
    gone = {each.id for each in catalog.event_sets.values() if each.presence is Presence.VANISHED}

    def order(line: _Line) -> tuple[int, ...]:
        if line.is_known_by_place:  # those that have left their file keep their numbers
            return 0, line.event_set not in gone, line.event_set, line.line or 0
        # Where a line stands in several readings, the one that is still in a file says where.
        return 1, line.event_set in gone, line.line or 0

    copies = Counter[tuple[int, str | None]]()
    alike = defaultdict[tuple[int, str | None], list[_Line]](list)
    for line in sorted(samples, key=order):
        event_set = catalog.event_sets[line.event_set]
        if line.is_known_by_place:
            alike[event_set.file_id, line.text].append(line)
        else:
            copies[event_set.reading, line.text] += 1
            yield line, f"{copies[event_set.reading, line.text]} {line.text}"

    existing = defaultdict[tuple[int | None, str | None], dict[str, Finding]](dict)
    for each in known:
        if each.kind is Kind.UNREADABLE and each.day is None:
            existing[each.file_id, each.text][each.id] = each
    some_went = {id_: _took_bad_lines_back(catalog, catalog.files[id_]) for id_ in {id_ for id_, _ in alike}}
    for (file_id, text), group in alike.items():
        numbered = _by_number(catalog, file_id, text, existing[file_id, text])
        numbers = _numbers_of([line.line for line in group], numbered, some_went=some_went[file_id])
        yield from ((line, f"{number} {text}") for line, number in zip(group, numbers, strict=True))


def _numbers_of(places: Sequence[int | None], existing: Mapping[int, Finding], *, some_went: bool) -> list[int]:
    """Lines of one file with the same text and no time are told apart by a number, which is part of their id.

    One for each of the lines at `places`. `existing` are the last run's findings, by their numbers.

    They are handed on in order. Once a line has gone, that would pass its closure to the next, so the place decides.
    """
    free = sorted(existing)
    kept: dict[int, int] = {}
    if some_went or len(places) < len(existing):
        for index, place in enumerate(places):
            if same := [number for number in free if existing[number].line == place]:
                kept[index] = same[0]
                free.remove(same[0])
        free = [number for number in free if existing[number].state is not FindingState.CLOSED]
    new = count(max(existing, default=0) + 1)
    return [kept.get(index) or (free.pop(0) if free else next(new)) for index in range(len(places))]


def _took_bad_lines_back(catalog: Catalog, file: LogFile) -> bool:
    """Whether its last reading did."""
    runs = {run_of(each.reading) for each in catalog.last_reading(file)}
    return any(each.bad_rows and run_of(each.id) in runs for each in catalog.of_file(file, Presence.WITHDRAWN))


def _by_number(catalog: Catalog, file_id: int, text: str | None, by_id: dict[str, Finding]) -> dict[int, Finding]:
    """An id is a hash, so the number in it is found by trying."""
    numbered: dict[int, Finding] = {}
    for number in range(1, _HIGHEST_NUMBER):
        if len(numbered) == len(by_id):
            break
        ids = (_id(catalog, file_id, f"{prefix}{number} {text}") for prefix in ("", f"in {file_id} "))
        for id_ in by_id.keys() & ids:
            numbered[number] = by_id[id_]
    return numbered


def _keys_of(groups: list[_Line], duck: Duck, lines: str) -> list[pa.Array]:
    if not groups:
        return []
    duck.register(
        "open_groups", pa.table([[each.event_set for each in groups], [each.day for each in groups]], _GROUPS)
    )
    keys = duck.table(
        f"select unnest(string_split(concat_ws('{AND}', key, other_keys), '{AND}')) as key"
        f" from {lines} line semi join open_groups on line.portion = open_groups.portion"
        " and line.day is not distinct from open_groups.day where text is null and key is not null"
    )
    return list(keys["key"].cast(pa.string()).chunks)


def lost_files(catalog: Catalog, zone: ZoneInfo, start: date) -> Iterator[Finding]:
    """A finding for each file that failed and is gone, so that a person can give it up."""
    for file in catalog.failed_files.values():
        if file.state is FileState.FAILED and not file.places:
            day = max(start, day_of(min(file.last_instant or file.first_read, file.first_read), zone))
            yield Finding(
                id=file.finding_id,
                interface_id=catalog.interface_id,
                kind=Kind.UNREADABLE,
                day=day,
                first_day=day,
                last_day=day,
                side=file.side,
                file_id=file.id,
                lines=1,
                reason=Message("the file is gone, and was never read to its end: {why}", why=file.failure),
            )


def _days_of(catalog: Catalog, file_id: int, zone: ZoneInfo) -> tuple[date, date]:
    """A file without any readable date counts on the night on which it was first read."""
    file = catalog.files[file_id]
    first_read = day_of(file.first_read, zone)
    return day_span(catalog.counted_of(file)) or (first_read - ONE_DAY, first_read)
